import pytest

from hygm_procedures.facts.sentences import MAX_CONTEXT, Sentences


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("Hello there. ", "I live in Graz.", " It is small."),
        ("Really?! ", "Dr. Nora T. Quill paid $3.50 in Graz, e.g. for tea.", " Yes."),
        ("Notes:\r\n", "- moved to Graz", "\r\n- bought a bike"),
        ("", 'She said "go to Graz."', " So I did."),
        ("你好。", "我住在Graz。", "谢谢。"),
        ("so did I. ", "Graz is lovely", ""),
    ],
)
def test_evidence_is_the_sentence_that_holds_the_fact(before, sentence, after):
    text = before + sentence + after
    assert Sentences(text).around(text.index("Graz"), text.index("Graz") + 4) == sentence


def test_a_fact_across_two_sentences_has_both():
    assert Sentences("Hi. Ines called. She is in Graz. Bye.").around(4, 31) == "Ines called. She is in Graz."


def test_text_that_never_ends_a_sentence_is_clipped():
    assert len(Sentences("x" * 10_000).around(5000, 5004)) == 4 + 2 * MAX_CONTEXT


def test_a_fact_whose_ends_are_far_apart_keeps_only_their_sentences():
    text = "I came. " + "Time passed. " * 500 + "Graz was there."
    assert Sentences(text).around(0, text.index("Graz") + 4) == "I came. … Graz was there."
