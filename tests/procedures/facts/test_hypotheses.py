import pytest

from hygm_procedures.facts.hypotheses import hypothesis

LIVES = "{head} lives in {tail}."


@pytest.mark.parametrize(
    ("statement", "head", "form", "expected"),
    [
        (LIVES, "my", "plain", "I live in Graz."),
        (LIVES, "Ines", "plain", "Ines lives in Graz."),
        (LIVES, "We've", "past", "We lived in Graz."),
        (LIVES, "Ines", "denied", "Ines does not live in Graz."),
        (LIVES, "you", "stopped", "You no longer live in Graz."),
        (LIVES, "Ines", "wanted", "Ines wants to live in Graz."),
        ("{head} went to {tail}.", "I", "denied", "I did not go to Graz."),
        ("{head} is based in {tail}.", "I", "stopped", "I am no longer based in Graz."),
        ("{head}'s home is {tail}.", "I", "plain", "My home is Graz."),
        ("{tail} is home to {head}.", "I", "denied", "It is not true that Graz is home to me."),
        (LIVES, "{tail}", "plain", "{tail} lives in Graz."),
    ],
)
def test_a_statement_agrees_with_its_head_in_each_form(statement, head, form, expected):
    assert hypothesis(statement, head, "Graz", form) == expected
