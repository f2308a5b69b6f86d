"""A filter chooses among the rows of the unfiltered call, and never changes what is true."""

import pytest

from hygm_procedures.store.graph import in_memory
from tests.support.chatter import RELATIONS, SESSIONS, STANCES, chat, facts
from tests.support.hosts import ByNode, Embedded
from tests.support.turns import said, stating

EVERYTHING = {"history": True, "stance": "any"}


def in_session(rows, session_id):
    narrowed = [
        row | {"evidence": [item for item in row["evidence"] if item["session_id"] == session_id]} for row in rows
    ]
    return [row for row in narrowed if row["evidence"]]


def on_entity(rows, entity_id):
    return [row for row in rows if entity_id in (row["head_id"], row["tail_id"])]


def tell_of_jazz(host):
    """Return the node that jazz has in the assistant's session."""
    host.call("ingest", "ada", "mine", [stating("[I|User] don't like [jazz|Topic]", "likes", "2024-03-01")])
    echo = stating("[You|User] like [Jazz|Topic]", "likes", "2024-01-01", role="assistant")
    host.call("ingest", "ada", "theirs", [echo])
    return host.picture().node("Topic", text="Jazz")


def test_the_assistants_session_does_not_assert_what_the_user_only_considered(host):
    plan = stating("[I|User] might join [Acme|Organization]", "works_for", "2024-01-01")
    echo = stating("[You|User] work at [Acme|Organization]", "works_for", "2024-02-01", role="assistant")
    host.call("ingest", "ada", "mine", [plan])
    host.call("ingest", "ada", "theirs", [echo])
    assert facts(host) == []
    assert facts(host, session_id="theirs") == []
    assert len(facts(host, session_id="mine", stance="any")) == 1


def test_an_echo_on_a_namesake_is_no_fact_of_that_namesake(host):
    jazz = tell_of_jazz(host)
    assert [row["stance"] for row in facts(host, **EVERYTHING)] == ["negated"]
    assert facts(host, entity=jazz.properties["entity_id"], **EVERYTHING) == []
    assert facts(host, session_id="theirs", **EVERYTHING) == []


def test_an_entity_given_as_a_node_is_judged_as_its_id_is(host):
    jazz = tell_of_jazz(host)
    counts = []
    for node in (jazz, host.picture().node("Topic", text="jazz")):
        if isinstance(host, Embedded):
            rows = host.rows("facts", "ada", {"entity": host.graph.node(node.id), **EVERYTHING})
        else:
            call = "CALL hygm.facts('ada', {entity: n, history: true, stance: 'any'}) YIELD tail RETURN tail"
            rows = host.client.query(f"MATCH (n) WHERE id(n) = $id {call}", id=node.id)
        counts.append(len(rows))
    assert counts == [0, 1]


def test_a_name_that_was_merged_away_does_not_bring_an_echo_back(host):
    jazz = tell_of_jazz(host)
    host.call("ingest", "ada", "theirs", [said("[bebop|Topic]", id="more")])
    bebop = host.picture().node("Topic", text="bebop")
    host.call("merge_entities", "ada", jazz.properties["entity_id"], bebop.properties["entity_id"])
    assert facts(host, entity="bebop", **EVERYTHING) == []


def test_a_session_narrows_the_evidence_but_not_when_a_fact_was_first_said(host):
    for year in (2022, 2024):
        host.call("ingest", "ada", year, [stating("[I|User] visited [Graz|Location]", "visited", f"{year}-01-01")])
    (row,) = facts(host, session_id=2024)
    assert (row["valid_at"].year, [item["session_id"] for item in row["evidence"]]) == (2022, [2024])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("view", [{}, EVERYTHING, {"as_of": "2024-01-02", "stance": "any"}], ids=["now", "all", "then"])
def test_every_filter_gives_the_unfiltered_rows_that_match_it(host, seed, view):
    chat(host, seed)
    rows = facts(host, **view)
    assert len(rows) > 3
    for session_id in SESSIONS:
        assert facts(host, **view, session_id=session_id) == in_session(rows, session_id)
    for relation in RELATIONS:
        assert facts(host, **view, relation=relation) == [row for row in rows if row["relation"] == relation]
    for stance in STANCES if view else ():
        assert facts(host, **view | {"stance": stance}) == [row for row in rows if row["stance"] == stance]
    for name in ("graz", "home", "jazz", "ines"):
        named = [row for row in rows if name in (row["head"].lower(), row["tail"].lower())]
        assert facts(host, **view, entity=name) == named
        assert facts(host, **view, entity=name, session_id="b") == in_session(named, "b")
    for node in host.picture().nodes("Entity"):
        entity_id = node.properties["entity_id"]
        assert facts(host, **view, entity=entity_id) == on_entity(rows, entity_id)


@pytest.mark.parametrize("options", [{"session_id": "theirs"}, {"entity": "jazz"}, {"entity": "jazz", "limit": 1}])
def test_a_filtered_call_walks_only_its_entities_and_their_namesakes(monkeypatch, options):
    host, walked = Embedded(), []
    tell_of_jazz(host)
    host.call("ingest", "ada", "other", [stating("[I|User] visited [Graz|Location]", "visited", "2024-01-01")])
    user = ByNode(host.picture().node("User").id)
    for name in ("in_edges", "out_edges"):
        original = getattr(in_memory._Node, name)
        monkeypatch.setattr(in_memory._Node, name, lambda node, walk=original: walked.append(node) or walk(node))
    host.rows("facts", user, options | EVERYTHING)
    assert {node.get("text") for node in walked if node.get("session_id") != "theirs"} == {"jazz", "Jazz"}
