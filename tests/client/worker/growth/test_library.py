"""Growth with a real checkpoint."""

from types import SimpleNamespace

from hygm_client import Client
from hygm_client.admin.database import Database
from tests.support.working import drain

HOBBIES = ["tennis", "knitting", "kayaking", "chess", "pottery", "archery", "yoga", "fencing", "surfing", "rowing"]
CHAT = (
    "Thanks, that is really helpful, and I will think it over before I decide anything at all. "
    "Could you say a little more about how a beginner should get going, and what to avoid at first? "
)


def session(number):
    first, second, third = (HOBBIES[(3 * number + offset) % len(HOBBIES)] for offset in range(3))
    return [
        {"role": "user", "text": f"I really enjoy {first}. I also love {second}. {CHAT * 3}"},
        {"role": "user", "text": f"I like {third} a lot. {CHAT * 3}"},
    ]


def test_a_user_who_talks_about_a_new_domain_gets_types_for_it_with_no_llm_and_no_manual_step(
    start_server, real_sidecar
):
    with Client.connect(start_server(HYGM_SIDECAR_URL=real_sidecar)) as client:
        Database(client).set_up()
        for number in range(2):
            client.enqueue(
                "ada", f"older {number}", [{"text": f"I live in Lisbon. {CHAT * 3}", "id": n} for n in range(2)]
            )
        drain(client, SimpleNamespace(url=real_sidecar))
        for number in range(16):
            client.enqueue("ada", number, session(number))
            drain(client, SimpleNamespace(url=real_sidecar))

        assert client.jobs() == []
        growth = next(version for version in client.versions("ada") if version.changelog)
        added = {entry.label for entry in client.diff("ada", 0, client.ontology("ada").version) if entry.op == "add"}
        report = client.ontology_report("ada")
        assert "Activity" in added
        assert added <= {row.label for row in (*report.entity_counts, *report.relation_counts)}
        assert (report.nonconformant_entities, report.nonconformant_relations) == (0, 0)
        rows = client.query(
            "MATCH (s:Session {user_id: 'ada'}) RETURN s.session_id AS id, s.ontology_version AS version"
        )
        versions = {row["id"]: row["version"] for row in rows}
        assert (versions["older 0"], versions["older 1"]) == (0, 0)
        assert (versions[0], versions[1]) == (growth.version, growth.version)
