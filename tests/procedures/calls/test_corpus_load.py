import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hygm_procedures.core.errors import (
    InvalidArgumentError,
    InvalidArtifactError,
    LegacyArtifactError,
    NewerFormatError,
    UnknownEpisodeError,
)
from hygm_procedures.corpus.artifacts import edge, node
from tests.support.episodes import backed, gi, insight, kg, person, quote, topic
from tests.support.hosts import Embedded
from tests.support.turns import said

MAYA = person("Maya Hutchinson")


def exported(host, episode, layer):
    return json.loads(host.call("export", "c", episode, layer)["artifact"])


def links(host):
    edges = (link for link in host.picture().edges() if not link.type.startswith("HYGM_"))
    return {(link.start.properties["id"], link.type, link.end.properties["id"]) for link in edges}


def test_a_map_and_its_json_text_load_alike(host):
    document = gi("e1", *backed(1))
    first = host.call("load", "c", document)
    assert first == {"episode_id": "e1", "layer": "gi", "nodes": 4, "edges": 2, "migrated": False, "changed": True}
    assert not host.call("load", "c", "\ufeff" + json.dumps(document))["changed"]
    assert host.picture().node("Hygm", "Insight", id="insight:1", corpus="c", episode_id="e1", grounded=True)
    assert exported(host, "e1", "gi") == document


def test_people_are_shared_and_insights_are_each_episodes_own(host):
    for document in (kg("e1", MAYA), gi("e1", MAYA, *backed(1, "One.")), gi("e2", MAYA, *backed(1, "Two."))):
        host.call("load", "c", document)
    assert len(host.picture().nodes("Person")) == 1
    pairs = {(link.start.name, link.end.name) for link in host.picture().edges("SUPPORTED_BY")}
    assert pairs == {("One.", "One."), ("Two.", "Two.")}


def test_the_lowest_episode_shows_its_properties_and_each_exports_its_own(host):
    for episode in ("e2", "e1", "e3"):
        host.call("load", "c", kg(episode, person("Maya", role=episode)))
    assert host.picture().node("Person").properties["role"] == "e1"
    assert person("Maya", role="e3") in exported(host, "e3", "kg")["nodes"]
    assert host.call("remove", "c", "e1") == {"removed": True}
    assert host.picture().node("Person").properties["role"] == "e2"
    assert host.rows("episodes", "c") == [{"episode_id": episode, "layers": ["kg"]} for episode in ("e2", "e3")]


def test_loading_a_file_again_replaces_what_it_gave_and_keeps_what_the_application_added(host):
    host.call("load", "c", gi("e1", MAYA, topic("Soil"), *backed(1)))
    host.set(host.picture().node("Person"), starred=True)
    host.call("load", "c", gi("e1", MAYA, insight(2)))
    ids = {stored.properties["id"] for stored in host.picture().nodes(corpus="c")}
    assert ids == {"podcast:tech", "episode:e1", MAYA["id"], "insight:2"}
    assert host.picture().node("Person").properties["starred"]


def test_corpora_and_users_share_nothing(host):
    host.call("ingest", "c", "s", [said("[Maya Hutchinson|Person]")])
    host.call("load", "other", kg("e1", MAYA))
    before = host.picture().content()
    host.call("load", "c", kg("e1", MAYA))
    assert len(host.picture().nodes("Person")) == 3
    host.call("remove", "c", "e1")
    assert host.picture().content() == before


def test_only_an_evidentiary_edge_grounds_whatever_the_file_says(host):
    described = [insight(1), edge("insight:1", "ABOUT", "topic:soil"), edge("insight:1", "MENTIONS_PERSON", MAYA["id"])]
    modest = [insight(2, grounded=False), quote(2), edge("insight:2", "SUPPORTED_BY", "quote:2")]
    host.call("load", "c", gi("e1", MAYA, topic("Soil"), *described, *modest))
    expected = {"insight:1": False, "insight:2": True}
    grounded = {stored.properties["id"]: stored.properties["grounded"] for stored in host.picture().nodes("Insight")}
    assert grounded == expected
    insights = (entry for entry in exported(host, "e1", "gi")["nodes"] if entry["type"] == "Insight")
    assert {entry["id"]: entry["properties"]["grounded"] for entry in insights} == expected
    assert [host.call("report", "c")[name] for name in ("grounded", "ungrounded", "issues")] == [1, 1, []]


def test_a_placeholder_is_flagged_until_a_later_file_fills_it(host):
    host.call("load", "c", gi("e1", *backed(1), edge("quote:1", "SPOKEN_BY", MAYA["id"])))
    waiting = host.picture().node("Person", placeholder=True, ontology_conformant=False)
    assert "person:maya-hutchinson is a placeholder" in host.call("report", "c")["issues"][0]
    host.call("load", "c", kg("e2", MAYA))
    filled = host.picture().node("Person")
    assert filled.id == waiting.id
    assert filled.properties.keys().isdisjoint({"placeholder", "ontology_conformant"})


