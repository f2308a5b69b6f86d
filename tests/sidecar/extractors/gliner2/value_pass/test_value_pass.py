import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.ontology.types import NodeType, Ontology, RelationType
from hygm_procedures.ontology.validation import validate_model
from hygm_sidecar.extractors.gliner2.value_pass.merging import merge
from hygm_sidecar.extractors.gliner2.value_pass.selection import could_hold_a_value, value_ontology
from tests.support.models import bundled

ONTOLOGY = bundled("longmemeval")
VALUES = value_ontology(ONTOLOGY)


def extraction(*spans, relations=()):
    return Extraction(
        entities=[Span(label=label, start=start, end=end) for label, start, end in spans],
        relations=[Relation(head=head, label=label, tail=tail) for head, label, tail in relations],
    )


@pytest.mark.parametrize(
    "text",
    ["My best is 25:50", "Two cats", "for an hour", "last Friday", "in May", "a few dollars", "1. Run 5 km", "1.5 kg"],
)
def test_digits_and_words_for_numbers_and_times_could_be_values(text):
    assert could_hold_a_value(text)


@pytest.mark.parametrize("text", ["", "Someone may phone Priya.", "Try these:\n1. Yoga\n**2) Chess**\n10. Go"])
def test_other_text_and_a_lists_numbering_could_not(text):
    assert not could_hold_a_value(text)


def test_the_pass_has_people_values_and_what_their_relations_start_from():
    assert {node.label for node in ONTOLOGY.entity_types} - {node.label for node in VALUES.entity_types} == {
        *("Organization", "Location", "Subject", "Media", "Food", "Pet", "Topic")
    }
    assert [relation.label for relation in VALUES.relation_types] == [
        *("personal_best", "happened_on", "starts_at", "costs", "has_quantity")
    ]
    assert not validate_model(VALUES)


def test_a_relation_from_anything_starts_from_people_and_without_one_there_is_no_pass():
    paid = RelationType(label="paid", end_labels=("Money",))
    assert value_ontology(ONTOLOGY.replace(relation_types=(paid,))).relation_types[0].start_labels == (
        "User",
        "Person",
    )
    assert value_ontology(ONTOLOGY.replace(relation_types=(RelationType(label="any"),))) is None
    assert value_ontology(VALUES) is None
    nobody = Ontology(entity_types=(NodeType(label="Money"), NodeType(label="Bank")), relation_types=(paid,))
    assert value_ontology(nobody) is None


def test_a_value_wins_its_span_back_and_the_losers_relations_go():
    main = extraction(
        ("User", 0, 1), ("Food", 10, 15), ("Pet", 20, 23), relations=[(0, "cooked", 1), (0, "has_pet", 2)]
    )
    second = extraction(("User", 0, 1), ("Duration", 10, 15), ("Product", 20, 23), relations=[(0, "personal_best", 1)])
    assert merge(main, second, ONTOLOGY) == extraction(
        ("User", 0, 1), ("Duration", 10, 15), ("Pet", 20, 23), relations=[(0, "personal_best", 1), (0, "has_pet", 2)]
    )


def test_what_both_passes_find_is_kept_once_with_the_first_ones_offsets():
    main = extraction(("Event", 0, 5), ("Date", 10, 21), relations=[(0, "happened_on", 1)])
    assert (
        merge(main, extraction(("Event", 0, 5), ("Date", 15, 21), relations=[(0, "happened_on", 1)]), ONTOLOGY) == main
    )


def test_a_head_is_added_where_there_was_none_but_never_retyped():
    second = extraction(("Product", 0, 5), ("Money", 10, 13), relations=[(0, "costs", 1)])
    assert merge(extraction(), second, ONTOLOGY) == second
    assert merge(extraction(("Pet", 0, 5)), second, ONTOLOGY) == extraction(("Pet", 0, 5), ("Money", 10, 13))


@st.composite
def extractions(draw, ontology):
    cuts = sorted(draw(st.sets(st.integers(0, 14), min_size=4)))
    labels = st.sampled_from([node.label for node in ontology.entity_types])
    spans = [(draw(labels), start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    relations = [
        (head, relation.label, tail)
        for relation in ontology.relation_types
        for head, first in enumerate(spans)
        for tail, second in enumerate(spans)
        if head != tail and first[0] in relation.start_labels and second[0] in relation.end_labels
    ]
    return extraction(*spans, relations=relations)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(extractions(ONTOLOGY), extractions(VALUES))
def test_a_merge_never_overlaps_or_breaks_the_ontology(main, second):
    merged = merge(main, second, ONTOLOGY)
    assert all(earlier.end <= later.start for earlier, later in zip(merged.entities, merged.entities[1:], strict=False))
    types = {relation.label: relation for relation in ONTOLOGY.relation_types}
    for relation in merged.relations:
        assert merged.entities[relation.head].label in types[relation.label].start_labels
        assert merged.entities[relation.tail].label in types[relation.label].end_labels
