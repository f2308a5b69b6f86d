import pytest

from hygm_procedures.ontology.manual import ManualStrategy, bundled


@pytest.fixture(scope="module")
def draft():
    return ManualStrategy().create_model(bundled("library"))


@pytest.fixture(scope="module")
def default():
    return {type_.ref: type_ for type_ in ManualStrategy().create_model(bundled("default")).model.types}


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
    assert shared == [default[type_.ref] for type_ in shared]