def test_what_breaks_the_ontology_is_kept_flagged_and_reported(host):
    odd = [
        node("sponsor:1", "Sponsor", terms={"fee": 2**70}),
        node("job:1", "HygmJob", state="queued"),
        node("person:nameless", "Person"),
        edge("sponsor:1", "PAYS", "episode:e1"),
        edge("episode:e1", "SUPPORTED_BY", "quote:1"),
    ]
    document = gi("e1", *odd, quote(1, "works"), quote(2, "never said"))
    host.call("load", "c", json.dumps(document), {"transcript": "It works."})
    report = host.call("report", "c")
    assert (report["nonconformant_nodes"], report["nonconformant_edges"]) == (3, 2)
    for expected in (
        "Sponsor, which is not",
        "missing name",
        "PAYS is not",
        "cannot start at Episode",
        "is at 3",
        "not hold",
    ):
        assert sum(expected in issue for issue in report["issues"]) == 1, expected
    assert host.picture().node("Sponsor", ontology_conformant=False)
    assert host.picture().edges("PAYS")[0].properties == {"ontology_conformant": False}
    assert not host.picture().nodes("HygmJob")
    assert exported(host, "e1", "gi") == document


def test_a_legacy_file_is_migrated_unless_strict(host):
    old = [
        node("entity:person:ann", "Entity", name="Ann", entity_kind="person"),
        node("entity:organization:acme", "Entity", name="Acme", kind="org"),
        edge("episode:e1", "MENTIONS", "entity:organization:acme"),
        edge("speaker:ann", "SPOKE_IN", "episode:e1"),
    ]
    document = kg("e1", *old) | {"schema_version": "1.1"}
    with pytest.raises(LegacyArtifactError):
        host.call("load", "c", document, {"strict": True})
    assert host.call("load", "c", document)["migrated"]
    assert links(host) > {("org:acme", "MENTIONS", "episode:e1"), ("person:ann", "SPOKE_IN", "episode:e1")}
    assert host.call("report", "c")["issues"] == []
    assert not host.call("load", "c", exported(host, "e1", "kg"), {"strict": True})["changed"]


def test_a_bridge_lists_the_identities_of_both_files(host):
    host.call("load", "c", kg("e1", topic("Soil"), MAYA))
    host.call("load", "c", gi("e1", person("Maya Hutchinson", aliases=["Maya H"])))
    assert [tuple(identity.values()) for identity in exported(host, "e1", "bridge")["identities"]] == [
        (MAYA["id"], "person", "Maya Hutchinson", ["Maya H"], {"gi": True, "kg": True}),
        ("topic:soil", "topic", "Soil", [], {"gi": False, "kg": True}),
    ]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("load", "c", "{"), InvalidArtifactError, "not JSON"),
        (("load", "c", {"title": "x"}), InvalidArtifactError, "no KG, GI or bridge"),
        (("load", "c", kg("e2") | {"nodes": [{"type": "Topic"}]}), InvalidArtifactError, r"nodes\[0\].id is missing"),
        (("load", "c", kg("e2") | {"schema_version": "3.0"}), NewerFormatError, "version 3.0"),
        (("load", "", kg("e2")), InvalidArgumentError, "corpus"),
        (("export", "c", "e1", "all"), InvalidArgumentError, "layer"),
        (("export", "c", "e1", "gi"), UnknownEpisodeError, "no gi file"),
        (("export", "c", "e2", "kg"), UnknownEpisodeError, "no episode"),
    ],
)
def test_bad_input_is_a_coded_error_and_changes_nothing(host, arguments, error, words):
    host.call("load", "c", kg("e1"))
    before = host.picture()
    with pytest.raises(error, match=words):
        host.call(*arguments)
    assert host.picture() == before


IDS = st.sampled_from(["person:a", "topic:b", "org:c", "insight:1", "quote:1", "episode:e1", "thing"])
VALUES = st.dictionaries(st.sampled_from(["name", "confidence"]), st.sampled_from(["x", "y", 1]))
ITEMS = st.one_of(
    st.builds(lambda i, t, p: node(i, t, **p), IDS, st.sampled_from(["Person", "Topic", "Insight", "Odd"]), VALUES),
    st.builds(lambda a, t, b, p: edge(a, t, b, **p), IDS, st.sampled_from(["SUPPORTED_BY", "RELATED_TO"]), IDS, VALUES),
)
FILES = st.builds(
    lambda make, episode, items: make(episode, *items),
    st.sampled_from([kg, gi]),
    st.sampled_from(["e1", "e2", "e3"]),
    st.lists(ITEMS, max_size=6),
)


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(FILES, min_size=2, max_size=8), st.sampled_from(["e1", "e2", "none"]))
def test_any_history_of_loads_ends_in_the_graph_that_the_last_files_give(files, removed):
    used, fresh, last = Embedded(), Embedded(), {}
    for document in files:
        last[document["episode_id"], used.call("load", "c", document)["layer"]] = document
    used.call("remove", "c", removed)
    for document in (last[key] for key in sorted(last, reverse=True) if key[0] != removed):
        fresh.call("load", "c", document)
    assert used.picture().content() == fresh.picture().content()
