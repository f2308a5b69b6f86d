"""Whatever is deleted or edited by hand, a check sees it, and a repair leaves a graph that works."""

import os
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hygm_procedures.core.errors import HygmError
from tests.support.hosts import Embedded
from tests.support.memories import fill
from tests.support.turns import lives

LEFT_BEHIND = "memory was left by a deleted user who had this id, and a repair erases it"


def derived(host):
    return host.picture().of("ada").content()


def problems_in_place(host):
    """Return what the procedure finds in the graph itself, of which the client checks only a copy."""
    (row,) = host.client.query(
        "MATCH (n:Hygm {user_id: 'ada'}) WITH collect(n) AS nodes OPTIONAL MATCH (u:User {user_id: 'ada'}) "
        "CALL hygm_worker.check(coalesce(u, 'ada'), nodes) YIELD problems RETURN problems"
    )
    return {problem["problem"]: problem["count"] for problem in row["problems"]}


@pytest.mark.parametrize(
    ("label", "problem"),
    [
        ("User", "user is missing"),
        ("HygmTimeline", "timeline is missing"),
        ("HygmShelf", "recall's index is wrong about a turn"),
        ("Session", "session is missing"),
        ("Location", "entity is missing"),
    ],
)
def test_a_deleted_node_is_named_and_rebuilt(host, label, problem):
    fill(host)
    fill(host, "bob")
    before, others = derived(host), host.picture().of("bob")
    assert host.check("ada") == {}
    host.delete(host.picture().nodes(label, user_id="ada")[0])
    damaged = host.picture()
    assert problem in host.check("ada")
    assert host.picture() == damaged
    assert problem in host.check("ada", repair=True)
    assert (host.check("ada"), derived(host), host.picture().of("bob")) == ({}, before, others)
    assert "Graz" in host.rows("recall", "ada", "Where do I live?")[0]["text"]


def test_a_repair_keeps_what_the_application_added(host):
    fill(host)
    picture = host.picture()
    graz, home = picture.node("Location", text="Graz"), picture.edges("lives_in")[0]
    host.create_edge(host.create_node("Note"), "ABOUT", graz.id)
    host.create_edge(graz.id, "NEAR", picture.node("Location", text="Porto").id)
    host.set(graz, stars=5)
    host.set(home, checked=True)
    before = host.picture().content()
    assert host.check("ada") == {}
    host.set(graz, text="Gratz")
    host.set(home, superseded_at=None)
    assert host.check("ada", repair=True) == {"entity has a wrong text": 1, "fact has a wrong superseded_at": 1}
    assert host.picture().content() == before
    assert host.picture().node("Location", text="Graz").properties["entity_id"] == graz.properties["entity_id"]


def test_an_edge_of_our_type_between_other_kinds_of_node_is_the_applications(host):
    fill(host)
    picture = host.picture()
    ends = [picture.nodes(label)[0].id for label in ("User", "Session", "Turn", "Entity", "OntologyVersion")]
    user, session, turn, entity, version = ends
    ours = {(user, "HAD_SESSION", session), (session, "HAS_TURN", turn), (user, "ADOPTED", version)}
    ours.add((version, "NEXT", version))
    for edge in product(ends, ("NEXT", "HAS_TURN", "HAD_SESSION", "ADOPTED", "MENTIONED_IN"), ends):
        if edge not in ours:
            host.create_edge(*edge, mine=True)
    host.create_edge(turn, "NEXT", picture.nodes("Turn")[1].id)
    host.create_edge(turn, "STATES", entity, **picture.edges("lives_in")[0].properties)
    host.set(picture.edges("HAS_TURN")[0], session_id="the application's")
    before = host.picture().content()
    assert host.check("ada") == {}
    host.set(picture.nodes("Entity")[0], text="junk")
    assert host.check("ada", repair=True) == {"entity has a wrong text": 1}
    assert host.picture().content() == before


def test_the_applications_edge_beside_one_of_ours_is_not_taken_for_it(host):
    fill(host)
    mention = host.picture().edges("MENTIONED_IN")[0]
    host.delete(mention)
    host.create_edge(mention.start.id, "MENTIONED_IN", mention.end.id, mine=True)
    host.create_edge(mention.start.id, "MENTIONED_IN", mention.end.id, **mention.properties)
    assert host.check("ada") == {}


def test_a_repair_keeps_when_and_under_which_request_a_turn_was_sent(host):
    def turns():
        return [node.properties for node in host.picture().nodes("Turn")]

    host.call("ingest", "ada", "s", [lives("Graz", "2024-01-01")], {"append": "first"})
    host.set(host.picture().node("Turn"), hygm_source="Message#5", hygm_bound=5)
    before = turns()
    assert before[0].keys() >= {"hygm_written", "hygm_request"}
    assert host.check("ada") == {}
    host.set(host.picture().node("HygmMemory"), entries=None)
    assert host.check("ada", repair=True) == {"the key index is wrong": 1}
    assert turns() == before
    assert host.call("ingest", "ada", "s", [lives("Graz", "2024-01-01")], {"append": "first"})["turns"] == 0


