"""What the trained stand-in finds. It differs a little by processor, so a fact must be clear of the 0.5 it needs."""

import pytest

from tests.support.models import bundled, facts

CLEAR = 0.6
PREDICATES = [
    ("works_for", "work at", "works at", ["Acme", "Farfetch", "Globex"]),
    ("lives_in", "live in", "lives in", ["Lisbon", "Graz", "Tartu"]),
    ("visited", "visited", "visited", ["Porto", "Kyoto", "Peru"]),
    ("likes", "love", "loves", ["jazz", "cricket", "poetry"]),
]
PERSONAL_FACTS = [
    ("My cousin Ilse called.", "has_relative", "Ilse"),
    ("I have a dog named Rex.", "has_pet", "Rex"),
    ("I work as a florist.", "works_as", "florist"),
    ("I joined a chess club.", "member_of", "chess club"),
    ("I speak German.", "speaks", "German"),
    ("I suffer from psoriasis.", "suffers_from", "psoriasis"),
    ("I'm allergic to cashews.", "allergic_to", "cashews"),
    ("I'm vegan.", "follows_diet", "vegan"),
    ("I own a canoe.", "owns", "canoe"),
    ("I baked a quiche.", "made", "quiche"),
    ("I watched Alien.", "read_or_watched", "Alien"),
    ("I hate spinach.", "dislikes", "spinach"),
    ("I play cricket.", "practices", "cricket"),
    ("I meditate every day.", "has_habit", "meditate"),
    ("My goal is to climb a mountain.", "has_goal", "climb a mountain"),
    ("I won a gold medal.", "achieved", "gold medal"),
]


def clear_facts(engine, text):
    (extraction,) = engine.extract(bundled(), [text]).extractions
    clear = tuple(relation for relation in extraction.relations if relation.confidence >= CLEAR)
    return facts(extraction.replace(relations=clear), text)


@pytest.mark.parametrize("subject", ["I", "Ines", "She", "He", "My mother", "My sister"])
def test_a_turn_of_a_few_words_gives_its_fact(engine, subject):
    missed = []
    for relation, first_person, third_person, tails in PREDICATES:
        for tail in tails:
            text = f"{subject} {first_person if subject == 'I' else third_person} {tail}."
            if (subject, relation, tail) not in clear_facts(engine, text):
                missed.append(text)
    assert len(missed) <= 1, missed


def test_it_finds_most_kinds_of_personal_fact(engine):
    missed = []
    for text, relation, tail in PERSONAL_FACTS:
        if (relation, tail) not in {fact[1:] for fact in clear_facts(engine, text)}:
            missed.append(text)
    assert len(missed) <= len(PERSONAL_FACTS) // 4, missed


def test_a_pronoun_and_a_relative_with_no_name_are_people(engine):
    text = "My mother moved to Oslo. She works at Farfetch."
    (extraction,) = engine.extract(bundled(), [text]).extractions
    people = [text[span.start : span.end] for span in extraction.entities if span.label == "Person"]
    assert people == ["My mother", "She"]
    assert ("She", "works_for", "Farfetch") in facts(extraction, text)


@pytest.mark.parametrize("text", ["Thanks!", "I am tired.", "That sounds good.", "Where do I live?"])
def test_a_short_turn_with_no_fact_gives_none(engine, text):
    assert engine.extract(bundled(), [text]).extractions[0].relations == ()
