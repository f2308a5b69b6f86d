import pytest

from hygm_procedures.ontology import verbs
from hygm_procedures.ontology.manual import ManualStrategy, bundled
from hygm_procedures.ontology.statements import is_event


@pytest.fixture(scope="module")
def draft():
    return ManualStrategy().create_model(bundled("library"))


@pytest.fixture(scope="module")
def default():
    return {type_.ref: type_ for type_ in ManualStrategy().create_model(bundled("default")).model.types}


def meaning(type_):
    """Leave out a node type's description and a relation's ends, which depend on what else an ontology has."""
    if type_.kind == "node":
        return type_.label, type_.identity
    return type_.label, type_.statement, is_event(type_), type_.single_valued


def test_it_offers_many_types_that_the_default_lacks(draft, default):
    assert sum(node_type.ref not in default for node_type in draft.model.entity_types) >= 150
    assert sum(relation.ref not in default for relation in draft.model.relation_types) >= 200


def test_it_loads_without_warnings(draft):
    assert draft.warnings == ()


def test_every_node_type_is_an_endpoint(draft):
    endpoints = {
        label for relation in draft.model.relation_types for label in (*relation.start_labels, *relation.end_labels)
    }
    assert {node_type.label for node_type in draft.model.entity_types} - endpoints == set()


def test_every_relation_names_both_sides(draft):
    relations = draft.model.relation_types
    assert [relation.label for relation in relations if not (relation.start_labels and relation.end_labels)] == []


def test_no_type_is_a_catch_all(draft):
    assert [type_.label for type_ in draft.model.types if type_.catch_all] == []


def test_shared_labels_agree_with_the_default(draft, default):
    shared = [type_ for type_ in draft.model.types if type_.ref in default]
    assert {"Organization", "Location", "Event"} <= {type_.label for type_ in shared}
    assert {"Pet", "has_pet", "suffers_from"} <= {type_.label for type_ in shared}
    assert [meaning(type_) for type_ in shared] == [meaning(default[type_.ref]) for type_ in shared]


def test_every_statement_starts_with_its_head_and_a_verb_whose_tense_is_the_aspect(draft):
    for relation in draft.model.relation_types:
        head, verb, *_ = [word for word in relation.statement.split() if not word.endswith("ly")]
        assert head == "{head}", relation.label
        assert verbs.is_past(verb) if is_event(relation) else verbs.is_present(verb), relation.label


def test_each_of_two_opposites_names_the_other(draft):
    opposites = {relation.label: relation.opposite for relation in draft.model.relation_types if relation.opposite}
    assert opposites["owns"] == "sold"
    assert opposites == {opposite: label for label, opposite in opposites.items()}


def test_longmemeval_words_its_relations_as_the_default_and_the_library_do(draft, default):
    known = {type_.ref: type_ for type_ in draft.model.types} | default
    for relation in ManualStrategy().create_model(bundled("longmemeval")).model.relation_types:
        assert relation.statement == known[relation.ref].statement
        assert ("Organization" in relation.end_labels) == ("Organization" in known[relation.ref].end_labels)
