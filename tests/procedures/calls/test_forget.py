import pytest

from tests.support.changes import add, change_to
from tests.support.turns import AT, said

SECRET = [
    {"id": 1, "at": AT, "text": "I visited Graz, xyzzy"},
    said("[Xyzzy|Person] [Acme|Firm]", ("runs", 0, 1), id=2),
]
OTHER = [{"id": 1, "at": "2025-01-01", "text": "I visited Graz again"}]
NOTHING = {"sessions": 0, "turns": 0, "entities": 0, "relations": 0, "jobs": 0, "remaining": 0, "warnings": []}


def test_a_forgotten_session_leaves_no_word_and_no_orphan_and_a_fact_with_another_source_stays(host):
    host.call("ingest", "ada", "other", OTHER)
    without = host.picture().content()
    host.call("ingest", "ada", "secret", SECRET)
    host.call("enqueue", "ada", "secret", [{"text": "xyzzy once more"}])
    assert host.call("forget", "ada", "secret") == NOTHING | {
        "sessions": 1,
        "turns": 2,
        "entities": 2,
        "relations": 2,
        "jobs": 1,
    }
    assert "xyzzy" not in repr(host.picture()).lower()
    assert host.picture().content() == without
    assert not host.picture().nodes("HygmJob")
    assert host.call("ingest", "ada", "secret", SECRET)["turns"] == 2


def test_forgetting_a_turn_leaves_the_rest_of_its_session_and_of_its_job(host):
    host.call("ingest", "ada", "s", SECRET)
    host.call("enqueue", "ada", "s", [{"id": 1, "text": "xyzzy"}, {"id": 3, "text": "kept"}])
    assert host.call("forget", "ada", "s", {"turn_ids": [1, 9]}) == NOTHING | {
        "turns": 1,
        "entities": 1,
        "relations": 1,
        "jobs": 1,
        "warnings": ["the session 's' has no turn 9"],
    }
    host.call("ingest", "ada", "s", [said("later", id=4)])
    picture = host.picture()
    assert [
        (turn.properties["turn_id"], turn.properties["position"])
        for turn in sorted(picture.nodes("Turn"), key=lambda t: t.properties["turn_id"])
    ] == [(2, 1), (4, 2)]
    assert picture.node("Session").properties["turns"] == 2
    assert "kept" in picture.node("HygmJob").properties["turns"]
    assert "xyzzy" not in picture.node("HygmJob").properties["turns"]


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        (("forget", 1, "never"), "the user 1 has no session 'never'"),
        (("forget", 1, "7"), "the user 1 has no session '7', but has 7"),
        (("forget", 1, 7, {"turn_ids": ["1"]}), "the session 7 has no turn '1', but has 1"),
        (("forget", "bob", 7), "hygm holds nothing on the user 'bob'"),
        (("forget_user", "1"), "hygm holds nothing on the user '1'; 1 would be another user"),
    ],
)
def test_forgetting_what_is_not_there_names_it_in_a_warning_and_writes_nothing(host, call, warning):
    host.call("ingest", 1, 7, OTHER)
    before = host.picture()
    assert host.call(*call) == NOTHING | {"warnings": [warning]}
    assert host.picture() == before


def test_what_is_only_queued_is_no_reason_for_a_warning(host):
    for call in (("forget", "ada", "s"), ("forget", "ada", "s", {"turn_ids": [1]}), ("forget_user", "ada")):
        host.call("enqueue", "ada", "s", OTHER)
        assert host.call(*call) == NOTHING | {"jobs": 1}


def test_a_node_that_the_application_linked_as_we_link_turns_is_not_erased(host):
    host.call("ingest", "ada", "s", OTHER)
    host.call("ingest", "ada", "other", SECRET)
    picture = host.picture()
    session = picture.node("Session", session_id="s").id
    host.create_edge(session, "HAS_TURN", host.create_node("Summary", text="theirs"))
    host.create_edge(session, "HAS_TURN", picture.node("Turn", turn_id=2).id)
    assert host.call("forget", "ada", "s")["turns"] == 1
    assert [len(host.picture().nodes(label)) for label in ("Summary", "Turn")] == [1, 2]


def test_forgetting_a_user_resumes_and_ends_with_nothing_of_theirs_and_all_of_anothers(host):
    for user in ("ada", "bob"):
        for session_id in range(3):
            host.call(
                "ingest", user, session_id, [said(f"[I|User] [P{n}|Location]", ("visited", 0, 1)) for n in range(60)]
            )
        change_to(host, user, add("Bird"))
    bob = host.picture().of("bob")
    assert host.call("forget", "ada", 0, {"limit": 50})["remaining"] == 10
    assert [host.call("forget_user", "ada", {"limit": 50})["remaining"] for _ in range(3)] == [80, 30, 0]
    assert host.picture() == bob
    assert host.call("ingest", "ada", "s", OTHER)["ontology_version"] == 0


@pytest.mark.parametrize("whose", ["the application's", "ours, and linked to"])
def test_a_users_node_that_the_application_uses_is_not_deleted(host, whose):
    if whose == "the application's":
        host.create_node("User", user_id="ada")
    host.call("ingest", "ada", "s", OTHER)
    host.create_edge(host.create_node("Order"), "BY", host.picture().node("User").id)
    host.call("forget_user", "ada")
    (edge,) = host.picture().edges()
    assert (edge.end.labels, edge.end.properties, len(host.picture().nodes())) == ({"User"}, {"user_id": "ada"}, 2)


def test_the_sidecars_cache_is_cleared_on_request(host, sidecar):
    host.call("forget", "ada", "s")
    host.call("forget", "ada", "s", {"clear_cache": True})
    host.call("forget_user", "ada", {"clear_cache": True})
    assert sidecar.routes == ["/v1/cache/clear"] * 2
