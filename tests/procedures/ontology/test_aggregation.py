from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology import ManualStrategy, validate_model
from hygm_procedures.ontology.aggregation import aggregate, propose
from hygm_procedures.ontology.catalog import Catalog, catalog_from_json
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.diff import diff
from hygm_procedures.ontology.manual import is_core
from hygm_procedures.ontology.types import Ref
from tests.support.changes import FIRMS, add, merge, retire


def counts(**numbers):
    return {Ref("node" if label[0].isupper() else "relation", label): n for label, n in numbers.items()}


BASE = Catalog(ManualStrategy().create_model(FIRMS).model, counts=counts(Firm=3, Company=4, Location=5, visited=2))


def proposed(*changes, base=BASE, **bounds):
    return propose(base, map(Change.model_validate, changes), Bounds(**bounds))


def ran(*changes, base=BASE, observed=(), **bounds):
    return aggregate(base, map(Change.model_validate, changes), dict(observed), Bounds(**bounds))


def log(outcome):
    return [(entry.op, entry.label) for entry in outcome.changelog]


def test_an_added_type_can_join_the_endpoints_of_existing_relations():
    catalog = proposed(
        add("School", identity="global", end_of=["works_for"]), add("taught at", end_labels=["School"])
    ).catalog
    assert catalog.find("relation", "works_for").end_labels == ("Firm", "Company", "School")
    assert catalog.find("relation", "taught_at").end_labels == ("School",)


def test_merges_chain_their_aliases_sum_their_counts_and_follow_into_endpoints():
    outcome = proposed(merge("Firm", "Company"), merge("Company", "Business"), merge("Location", "Firm"))
    assert [entry.into for entry in outcome.changelog] == ["Company", "Business", "Business"]
    assert set(outcome.catalog.find("node", "Firm").names) == {"Business", "Company", "Firm", "Location"}
    assert outcome.catalog.counts == counts(Business=12, visited=2)
    assert {relation.end_labels for relation in outcome.catalog.active.relation_types} == {("Business",)}


def test_merged_relations_take_the_ends_of_both():
    catalog = proposed(add("joined", end_labels=["Firm", "Location"]), merge("joined", "works_for")).catalog
    works_for = catalog.find("relation", "joined")
    assert (works_for.start_labels, works_for.end_labels) == ((), ("Firm", "Company", "Location"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (merge("visited", "works_for"), "end_labels of visited and works_for share nothing"),
        (merge("Firm", "Date"), "Firm has global identity, and Date has span"),
        (merge("Firm", "Firm"), "into itself"),
        (merge("Firm", "User"), "merge into Person"),
        (merge("Firm", "Session"), "a name that hygm uses"),
        (merge("Person", "Firm"), "core type"),
        (retire("Money"), "core type"),
        (retire("Nothing"), "there is no node type Nothing"),
        (add("Firm"), "already active"),
        (add("X`) DETACH DELETE n"), "is not a label"),
        (add("likes", start_labels=["User"]), "add Person"),
        (add("likes", end_labels=["Nothing"]), "there is no node type Nothing"),
    ],
)
def test_a_vetoed_change_is_returned_with_its_reason_and_the_others_apply(change, reason):
    outcome = proposed(add("Pet"), change, add("Food"))
    ((_, why),) = outcome.vetoed
    assert reason in why
    assert outcome.catalog == proposed(add("Pet"), add("Food")).catalog


def test_a_type_retires_with_the_relations_that_it_strands_and_returns_with_its_counts_and_endpoints():
    retired = proposed(retire("Location"), retire("Firm"))
    assert log(retired) == [("retire", "Location"), ("retire", "visited"), ("retire", "Firm")]
    assert retired.catalog.active.relation_types[0].end_labels == ("Company",)
    stored = catalog_from_json(**retired.catalog.to_json())
    assert "retired" in proposed(add("visited"), base=stored).vetoed[0][1]
    returned = proposed(add("Firm"), add("Location"), add("visited"), base=stored).catalog
    assert (set(returned.active.types), returned.counts) == (set(BASE.active.types), BASE.counts)