def test_a_deleted_users_memory_is_erased_and_not_given_to_a_new_user_with_the_same_id(host):
    fill(host)
    host.delete(host.picture().node("User"))
    host.create_node("User", user_id="ada", name="Another Ada")
    problems = host.check("ada")
    assert host.check("ada", repair=True) == problems
    assert [node.properties for node in host.picture().nodes()] == [{"user_id": "ada", "name": "Another Ada"}]
    assert problems == {LEFT_BEHIND: 1}


@pytest.mark.parametrize("with_a_new_memory", [True, False])
def test_a_memory_that_was_set_aside_is_found_and_erased(host, with_a_new_memory):
    fill(host)
    old_turn = host.picture().nodes("Turn")[0]
    host.delete(host.picture().node("User"))
    host.call("ingest", "ada", "new", [lives("Oslo", "2025-01-01")])
    host.create_edge(old_turn.id, "NEXT", host.picture().node("Turn", user_id="ada").id)
    if not with_a_new_memory:
        for node in host.picture().nodes(user_id="ada"):
            host.delete(node)
    new_turns = host.picture().nodes("Turn", user_id="ada")
    assert host.check("ada") == host.check("ada", repair=True) == {LEFT_BEHIND: 1}
    assert host.picture().nodes("Turn") == new_turns
    assert host.picture().nodes() == host.picture().nodes(user_id="ada")


def test_a_long_memory_is_checked_across_batches_and_pages(host):
    homes = [lives(f"Town{number % 7}", 1e9 + number, id=number) for number in range(450)]
    host.call("ingest", "ada", "long", homes)
    before = host.picture()
    assert host.check("ada") == {}
    host.delete(next(node for node in before.nodes("HygmTimeline") if "lines" in node.properties))
    for fact in before.edges("lives_in")[:400:100]:
        host.set(fact, superseded_at=None)
    damage = {"timeline is missing": 1, "HYGM_HOLDS edge is missing": 1, "fact has a wrong superseded_at": 4}
    assert host.check("ada") == host.check("ada", repair=True) == damage
    assert derived(host) == before.of("ada").content()


def test_a_deleted_turn_takes_its_facts_along_and_a_spoilt_one_is_read_again(host):
    fill(host)
    host.delete(host.picture().node("Turn", text="I live in Graz"))
    host.set(host.picture().node("Turn", text="I visited Graz"), extraction="{")
    host.check("ada", repair=True)
    assert [(row["tail"], row["superseded"]) for row in host.rows("facts", "ada", {"relation": "lives_in"})] == [
        ("Porto", False)
    ]
    assert [(job["kind"], job["session_id"]) for job in host.rows("jobs")] == [("reextract", "old")]


def test_any_damage_can_be_repaired_without_losing_another_turn(host):
    examples = int(os.environ.get("HYGM_TEST_EXAMPLES", 120 if isinstance(host, Embedded) else 15))

    @settings(derandomize=True, deadline=None, max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def run(data):
        host.clear()
        fill(host)
        for _ in range(data.draw(st.integers(1, 3))):
            picture = host.picture()
            elements = [*picture.nodes(), *picture.edges()]
            element = elements[data.draw(st.integers(0, len(elements) - 1))]
            names = sorted(element.properties.keys() - {"user_id", "format"})
            if names and data.draw(st.integers(0, 3)):
                junk = data.draw(st.sampled_from([None, -1, f"junk{element.id}", "[1]", (1, 2)]))
                with suppress(HygmError):  # The constraint refuses a key that another node has.
                    host.set(element, **{names[data.draw(st.integers(0, len(names) - 1))]: junk})
            else:
                host.delete(element)
        turns = len(host.picture().nodes("Turn"))
        problems = host.check("ada")
        if not isinstance(host, Embedded):  # That host has no client, so it always checks in place.
            assert problems == problems_in_place(host)
        assert problems.keys() == host.check("ada", repair=True).keys()
        assert (host.check("ada"), len(host.picture().nodes("Turn"))) == ({}, turns)
        host.call("ingest", "ada", 7, [lives("Oslo", "2025-01-01")])
        assert "Oslo" in host.rows("recall", "ada", "Where do I live?")[0]["text"]
        assert host.check("ada") == {}
        host.call("forget_user", "ada")
        assert not host.picture().nodes("Turn")

    run()
