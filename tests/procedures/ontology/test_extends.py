import json

import pytest

from hygm_procedures.core.errors import InvalidOntologyError
from hygm_procedures.ontology import ManualStrategy, manual
from hygm_procedures.ontology.manual import BUNDLED, bundled
from hygm_procedures.ontology.supply import pinned
from hygm_procedures.ontology.types import Ref

PLANTS = """\
extends: default
entity_types:
  - {label: Plant, end_of: [owns, likes]}
"""


def read(source):
    return ManualStrategy().create_model(source).model


def types(source):
    return {type_.label: type_ for type_ in read(source).types}


def problems(source):
    with pytest.raises(InvalidOntologyError) as raised:
        read(source)
    return list(raised.value.problems)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bases_types_come_first_and_unchanged(name):
    base = read(bundled(name))
    model = read(f"extends: {name}\nentity_types: [{{label: Plant}}]\nrelation_types: [{{label: waters}}]")
    assert (model.entity_types[:-1], model.relation_types[:-1]) == (base.entity_types, base.relation_types)
    assert (model.name, model.entity_types[-1].label, model.relation_types[-1].label) == (None, "Plant", "waters")
    assert read(f"extends: {name}").types == base.types


def test_a_new_node_type_joins_the_relations_that_it_names_and_no_others():
    base, extended = types(bundled("default")), types(PLANTS)
    assert {label for label in base if base[label] != extended[label]} == {"owns", "likes"}
    assert extended["owns"].end_labels == (*base["owns"].end_labels, "Plant")


def test_a_side_that_allows_every_type_is_not_narrowed_by_a_new_end():
    source = (
        "entity_types: [{label: Pet, start_of: [eats], end_of: [eats]}]\n"
        "relation_types: [{label: eats, start_labels: [Person]}]"
    )
    assert (types(source)["eats"].start_labels, types(source)["eats"].end_labels) == (("Person", "Pet"), ())


def test_json_and_the_resolved_document_give_the_same_ontology():
    as_json = json.dumps({"extends": "default", "entity_types": [{"label": "Plant", "end_of": ["owns", "likes"]}]})
    assert read(as_json) == read(PLANTS) == read(json.dumps(read(PLANTS).as_document()))


def test_a_new_relation_may_name_the_bases_types():
    sold = types("extends: default\nrelation_types: [{label: sold, end_labels: [Artifact], opposite: owns}]")["sold"]
    assert (sold.end_labels, sold.opposite) == (("Artifact",), "owns")


def test_with_derive_off_it_still_has_the_bases_core():
    model = read("derive: off\n" + PLANTS)
    assert (model.derive, model.types) == ("off", read(PLANTS).types)


def test_a_type_may_repeat_its_base_and_add_to_it():
    source = (
        "extends: default\n"
        "entity_types: [{label: Pet, identity: global, description: a tame animal, pinned: false}]\n"
        "relation_types: [{label: lives in, start_labels: [User, Person, Pet]}]"
    )
    base, extended = types(bundled("default")), types(source)
    assert extended == base | {
        "Pet": base["Pet"].replace(description="a tame animal"),
        "lives_in": base["lives_in"].replace(start_labels=("User", "Person", "Pet")),
    }
    assert [type_.ref for type_ in pinned(read(source)).types if not type_.pinned] == [Ref("node", "Pet")]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("entity_types: [{label: Location, identity: chunk}]", "'Location' conflicts with 'default' in identity;"),
        ("entity_types: [{label: User, description: a cat}]", "'User' conflicts with 'default' in description;"),
        ("relation_types: [{label: lives_in, end_labels: [Event]}]", "'lives_in' conflicts with 'default' in end_"),
        ("relation_types: [{label: lives_in, single_valued: false}]", "'lives_in' conflicts with 'default' in single"),
        ("relation_types: [{label: owns, statement: '{head} {tail}', aspect: event}]", "in statement and aspect;"),
        ("entity_types: [{label: Pet}, {label: Pet}]", "'Pet' names two node types"),
        ("entity_types: [{label: Condition}]", "'Condition' names two node types"),
        ("entity_types: [{label: Plant, end_of: [waters]}]", "'Plant' is to be an end of 'waters'"),
        ("relation_types: [{label: waters, end_labels: [Plant]}]", "names 'Plant'"),
    ],
)
def test_a_bad_type_is_refused_by_name_at_its_line(entries, cause):
    (problem,) = problems(f"extends: default\n\n{entries}")
    assert problem.startswith("line 3: ")
    assert cause in problem


@pytest.mark.parametrize("name", ["defualt", "", "library", "../ontologies/default", "http://localhost/default.yaml"])
def test_an_unknown_base_is_refused_by_name(name):
    assert problems(f"name: mine\nextends: '{name}'\nrelation_types: [{{label: feeds, end_labels: [Pet]}}]") == [
        f"line 2: extends names {name!r}, which is not a bundled ontology; give default or longmemeval"
    ]


def test_a_list_of_bases_is_refused():
    assert problems("extends: [default, longmemeval]") == [
        "line 1: extends must be one name; give default or longmemeval"
    ]


@pytest.mark.parametrize("name", ["default", "mine"])
def test_an_ontology_cannot_extend_itself(name):
    (problem,) = problems(f"name: {name}\nextends: {name}")
    assert problem.startswith(f"line 2: extends is circular: {name!r} would extend itself")


def test_bundled_ontologies_cannot_extend_each_other_in_a_circle(monkeypatch):
    monkeypatch.setattr(manual, "bundled", {"default": "extends: longmemeval", "longmemeval": "extends: default"}.get)
    (problem,) = problems("extends: default")
    assert "circular: 'default' would extend itself" in problem
