"""A relation's statement, aspect and opposite, as an ontology is loaded and changed."""

import json

import pytest

from hygm_procedures.core.errors import InvalidOntologyError
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology import ManualStrategy, NodeType, Ontology, RelationType, validate_model
from hygm_procedures.ontology.aggregation import propose
from hygm_procedures.ontology.catalog import Catalog, catalog_from_json
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.diff import diff
from hygm_procedures.ontology.supply import digest, supply
from tests.support.changes import add, merge, retire

BAD_FIELDS = [
    ({"statement": "{head} rents."}, "statement of 'rents' lacks {tail}"),
    ({"statement": "I rent {tail}."}, "statement of 'rents' lacks {head}"),
    ({"statement": ""}, "statement of 'rents' lacks {head}"),
    ({"statement": "{head} rents {tail} in {city}."}, "statement of 'rents' has the unknown placeholder '{city}'"),
    ({"statement": "{head.x} rents {tail}."}, "statement of 'rents' has the unknown placeholder '{head.x}'"),
    ({"statement": "{head} rents {tail} {0}."}, "statement of 'rents' has the unknown placeholder '{0}'"),
    ({"statement": "{head} rents {tail} {}."}, "statement of 'rents' has the unknown placeholder '{}'"),
    ({"statement": "{head} rents {tail}}."}, "statement of 'rents' has the unknown placeholder '}'"),
    ({"statement": "{{head}} rents {tail}."}, "statement of 'rents' has the unknown placeholder '{'"),
    ({"statement": "{head} rents {tail}" + "." * 200}, "statement of 'rents' has more than 200 characters"),
    ({"opposite": "lets"}, "opposite of 'rents' names 'lets'"),
    ({"opposite": "Person"}, "opposite of 'rents' names 'Person'"),
    ({"opposite": "rents"}, "'rents' cannot be its own opposite"),
]


def model(*relations):
    """Return an ontology with these relations, of which the first is on line 2."""
    lines = [f"  - {relation}" for relation in relations]
    return ManualStrategy().create_model("\n".join(["relation_types:", *lines])).model


BASE = Catalog(
    model(
        "{label: owns}",
        "{label: sold, opposite: owns}",
        "{label: gave_away, opposite: owns}",
        "{label: likes}",
        "{label: dislikes, opposite: likes}",
        "{label: parted_with}",
        "{label: prefers, single_valued: true}",
    )
)


def proposed(*changes, base=BASE):
    return propose(base, map(Change.model_validate, changes), Bounds())


def stored_after(*changes, base=BASE):
    outcome = proposed(*changes, base=base)
    assert outcome.vetoed == []
    return catalog_from_json(**outcome.catalog.to_json())


def edits(before, after):
    return [(entry.label, entry.detail) for entry in diff(before, after) if entry.op == "edit"]


@pytest.mark.parametrize(("fields", "cause"), BAD_FIELDS)
def test_a_bad_statement_or_opposite_is_refused_at_load_with_its_line_and_relation(fields, cause):
    with pytest.raises(InvalidOntologyError) as raised:
        model("{label: owns}", json.dumps({"label": "rents", **fields}))
    assert any(problem.startswith(f"line 3: {cause}") for problem in raised.value.problems)


@pytest.mark.parametrize(("fields", "cause"), BAD_FIELDS)
def test_a_bad_statement_or_opposite_is_vetoed_in_a_proposal(fields, cause):
    outcome = proposed(add("rents", **fields))
    ((_, reason),) = outcome.vetoed
    assert cause in reason
    assert outcome.catalog == BASE


def test_an_unknown_aspect_and_an_own_alias_as_the_opposite_are_refused():
    with pytest.raises(InvalidOntologyError, match=r"line 2: relation_types\[0\].aspect must be"):
        model("{label: owns, aspect: habit}")
    with pytest.raises(InvalidOntologyError, match="line 2: 'owns' cannot be its own opposite"):
        model("{label: owns, aliases: [has], opposite: has}")


def test_a_retired_opposite_is_hidden_and_returns_with_its_link():
    retired = stored_after(retire("likes"))
    assert validate_model(retired.active) == []
    returned = stored_after(add("likes"), base=retired)
    assert set(returned.active.types) == set(BASE.active.types)
    assert returned.opposites == retired.opposites == BASE.opposites
    assert edits(BASE, retired) == edits(retired, returned) == []


def test_a_retired_relation_returns_with_its_statement_aspect_and_opposite():
    added = stored_after(add("lost", statement="{head} mislaid {tail}.", aspect="state", opposite="owns"))
    returned = stored_after(add("lost"), base=stored_after(retire("lost"), base=added))
    lost = returned.find_active("relation", "lost")
    assert (lost.statement, lost.aspect, lost.opposite) == ("{head} mislaid {tail}.", "state", "owns")


def test_a_new_relation_may_name_a_retired_opposite():
    assert "lost" in stored_after(retire("owns"), add("lost", opposite="owns")).opposites["owns"]


def test_a_renamed_opposite_stays_linked_and_is_no_edit():
    renamed = stored_after(merge("likes", "enjoys"))
    assert renamed.opposites["dislikes"] == {"enjoys"}
    assert edits(BASE, renamed) == []


def test_a_load_that_drops_an_alias_keeps_the_opposite_that_it_named():
    before = Catalog(model("{label: owns, aliases: [has]}", "{label: sold, opposite: has}"))
    after = supply(before, model("{label: owns}"), keep_learned=True)
    assert stored_after(add("sold"), base=after).opposites["sold"] == {"owns"}


def test_a_diff_lists_each_of_the_fields_as_an_edit():
    before = Catalog(model("{label: owns}", "{label: sold}"))
    edited = "{label: sold, statement: '{head} sold {tail}.', aspect: state, opposite: owns}"
    after = Catalog(model("{label: owns}", edited))
    assert edits(before, after) == edits(after, before) == [("sold", "statement, aspect, opposite")]


@pytest.mark.parametrize(("label", "into"), [("prefers", "likes"), ("likes", "prefers")])
def test_a_merged_relation_is_single_valued_if_either_was(label, into):
    assert stored_after(merge(label, into)).find("relation", into).single_valued


@pytest.mark.parametrize(("label", "into"), [("sold", "parted_with"), ("parted_with", "sold"), ("sold", "gave_away")])
def test_a_merged_relation_keeps_the_opposite_of_either(label, into):
    assert stored_after(merge(label, into)).opposites[into] == {"owns"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (merge("owns", "sold"), "owns and sold are opposites"),
        (merge("sold", "owns"), "sold and owns are opposites"),
        (merge("sold", "dislikes"), "sold and dislikes have different opposites"),
    ],
)
def test_opposites_and_relations_with_different_opposites_cannot_be_merged(change, reason):
    assert [why for _, why in proposed(change).vetoed] == [reason]


def test_a_source_without_the_fields_keeps_the_digest_that_format_1_stored():
    plain = Ontology(entity_types=(NodeType(label="Pet"),), relation_types=(RelationType(label="has_pet"),))
    assert digest(plain) == "9e693e7f1d462cad528e224cff0b35cd4cd92abe6fc37fd62d4d345e971f61c2"
    assert digest(plain.replace(relation_types=(RelationType(label="has_pet", aspect="state"),))) != digest(plain)
