"""Where the LLM's quotes end up in the text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hygm_procedures.ontology.types import NodeType, Ontology
from hygm_sidecar.extractors.llm.placement import place
from hygm_sidecar.extractors.llm.reply import Reply
from tests.support.llm_extractor import content, fact
from tests.support.models import bundled

ONTOLOGY = bundled()


def placed(text, *facts, others=(), ontology=ONTOLOGY):
    return place(Reply.model_validate(content(*facts, others=others)), text, ontology)


def labelled(extraction, text):
    return [f"{text[span.start : span.end]}|{span.label}" for span in extraction.entities]


def marked(text, head, tail, sentence=""):
    """Return the text with brackets around the head and braces around the tail of the one fact."""
    extraction = placed(text, fact(f"{head}|Person", "lives_in", f"{tail}|Location", sentence))
    (relation,) = extraction.relations
    head, tail = extraction.entities[relation.head], extraction.entities[relation.tail]
    for offset, mark in sorted([(head.start, "["), (head.end, "]"), (tail.start, "{"), (tail.end, "}")], reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text


@pytest.mark.parametrize(
    ("expected", "head", "tail"),
    [
        ("It is In Iceland that [I] live, in {Vik}.", "I", "Vik"),
        ("Annabel visits Parisian friends, but [Ann]'s home is {Paris}.", "Ann", "Paris"),
        ("I work at Acme. [I] live in {Oslo}. I ski.", "I", "Oslo"),
        ("I work at Acme and [I] live in {Oslo} and I ski.", "I", "Oslo"),
        ("I ski. {Oslo} is where [I] live. I work.", "I", "Oslo"),
        ("Oslo is cold. Bo says so. [Ann] lives in {Oslo}.", "Ann", "Oslo"),
        ("[Ann] has a flat. It is in {Oslo}. Bo is away. Oslo is cold.", "Ann", "Oslo"),
        ("[I]'m back in {New\n  York}.", "I", "New York"),
        ("[i] live in {oslo}", "I", "Oslo"),
        ("[Ann] told us that she lives in the {US}.", "Ann", "US"),
        ("[I] live in {St John’s}.", "I", "St John's"),
        ("[I] left 2.5 and 25 and 5:30 for {5}.", "I", "5"),
        ("🙂 [我]住在{北京}。", "我", "北京"),
        ("[I] live in {C++ (old) Town}.", "I", "C++ (old) Town"),
    ],
)
def test_a_quote_is_placed_on_whole_words_near_the_other_end(expected, head, tail):
    text = expected.translate(str.maketrans("", "", "[]{}"))
    assert marked(text, head, tail) == expected


def test_the_quoted_sentence_decides_between_places_and_a_reworded_one_does_no_harm():
    text = "I hate Oslo. Still, I have to live in Oslo."
    assert marked(text, "I", "Oslo", "I have to live in Oslo") == "I hate Oslo. Still, [I] have to live in {Oslo}."
    assert marked("I live in Oslo.", "I", "Oslo", "The user lives in Oslo.") == "[I] live in {Oslo}."


def test_a_quote_lies_within_a_longer_one_only_if_it_must():
    text = "I left the University of Oslo but live in Oslo."
    school, town = "University of Oslo|Organization", "Oslo|Location"
    extraction = placed(text, fact("I|User", "lives_in", town), others=[school])
    assert extraction.entities[extraction.relations[0].tail].start == text.rindex("Oslo")
    text = "My sister called."
    extraction = placed(text, fact("My|User", "knows", "My sister|Person"))
    assert labelled(extraction, text) == ["My|User", "My sister|Person"]


@pytest.mark.parametrize("quote", ["Bergen", "Osl", "slo", "", " ", ".", ".*", "live in Oslo too"])
def test_a_quote_that_is_not_in_the_text_is_counted_and_takes_only_its_own_facts_along(quote):
    text = "Ann and I live in Oslo."
    extraction = placed(
        text,
        fact("Ann|Person", "lives_in", f"{quote}|Location"),
        fact("I|User", "visited", f"{quote}|Location"),
        fact("I|User", "lives_in", "Oslo|Location"),
        others=["Bo|Person"],
    )
    assert labelled(extraction, text) == ["Ann|Person", "I|User", "Oslo|Location"]
    assert [(relation.head, relation.label, relation.tail) for relation in extraction.relations] == [(1, "lives_in", 2)]
    assert extraction.not_in_text == 2


def test_what_is_repeated_is_kept_once_and_nothing_is_counted():
    text = "I live in Oslo. Oslo is cold."
    lives = fact("I|User", "lives_in", "Oslo|Location")
    extraction = placed(text, lives, lives, others=["Oslo|Organization"])
    assert labelled(extraction, text) == ["I|User", "Oslo|Location"]
    assert (len(extraction.relations), extraction.not_in_text) == (1, None)


@pytest.mark.parametrize(
    ("words", "label", "expected"),
    [
        ("I", "Person", "User"),
        ("my", "Topic", "User"),
        ("We’ve", "Organization", "User"),
        ("Ich", "User", "User"),
        ("She", "User", "Person"),
        ("he", "Topic", "Person"),
        ("my sister", "User", "Person"),
        ("ME", "Location", "Location"),
    ],
)
def test_the_first_person_is_a_user_and_anyone_else_a_person(words, label, expected):
    text = f"{words} like jazz."
    assert placed(text, fact(f"{words}|{label}", "likes", "jazz|Topic")).entities[0].label == expected


def test_a_pronoun_gets_no_label_that_the_ontology_lacks():
    ontology = Ontology(entity_types=(NodeType(label="Customer"),))
    assert labelled(placed("She paid.", others=["She|Customer"], ontology=ontology), "She paid.") == ["She|Customer"]


def test_words_that_are_typed_user_outside_a_fact_are_nobody():
    assert placed("Thanks, that helps!", others=["Thanks, that helps!|User"]).entities == ()


PIECES = st.text("ab İß\u0301.'\\(\n北1", max_size=4)


@given(st.lists(PIECES, max_size=8).map("".join), PIECES, PIECES, PIECES)
def test_any_quotes_give_valid_spans(text, head, tail, sentence):
    extraction = placed(text, fact(f"{head}|Person", "likes", f"{tail}|Topic", sentence))
    assert list(extraction.position_problems(text)) == []
    assert len(extraction.relations) == (0 if extraction.not_in_text else 1)