def test_a_run_retires_what_is_rare_once_there_are_enough_observations_but_not_its_own_additions():
    assert log(ran(observed=counts(Company=1987))) == []
    outcome = ran(add("Pet"), observed=counts(Company=1988))
    assert log(outcome) == [("add", "Pet"), ("retire", "Firm")]
    assert outcome.catalog.counts == counts(Firm=3, Company=1992, Location=5, visited=2)
    assert log(ran(observed=counts(Company=1988), retire_share=0.001)) == []


def test_no_run_removes_a_pinned_or_catch_all_type_but_a_person_may():
    base = proposed(add("Kept", pinned=True), add("Other", catch_all=True)).catalog
    outcome = ran(
        retire("Kept"), merge("Other", "Kept"), base=base, observed=counts(Firm=5000, Company=5000, Location=5000)
    )
    assert (log(outcome), len(outcome.vetoed)) == ([], 2)
    assert log(proposed(retire("Kept"), base=base)) == [("retire", "Kept")]


@pytest.mark.parametrize(("kind", "name", "cap"), [("node", "T", 40), ("relation", "r", 60)])
def test_past_the_cap_the_lowest_shares_retire(kind, name, cap):
    full = proposed(*(add(f"{name}{n}") for n in range(cap - 3)))
    assert {op for op, _ in log(full)} == {"add"}
    observed = {type_.ref: 10 for type_ in full.catalog.active.types} | {Ref(kind, f"{name}7"): 1}
    outcome = proposed(add(f"{name}new"), base=replace(full.catalog, counts=observed))
    assert log(outcome) == [("add", f"{name}new"), ("retire", f"{name}7")]


def test_nothing_is_added_when_protected_types_fill_the_cap():
    outcome = proposed(add("A", pinned=True), add("B", catch_all=True), add("C"), max_node_types=2)
    assert "fill the cap of 2" in outcome.vetoed[0][1]
    node_types = outcome.catalog.active.entity_types
    assert [node_type.label for node_type in node_types if not is_core(node_type.ref)] == ["A", "B"]


def test_a_diff_shows_the_three_operations_and_no_edit_for_their_side_effects():
    after = proposed(
        merge("Firm", "Business"),
        merge("employed_by", "works_for"),
        retire("Location"),
        add("Pet", end_of=["works_for"]),
    )
    assert {(e.op, e.label, e.into) for e in diff(BASE, after.catalog)} == {
        (e.op, e.label, e.into) for e in after.changelog
    }


NODES, RELATIONS = (
    st.sampled_from(["Firm", "Company", "Location", "A", "B", "Person"]),
    st.sampled_from(["visited", "works_for", "a", "b"]),
)
CHANGES = st.one_of(
    st.builds(add, NODES, identity=st.just("global"), end_of=st.lists(RELATIONS, max_size=1)),
    st.builds(add, RELATIONS, end_labels=st.lists(NODES, max_size=2)),
    st.builds(merge, NODES, NODES),
    st.builds(merge, RELATIONS, RELATIONS),
    st.builds(retire, NODES | RELATIONS),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(CHANGES, max_size=4), max_size=6))
def test_any_history_stays_valid_and_bounded_and_loses_no_name_or_count(history):
    catalog = BASE
    for changes in history:
        following = ran(*changes, base=catalog, max_node_types=3, max_relation_types=3).catalog
        assert following.by_name.keys() >= catalog.by_name.keys()
        catalog = catalog_from_json(**following.to_json())
        assert set(catalog.known.types) == set(following.known.types)
        assert validate_model(catalog.active) == catalog.stranded() == []
        assert len(catalog.active.entity_types) <= 3 + 7
        assert len(catalog.active.relation_types) <= 3
        assert sum(catalog.counts.values()) == 14
