import pytest

from hygm_procedures.ontology import verbs


@pytest.mark.parametrize(
    "forms",
    [
        "live lives lived",
        "like likes liked",
        "use uses used",
        "visit visits visited",
        "create creates created",
        "manage manages managed",
        "belong belongs belonged",
        "mentor mentors mentored",
        "found founds founded",
        "study studies studied",
        "play plays played",
        "die dies died",
        "shop shops shopped",
        "prefer prefers preferred",
        "offer offers offered",
        "fix fixes fixed",
        "teach teaches taught",
        "go goes went",
        "have has had",
        "cost costs cost",
    ],
)
def test_each_form_of_a_verb_gives_the_others(forms):
    base, present, past = forms.split()
    assert (verbs.base_form(present), verbs.base_form(past)) == (base, base)
    assert (verbs.present_form(base), verbs.past_form(present)) == (present, past)


@pytest.mark.parametrize("word", ["", "s", "as", "ed", "red", "speed", "status", "address", "alias", "属于"])
def test_a_word_that_only_ends_like_a_verb_is_left_alone(word):
    assert (verbs.is_present(word), verbs.is_past(word), verbs.base_form(word)) == (False, False, word)
