import tracemalloc

import pytest

from hygm_procedures.store.graph import in_memory
from tests.support.changes import FIRMS, add, change_to
from tests.support.hosts import Embedded
from tests.support.turns import said

BOTH = ("employed_by", 0, 1), ("works_for", 0, 1)


@pytest.fixture
def mixed(host):
    host.call("load_ontology", "ada", FIRMS)
    host.call("ingest", "ada", "jobs", [said(f"[I|User] [{name}|Firm]", *BOTH) for name in ("Acme", "Bolt", "Cog")])
    change_to(host, "ada", add("Food"))
    host.call("ingest", "ada", "odd", [said("[I|User] [Acme|Firm] [Rex|Bird]", ("visited", 0, 1), (None, 2, 1))])
    return host


def flagged(host):
    picture = host.picture()
    return sorted(
        [node.name for node in picture.nodes(ontology_conformant=False)]
        + [edge.type for edge in picture.edges() if edge.properties.get("ontology_conformant") is False]
    )


def test_the_report_counts_explains_and_suggests(mixed):
    report = mixed.call("ontology_report", "ada", {"limit": 1})
    acme = mixed.picture().node("Firm", text="Acme").properties["entity_id"]
    assert report == {
        "version": 2,
        "sessions": 2,
        "turns": 4,
        "entities": 4,
        "relations": 8,
        "entity_counts": [{"label": "Firm", "count": 3}, {"label": "Bird", "count": 1}],
        "relation_counts": [
            {"label": label, "count": n}
            for label, n in [("employed_by", 3), ("works_for", 3), ("RELATED", 1), ("visited", 1)]
        ],
        "nonconformant_entities": 1,
        "nonconformant_relations": 1,
        "violations": [
            {"kind": "node", "reason": "type Bird is not declared", "count": 1, "samples": ["Rex"]},
            {"kind": "relation", "reason": "visited cannot end at Firm", "count": 1, "samples": ["User visited Acme"]},
        ],
        "untyped_relations": 1,
        "unused_types": [
            "Person",
            "Duration",
            "Quantity",
            "Money",
            "Date",
            "TimeWindow",
            "Company",
            "Location",
            "Food",
        ],
        "sessions_by_version": [{"version": 1, "sessions": 1}, {"version": 2, "sessions": 1}],
        "top_entities": [{"entity_id": acme, "text": "Acme", "entity_type": "Firm", "degree": 4}],
        "likely_synonyms": [{"relations": ["employed_by", "works_for"], "pairs": 3, "share": 1.0}],
        "issues": [
            "type Bird is not declared (1)",
            "visited cannot end at Firm (1)",
            "1 of 8 facts are untyped; supply their relations with a label",
            "employed_by and works_for link the same ends 3 times; consider a merge",
        ],
    }
    assert mixed.call("ontology_report", "ada", {"limit": 1, "sessions": ["odd", "jobs"]}) == report


def test_the_report_can_be_limited_to_sessions(mixed):
    report = mixed.call("ontology_report", "ada", {"sessions": ["jobs", "never"]})
    assert (report["entities"], report["relations"], report["violations"]) == (3, 6, [])
    assert report["issues"][0] == "there is no session 'never'"


def test_a_limited_report_walks_the_edges_of_its_sessions_alone(monkeypatch):
    host, walked = Embedded(), []
    for session_id in range(3):
        host.call("ingest", "ada", session_id, [said("[I|User] [Graz|Location]", ("visited", 0, 1))])
    for name in ("in_edges", "out_edges"):
        original = getattr(in_memory._Node, name)
        monkeypatch.setattr(in_memory._Node, name, lambda node, walk=original: walked.append(node) or walk(node))
    assert host.call("ontology_report", "ada", {"sessions": [1]})["relations"] == 1
    assert [(node.labels(), node.get("session_id")) for node in walked] == [({"Hygm", "Session"}, 1)]


def test_having_no_facts_is_told_apart_from_having_untyped_ones(host):
    assert host.call("ontology_report", "ada")["issues"] == []
    host.call("ingest", "ada", "s", [said("[Graz|Location]")])
    assert "no facts at all" in host.call("ontology_report", "ada")["issues"][0]


def test_enforce_finds_a_bad_fact_from_the_users_node_and_puts_wrong_flags_right(mixed):
    picture = mixed.picture()
    user, bolt = picture.node("User"), picture.node("Firm", text="Bolt")
    mixed.create_edge(user.id, "visited", bolt.id)
    mixed.create_edge(user.id, "BOOKMARKED", bolt.id)
    mixed.set(bolt, ontology_conformant=False)
    mixed.set(picture.edges("visited")[0], ontology_conformant=None)
    assert mixed.call("ontology_report", "ada")["nonconformant_relations"] == 2

    assert mixed.call("enforce", "ada", {"sessions": ["odd"]}) == {
        "nonconformant_entities": 1,
        "nonconformant_relations": 1,
    }
    assert flagged(mixed) == ["Bolt", "Rex", "visited"]
    assert mixed.call("enforce", "ada") == {"nonconformant_entities": 1, "nonconformant_relations": 2}
    assert flagged(mixed) == ["Rex", "visited", "visited"]


def test_each_turn_is_judged_by_the_version_that_it_was_extracted_under(host):
    def feeds(name):
        return [said(f"[I|User] [{name}|Bird]", ("feeds", 0, 1))]

    host.call("ingest", "ada", "before", feeds("Rex"))
    change_to(host, "ada", add("Bird"), add("feeds", end_labels=["Bird"]))
    host.call("ingest", "ada", "during", feeds("Tom"))
    host.call("adopt", "ada", 0)
    picture = host.picture()
    host.create_edge(picture.node("User").id, "likes", picture.node("Bird", text="Tom").id)
    report = host.call("ontology_report", "ada")
    assert [(found["reason"], found["samples"]) for found in report["violations"]] == [
        ("type Bird is not declared", ["Rex"]),
        ("likes cannot end at Bird", ["User likes Tom"]),
        ("relation feeds is not declared", ["User feeds Rex"]),
    ]
    assert host.call("enforce", "ada") == {"nonconformant_entities": 1, "nonconformant_relations": 2}
    assert flagged(host) == ["Rex", "feeds", "likes"]


def test_facts_that_end_at_the_user_count_and_edges_to_strangers_do_not(host):
    for user in ("ada", "bob"):
        host.call("ingest", user, "s", [said("[Ines|Person] knows [me|User]", ("knows", 0, 1))])
    ours, theirs = (host.picture().node("Person", user_id=user).id for user in ("ada", "bob"))
    host.create_edge(ours, "knows", theirs)
    host.create_edge(theirs, "knows", ours)
    report = host.call("ontology_report", "ada")
    assert (report["relations"], [entity["degree"] for entity in report["top_entities"]]) == (1, [1])


@pytest.mark.parametrize("procedure", ["ontology_report", "enforce"])
def test_a_survey_does_not_hold_the_users_entities_and_facts(procedure):
    def peak(turns):
        host = Embedded()
        host.call("ingest", "ada", "s", [said(f"[I|User] [Rex{n}|Bird]", ("feeds", 0, 1)) for n in range(turns)])
        assert host.call(procedure, "ada")["nonconformant_relations"] == turns
        tracemalloc.start()
        try:
            host.call(procedure, "ada")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    bytes_per_fact = (peak(1200) - peak(200)) / 1000
    assert bytes_per_fact < 200
