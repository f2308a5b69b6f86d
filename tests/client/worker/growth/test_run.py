"""Runs, with the scripted model."""

import json
import random
from collections import Counter

import pytest

from hygm_client.worker.growth.library import LibraryStrategy, library, relation_additions
from hygm_client.worker.growth.run import run_derivation
from hygm_procedures import calls
from hygm_procedures.api.derivation_runs import Delta
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.sidecar_messages import ExtractResponse
from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.core.errors import StaleOutputError
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.catalog import Catalog, catalog_from_json
from hygm_procedures.ontology.changes import Change, apply
from hygm_procedures.ontology.manual import is_core
from hygm_procedures.store.graph.in_memory import InMemoryGraph
from tests.support.changes import add, change_to, retire
from tests.support.turns import said
from tests.support.working import drain

BIRDS = [{"text": "I likes Fido and I likes Luna"}, {"text": "I likes Milo and I visited Graz"}]


class Proposing:
    name = "scripted"

    def __init__(self, *changes):
        self.changes = list(map(Change.model_validate, changes))

    def propose(self, observation, observer):
        self.seen = {turn.session_id for turn, _ in observation.turns}
        return self.changes


class Runs:
    def __init__(self, host, sidecar):
        self.host, self.model = host, Sidecar(Settings(sidecar_url=sidecar.url))

    def talk(self, *sessions):
        for session_id in sessions:
            self.host.call("ingest", "ada", session_id, BIRDS)

    def start(self):
        return Delta.model_validate_json(self.host.call("start_run", "ada")["delta"])

    def finish(self, delta, proposer):
        result = run_derivation(delta, proposer, self.model).model_dump_json(exclude_unset=True)
        version = self.host.call("finish_run", "ada", result)["version"]
        properties = self.host.picture().node("OntologyVersion", version=version).properties
        return properties | {name: json.loads(properties[name]) for name in ("changelog", "counts", "report")}

    def once(self, proposer):
        return self.finish(self.start(), proposer)


@pytest.fixture
def runs(host, sidecar):
    return Runs(host, sidecar)


def sessions_in(delta):
    return [session.turns[0].session_id for session in delta.sessions]


def log(version):
    return [(entry["op"], entry["label"]) for entry in version["changelog"]]


def test_the_library_finds_a_type_for_what_landed_in_a_catch_all_and_no_fact_is_lost_to_it(runs):
    runs.talk(1, 2)
    version = runs.once(LibraryStrategy())
    assert (version["status"], log(version)) == ("adopted", [("add", "Bird")])
    assert version["counts"] == {"node": {"Location": 2, "Bird": 6, "User": 8}, "relation": {"likes": 6, "visited": 2}}
    assert version["report"]["gate"]["mentions outside the catch-alls"] == {"before": 0.25, "after": 1}
    assert "Fido" not in str(version)
    assert [row["session_id"] for row in runs.host.rows("jobs")] == [1, 2]


def test_a_pooled_type_is_tried_too_and_returns_with_its_counts(runs):
    runs.talk(1)
    runs.once(LibraryStrategy())
    change_to(runs.host, "ada", retire("Bird"))
    runs.talk(2)
    version = runs.once(LibraryStrategy())
    assert (version["changelog"][0]["detail"], version["counts"]["node"]["Bird"]) == ("from the pool", 6)


def test_types_that_keep_firing_on_the_same_names_or_ends_are_merged(runs):
    change_to(runs.host, "ada", add("Firm", identity="global", end_of=["works_for"]), add("employed_by"))
    turns = [
        said(f"[I|User] [{name}|{label}]", ("works_for", 0, 1), ("employed_by", 0, 1))
        for name in ("Acme", "Bolt", "Cog")
        for label in ("Firm", "Organization")
    ]
    runs.host.call("ingest", "ada", "s", [*turns, said("[I|User] [Dyn|Organization]", ("works_for", 0, 1))])
    assert log(runs.once(LibraryStrategy())) == [("merge", "Firm"), ("merge", "employed_by")]
    assert {label for label, _ in runs.host.picture().entities()} == {"Organization"}


def library_relations(*labels):
    return [Catalog(library()).find("relation", label) for label in labels]


def with_library_relations(*proposals):
    catalog = Catalog(library().replace(relation_types=()))
    for labels in proposals:
        for change in list(relation_additions(library_relations(*labels), catalog)):
            catalog = apply(catalog, Change.model_validate_json(change.model_dump_json(exclude_unset=True)))
    return catalog


def test_a_library_relation_comes_with_its_statement_and_aspect_and_without_an_absent_opposite():
    (added,) = with_library_relations(["quit_habit"]).active.relation_types
    assert (added.statement, added.aspect, added.opposite) == ("{head} gave up {tail}.", "event", None)


@pytest.mark.parametrize("proposals", [[["owns", "sold"]], [["owns"], ["sold"]], [["sold"], ["owns"]]])
def test_library_opposites_are_linked_in_whichever_order_they_are_added(proposals):
    assert with_library_relations(*proposals).opposites == {"owns": {"sold"}, "sold": {"owns"}}


def test_a_relation_is_still_added_when_its_opposite_never_fires(runs):
    runs.host.call("ingest", "ada", "s", [said("[I|User] [Acme|Organization]", ("left", 0, 1))])
    version = runs.once(Proposing(add("joined"), add("left", opposite="joined")))
    assert (version["status"], log(version)) == ("adopted", [("add", "left")])


