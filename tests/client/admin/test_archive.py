import json

import pytest

from hygm_client.admin.archive import export_user, import_user
from hygm_procedures.core.errors import InvalidFileError, NewerFormatError, UserExistsError
from hygm_procedures.core.schema import FORMAT
from tests.support.changes import add, merge
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.turns import lives, said, stating
from tests.support.working import drain


@pytest.fixture
def lived_in(client, sidecar):
    client.ingest("ada", "a", [lives("Porto", "2023-01-01T09:00+01:00"), {"text": "I visited Graz ☕"}])
    client.ingest("ada", 7, [lives("Graz", "2024-01-01"), lives("Gratz", "2024-02-01", role="assistant")])
    client.ingest(
        "ada",
        "b",
        [
            stating("[Kindle|Artifact] costs [$90|Money]", "costs", "2024-01-01"),
            said("[Gratz|Location] [today|Date]", id=1),
            said("x", id=2),
        ],
    )
    client.forget("ada", "b", turn_ids=[2])
    ids = {
        row["text"]: row["id"] for row in client.query("MATCH (e:Location) RETURN e.text AS text, e.entity_id AS id")
    }
    client.merge_entities("ada", ids["Graz"], ids["Gratz"])
    client.configure("ada", max_node_types=30, review=True)
    client.derive("ada")
    drain(client, sidecar)
    client.adopt("ada", client.propose("ada", [merge("visited", "went_to")]).version)
    client.reject("ada", client.propose("ada", [add("Bird")]).version, "no birds")
    client.enqueue("ada", "later", [{"text": "I went to Porto"}], started_at="2025-01-01")
    return client


def test_export_import_and_export_give_one_file_and_one_graph(lived_in, sidecar, uri, tmp_path):
    first, host = tmp_path / "ada.json", Memgraph(lived_in)
    assert "3 sessions" in hygm("export", "ada", "-o", first, "--uri", uri)
    before = host.picture().content()
    host.clear()
    assert "Restored 6 turns" in hygm("import", first, "--uri", uri)
    assert hygm("export", "ada", "--uri", uri) == first.read_text()
    assert host.picture().content() == before
    assert {fact["tail"] for fact in json.loads(first.read_text())["facts"]} == {"Porto", "Graz", "$90"}

    drain(lived_in, sidecar)
    assert [fact.tail for fact in lived_in.facts("ada", session_id="later")] == ["Porto"]


def test_a_user_can_be_restored_under_another_id_but_not_over_a_memory(lived_in):
    document = export_user(lived_in, "ada")
    with pytest.raises(UserExistsError):
        import_user(lived_in, document)
    import_user(lived_in, document, 7)
    assert export_user(lived_in, 7) == document | {"user_id": 7}


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda document: document.update(hygm_format=FORMAT + 1), NewerFormatError),
        (lambda document: document.pop("sessions"), InvalidFileError),
        (lambda document: document["versions"].pop(0), InvalidFileError),
        (lambda document: document["versions"][0].update(model="{"), InvalidFileError),
        (lambda document: document["sessions"][-1]["turns"][0].update(text=""), InvalidFileError),
        (lambda document: document["sessions"].append(document["sessions"][0]), InvalidFileError),
    ],
)
def test_a_damaged_file_restores_nothing(lived_in, damage, error):
    document = export_user(lived_in, "ada")
    damage(document)
    with pytest.raises(error):
        import_user(lived_in, document, "bob")
    assert Memgraph(lived_in).picture().nodes(user_id="bob") == []


def test_the_command_lists_facts_as_a_table_or_as_json(lived_in, uri):
    table = hygm("facts", "ada", "--history", "--relation", "lives_in", "--uri", uri)
    assert table.splitlines()[2].split()[:5] == ["2023-01-01", "2024-01-01", "User", "lives_in", "Porto"]
    (row,) = json.loads(hygm("facts", "ada", "--entity", "kindle", "--json", "--uri", uri))
    assert (row["value"], row["currency"]) == (90, "USD")
