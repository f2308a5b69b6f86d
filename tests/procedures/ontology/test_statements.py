import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.facts.hypotheses import hypothesis
from hygm_procedures.ontology.statements import is_event, statement_from_label, statement_problems
from hygm_procedures.ontology.types import RelationType


@pytest.mark.parametrize(
    ("label", "statement"),
    [
        ("lives_in", "{head} lives in {tail}."),
        ("WORKS_AT", "{head} works at {tail}."),
        ("work_at", "{head} works at {tail}."),
        ("like", "{head} likes {tail}."),
        ("memberOf", "{head} is a member of {tail}."),
        ("owner_of", "{head} is an owner of {tail}."),
        ("part_of", "{head} is part of {tail}."),
        ("isPartOf", "{head} is part of {tail}."),
        ("is_a", "{head} is a {tail}."),
        ("has_pet", "{head} has the pet {tail}."),
        ("has_visited", "{head} has visited {tail}."),
        ("has_access_to", "{head} has access to {tail}."),
        ("allergic_to", "{head} is allergic to {tail}."),
        ("married_to", "{head} is married to {tail}."),
        ("related_to", "{head} is related to {tail}."),
        ("based_on", "{head} is based on {tail}."),
        ("SPOKEN_BY", "{head} is spoken by {tail}."),
        ("dating", "{head} is dating {tail}."),
        ("born_in", "{head} was born in {tail}."),
        ("wasBornIn", "{head} was born in {tail}."),
        ("founded", "{head} founded {tail}."),
        ("founded_by", "{head} was founded by {tail}."),
        ("moved_to", "{head} moved to {tail}."),
        ("personal_best", "{head}'s personal best is {tail}."),
        ("date_of_birth", "{head}'s date of birth is {tail}."),
        ("work_phone", "{head}'s work phone is {tail}."),
        ("sports_team", "{head}'s sports team is {tail}."),
        ("parents", "{head}'s parents include {tail}."),
        ("status", "{head}'s status is {tail}."),
        ("diagnosis", "{head}'s diagnosis is {tail}."),
        ("species", "{head}'s species is {tail}."),
        ("属于", "{head}'s 属于 is {tail}."),
        ("s", "{head}'s s is {tail}."),
        ("_", "{head}'s _ is {tail}."),
    ],
)
def test_a_label_reads_as_a_sentence(label, statement):
    assert statement_from_label(label) == statement


@settings(derandomize=True, deadline=None)
@given(st.text("_sedhaAS属İßé1", min_size=1, max_size=12) | st.sampled_from(["has", "is", "was", "of", "born", "can"]))
def test_any_label_gives_a_valid_statement_that_can_be_denied_or_put_in_the_past(label):
    statement = statement_from_label(label)
    assert list(statement_problems(statement)) == []
    for form in ("denied", "past"):
        assert "Graz" in hypothesis(statement, "I", "Graz", form)


@pytest.mark.parametrize(
    "label", ["visited", "bought", "studied", "happened_on", "read_or_watched", "born_in", "founded_by", "moved_to"]
)
def test_a_label_in_the_past_is_an_event(label):
    assert is_event(RelationType(label=label))


@pytest.mark.parametrize(
    "label", ["lives_in", "located_in", "married_to", "based_on", "SUPPORTED_BY", "costs", "cost", "breed", "bed", "x"]
)
def test_any_other_label_is_a_state(label):
    assert not is_event(RelationType(label=label))


def test_an_aspect_overrules_the_label():
    assert not is_event(RelationType(label="made_of", aspect="state"))
    assert is_event(RelationType(label="acted_in", aspect="event"))
