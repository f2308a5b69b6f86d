import json

import pytest

from hygm_procedures.core.errors import InvalidOntologyError
from hygm_procedures.ontology import ManualStrategy, NodeType, Ontology, RelationType, validate_model
from hygm_procedures.ontology.manual import BUNDLED, bundled

CORE = ["User", "Person", "Duration", "Quantity", "Money", "Date", "TimeWindow"]
SOURCE = """\
entity_types:
  - {label: Organization, description: a company 😀, identity: global}
  - label: No
    description:
relation_types:
  - {label: works_for, start_labels: [User, Person], end_labels: [Organization]}
"""


def read(source):
    return ManualStrategy().create_model(source)


def problems(source):
    with pytest.raises(InvalidOntologyError) as raised:
        read(source)
    return raised.value.problems


def test_extend_adds_the_core_and_off_does_not():
    assert [node_type.label for node_type in read(SOURCE).model.entity_types] == [*CORE, "Organization", "No"]
    assert [(t.label, t.identity) for t in read("derive: off\n" + SOURCE.split("relation")[0]).model.entity_types] == [
        ("Organization", "global"),
        ("No", "chunk"),
    ]


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + SOURCE,
        "derive: Extend\n" + SOURCE.replace("global", "GLOBAL"),
        SOURCE.replace("\n", "\r\n"),
        f"---\n{SOURCE}\n\n",
        json.dumps(read(SOURCE).model.as_document(), indent="\t"),
    ],
)
def test_a_file_gives_the_same_ontology_however_it_was_saved(variant):
    assert read(variant).model == read(SOURCE).model


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_ontologies_load_without_warnings(name):
    assert read(bundled(name)).warnings == ()


def test_the_default_has_catch_alls_and_a_relation_into_each_value_type():
    model = read(bundled("default")).model
    assert [node_type.label for node_type in model.entity_types if node_type.catch_all] == ["Topic", "Artifact"]
    assert set(CORE[2:]) <= {end for relation in model.relation_types for end in relation.end_labels}


def test_every_problem_is_reported_at_once_with_its_line():
    found = problems(
        "entity_types:\n"
        "  - {label: Firm, identity: everywhere}\n"
        "  - {label: Firm}\n"
        "  - {label: Session}\n"
        "  - {description: nameless}\n"
        "relation_types:\n"
        "  - label: works_for\n"
        "    start_labels: [User]\n"
        "    end_labels: [Firm, Shop]\n"
        "    singlevalued: true\n"
    )
    expected = [
        (2, "entity_types[0].identity must be 'global'"),
        (3, "'Firm' names two node types"),
        (4, "'Session' is a name that hygm uses"),
        (5, "entity_types[3].label is missing"),
        (7, "names 'Shop'"),
        (7, "takes User; add Person"),
        (10, "relation_types[0].singlevalued is not a known key"),
    ]
    assert len(found) == len(expected)
    for problem, (line, cause) in zip(found, expected, strict=True):
        assert problem.startswith(f"line {line}: ")
        assert cause in problem


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "declares no types"),
        ("just some words", "declares no types"),
        ("entity_types: []", "declares no types"),
        ("entity_types: Firm", "line 1: entity_types must be a list"),
        ("entity_types:\n  - {label: A\n  - b", "line 3"),
        ("entity_types: [{label: A}]\nentity_types: [{label: B}]", "line 2: 'entity_types' is given twice"),
        ("entity_types: [{label: A}]\n\x07", "line 2: there is a control character"),
        ("entity_types: !!python/object/apply:os.getcwd []", "line 1: could not determine a constructor"),
        ("entity_types: [{label: a b}, {label: a-b}]", "'a_b' names two node types"),
        ("entity_types: [{label: A, aliases: [B]}, {label: B}]", "'B' names two node types"),
        ("entity_types: [{label: A, id_pattern: '('}]", "not a regular expression"),
    ],
)
def test_a_bad_source_names_its_cause(source, cause):
    (problem,) = problems(source)
    assert cause in problem


def test_a_node_type_and_a_relation_may_share_a_label():
    model = Ontology(entity_types=(NodeType(label="link"),), relation_types=(RelationType(label="link"),))
    assert validate_model(model) == []
