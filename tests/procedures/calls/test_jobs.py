import pytest

from hygm_procedures.core import errors
from hygm_procedures.ontology.schedule import is_due
from tests.support.changes import FIRMS, add, change_to, retire
from tests.support.turns import said


def substantial(number):
    return [said("x" * 500, id=f"{number}{part}") for part in "ab"]


def queued(host, kind):
    return [row for row in host.rows("jobs") if row["kind"] == kind]


def test_enqueue_adds_one_node_with_no_edges_and_checks_its_turns(host):
    job_id = host.call("enqueue", "ada", "s", [{"text": "I visited Graz"}])["job_id"]
    with pytest.raises(errors.InvalidTurnError):
        host.call("enqueue", "ada", "s", [{"role": "user"}])
    assert (len(host.picture().nodes()), host.picture().edges()) == (1, [])
    (job,) = host.rows("jobs")
    assert (job["job_id"], job["state"], job["user_id"], job["session_id"], job["attempts"]) == (
        job_id,
        "queued",
        "ada",
        "s",
        0,
    )
    assert host.rows("jobs", {"user_id": "bob"}) == host.rows("jobs", {"state": "dead"}) == []


def test_runs_are_due_at_powers_of_two_and_then_at_every_128th():
    assert [n for n in range(700) if is_due(n)] == [2, 4, 8, 16, 32, 64, 128, 256, 384, 512, 640]


def test_only_sessions_of_substance_count_and_each_once(host):
    host.call("ingest", "ada", "one long turn", [said("x" * 2000)])
    host.call("ingest", "ada", "two short ones", [said("a"), said("b")])
    host.call("ingest", "ada", 1, substantial(1))
    host.call("ingest", "ada", 1, substantial(2))
    first, second = substantial(3)
    host.call("ingest", "ada", 2, [first])
    assert queued(host, "derive") == []
    host.call("ingest", "ada", 2, [second])
    assert len(queued(host, "derive")) == 1

    host.call("configure", "bob", {"substance_turns": 1, "substance_characters": 1})
    for session_id in range(4):
        host.call("ingest", "bob", session_id, [said("a")])
    assert [row["user_id"] for row in queued(host, "derive")] == ["ada", "bob", "bob"]


def test_derive_off_means_no_runs(host):
    host.call("load_ontology", "ada", "derive: off\nentity_types: [{label: Bird}]")
    for number in range(2):
        host.call("ingest", "ada", number, substantial(number))
    with pytest.raises(errors.DeriveOffError):
        host.call("derive", "ada")
    assert host.rows("jobs") == []


def test_adopting_an_addition_queues_the_newest_128_sessions_and_nothing_else_does(host):
    host.call("load_ontology", "ada", FIRMS)
    for number, session_id in enumerate([*range(130), 0]):
        host.call("ingest", "ada", session_id, [said("hello", id=number)])
    assert change_to(host, "ada", retire("Firm"))["queued"] == 0
    assert change_to(host, "ada", add("Bird"))["queued"] == 128
    assert {row["session_id"] for row in queued(host, "reextract")} == {0, *range(3, 130)}
    assert host.call("adopt", "ada", 1)["queued"] == host.call("adopt", "ada", 3)["queued"] == 0