def test_an_addition_that_never_fires_is_dropped_and_the_run_still_stores_its_counts(runs):
    runs.talk(1)
    version = runs.once(Proposing(add("Unicorn"), add("rides", end_labels=["Unicorn"]), retire("Topic")))
    assert (version["status"], log(version), version["counts"]["node"]["Topic"]) == ("adopted", [], 3)
    assert (version["report"]["never_fired"], version["report"]["vetoed"]) == (2, 1)


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        (retire("Location"), "mentions outside the catch-alls fell from 0.25 to 0.00"),
        (retire("likes"), "user turns with a fact fell from 1.00 to 0.50"),
        (add("Bird"), "only 1 of 4 facts are still found"),
    ],
)
def test_the_gate_rejects_a_harmful_candidate_on_sessions_that_the_proposer_did_not_see(runs, change, objection):
    runs.talk(1, 2, 3, 4)
    proposer = Proposing(change)
    version = runs.once(proposer)
    assert (version["status"], proposer.seen, version["report"]["held_out"]) == ("rejected", {1, 2, 3}, 1)
    assert objection in version["report"]["reason"]
    assert (runs.start().version, sessions_in(runs.start())) == (0, [1, 2, 3, 4])


def test_a_session_that_arrives_or_grows_during_a_run_belongs_to_the_next_and_only_new_turns_are_counted(runs):
    runs.talk(1, 2)
    delta = runs.start()
    runs.talk(3)
    runs.host.call("ingest", "ada", 1, [{"text": "Porto"}])
    assert runs.finish(delta, Proposing())["counts"]["node"]["Location"] == 2
    assert sessions_in(runs.start()) == [3, 1]
    assert runs.once(Proposing())["counts"]["node"]["Location"] == 4
    assert sessions_in(runs.start()) == []
    runs.host.call("adopt", "ada", 1)
    assert sessions_in(runs.start()) == [3, 1]


def test_under_review_a_candidate_that_changes_types_is_left_for_a_person(runs):
    runs.talk(1)
    runs.host.call("configure", "ada", {"review": True})
    assert runs.once(Proposing())["status"] == "adopted"
    runs.talk(2)
    version = runs.once(LibraryStrategy())
    assert version["status"] == "candidate"
    assert runs.host.call("adopt", "ada", version["version"])["queued"] == 1


@pytest.mark.parametrize("meanwhile", [("load_ontology", "entity_types: [{label: A}]"), ("forget", 1)])
def test_a_run_that_was_overtaken_stores_nothing(runs, meanwhile):
    runs.talk(1)
    delta = runs.start()
    runs.host.call(meanwhile[0], "ada", meanwhile[1])
    with pytest.raises(StaleOutputError):
        runs.finish(delta, Proposing())


def test_the_worker_runs_a_requested_run_and_reextracts_its_delta_alone(client, sidecar):
    client.ingest("ada", "older", [{"text": "Fido"}])
    for turns in ([], BIRDS):
        client.ingest("ada", len(turns), turns)
        client.derive("ada")
        client.derive("ada")
        drain(client, sidecar)
    assert [(row.version, len(row.changelog)) for row in client.versions("ada")] == [(0, 0), (1, 0), (2, 1)]
    rows = client.query(
        "MATCH (s:Session)-[:HAS_TURN]->()<-[:MENTIONED_IN]-(e) RETURN DISTINCT s.ontology_version, e.entity_type"
    )
    assert {tuple(row.values()) for row in rows} == {(0, "Topic"), (2, "Bird"), (2, "Location")}


class Topics:
    """A model for which the word `T7_x` is a T7, or failing that a Topic. Also a proposer of those types."""

    name = "topics"

    def extract(self, ontology, texts):
        active = {node_type.label for node_type in ontology.entity_types}

        def spans(text):
            for index, word in enumerate(text.split()):
                yield Span(label=word[:4] if word[:4] in active else "Topic", start=7 * index, end=7 * index + 6)

        return ExtractResponse(model="topics", extractions=[Extraction(entities=tuple(spans(text))) for text in texts])

    def values(self, spans):
        return [None] * len(spans)

    def places(self, names):
        return [()] * len(names)

    def propose(self, observation, observer):
        labels = Counter(mention.text[:4] for mention in observation.catch_all_mentions())
        return [Change(op="add", kind="node", label=label) for label, _ in labels.most_common(12)]


def test_over_2000_sessions_of_shifting_topics_the_caps_hold_nothing_is_lost_and_counts_return():
    graph, topics, chance = InMemoryGraph(), Topics(), random.Random(0)
    context = calls.Context(graph, Settings(substance_turns=1, substance_characters=1, recall_index=False), topics)

    def call(procedure, *arguments):
        with graph.transaction():
            return context.run(procedure, "ada", *arguments)

    before, returned, runs = None, 0, 0
    for number in range(1, 2001):
        first = 8 * ((number - 1) // 128 % 8)
        words = (f"T{chance.randrange(first, first + 8):03}_{chance.randrange(10)}" for _ in range(3))
        call(calls.ingest.ingest, number, [{"text": " ".join(words)}])
        newest = graph.node(len(graph._nodes) - 1)
        if newest.get("kind") != "derive":
            continue
        runs += 1
        result = run_derivation(call(calls.worker.start_run).delta, topics, topics)
        assert call(calls.worker.finish_run, result.model_dump_json(exclude_unset=True)).status == "adopted"
        after = catalog_from_json(**call(calls.worker.start_run).delta.catalog)
        assert sum(not is_core(node_type.ref) for node_type in after.active.entity_types) <= 40
        assert len(after.active.relation_types) <= 60
        if before:
            assert after.by_name.keys() >= before.by_name.keys()
            for ref in before.pooled - after.pooled:
                assert after.counts[ref] == before.counts[ref] + dict(result.observed)[ref] > dict(result.observed)[ref]
                returned += 1
        before = after
    assert (runs, returned > 10) == (7 + 14, True)
    assert sum(before.counts.values()) == 3 * 1920
