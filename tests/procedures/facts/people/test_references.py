"""Who is meant within a session."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.hosts import Embedded
from tests.support.people import about, converse, in_sessions, workers
from tests.support.turns import said

SHE_WORKS = "[She] works at Acme."
REPLY = about("How nice.", role="assistant")


@pytest.fixture
def memory(sidecar):
    return Embedded(HYGM_SIDECAR_URL=sidecar.url)


@pytest.mark.parametrize(
    ("before", "who"),
    [
        ("My sister [Anna] just moved.", "Anna"),
        ("[My sister] [Anna] just moved.", "Anna"),
        ("[My sister Anna] just moved.", "Anna"),
        ("[Anna], [my sister], just moved.", "Anna"),
        ("[Anna] is a nurse.", "Anna"),
        ("[Anna] came with my brother.", "Anna"),
        ("[Mr Holm] and [Anna] came.", "Anna"),
        ("I met [Anna Holm]. [Anna] is kind.", "Anna Holm"),
        ("[Mom] called.", "my mother"),
        ("My boss called.", "my boss"),
    ],
)
def test_a_pronoun_means_the_only_person_whom_it_fits(memory, before, who):
    converse(memory, f"{before} {SHE_WORKS}")
    assert workers(memory) == [who]


@pytest.mark.parametrize(
    "before",
    [
        "",
        "[Anna] and [Berta] came by.",
        "[Anna] came by. Then [Berta] did.",
        "[Anna] introduced me to her boss.",
        "[Anna] met a doctor.",
        "[Anna] brought [Luna|Pet].",
        "My brother [Kim] called.",
        "Thanks, [Anna]!",
    ],
)
def test_a_pronoun_that_fits_nobody_or_two_people_makes_no_fact(memory, before):
    row = memory.call("ingest", "ada", "s", [about(f"{before} {SHE_WORKS}")])
    assert (row["relations"], row["dropped"]) == (0, {"pronoun": 1, "dropped_end": 1})


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["I met [Anna].", REPLY], ["Anna"]),
        (["I met [Berta].", REPLY, "Then I met [Anna].", REPLY], ["Anna"]),
        (["I met [Anna].", *[REPLY, "[She] is kind."] * 15, REPLY], ["Anna"]),
        (["I met [Berta].", "I met [Anna]."], []),
        (["I met [Anna].", about("Do you know [Berta]?", role="assistant")], []),
        (["I met [Anna].", *[REPLY, "It rains."] * 4, REPLY], []),
    ],
)
def test_a_pronoun_reaches_a_few_turns_back_whether_they_come_in_one_call_or_many(memory, turns, expected):
    converse(memory, *turns, SHE_WORKS)
    assert workers(memory) == expected
    memory.clear()
    whole = [about(turn) if isinstance(turn, str) else turn for turn in [*turns, SHE_WORKS]]
    memory.call("ingest", "ada", "s", whole)
    assert workers(memory) == expected


def test_nothing_reaches_into_another_session(memory):
    in_sessions(memory, "I met [Anna Holm].", SHE_WORKS, "[Anna] works at Acme.")
    assert workers(memory) == ["Anna"]


@pytest.mark.parametrize(
    ("before", "name", "who"),
    [
        ("I met [Ines Varga].", "[Ines]", "Ines Varga"),
        ("I met [Ines Varga].", "[ines]", "Ines Varga"),
        ("I met [Ines Varga].", "[Dr. Varga]", "Ines Varga"),
        ("I met [Ines Varga] and [Ines Holm].", "[Ines]", "Ines"),
        ("I met [Ines Varga].", "My daughter [Ines]", "Ines"),
        ("I met [Tom Varga].", "[Mrs Varga]", "Mrs Varga"),
        ("My boss [Ines] called.", "[My boss]", "Ines"),
        ("My friend [Ines] called.", "[My friend]", "my friend"),
        ("My sister [Ines] is one of my sisters.", "[My sister]", "my sister"),
    ],
)
def test_a_short_name_or_a_description_takes_the_one_name_that_it_has_had(memory, before, name, who):
    converse(memory, before, REPLY, f"{name} works at Acme.")
    assert workers(memory) == [who]


def test_a_pets_pronoun_means_the_pet(memory):
    memory.call(
        "load_ontology", "ada", "entity_types: [{label: Pet, identity: global}]\nrelation_types: [{label: eats}]"
    )
    converse(memory, said("My dog [Max|Pet] is old. [He|Person] eats [kibble|Topic].", ("eats", 1, 2)))
    assert [(row["head"], row["head_type"]) for row in memory.rows("facts", "ada")] == [("Max", "Pet")]


@pytest.mark.parametrize(
    ("before", "expected"),
    [("[Tom] and [Anna] came.", ["Anna"]), ("[Tom] came.", []), ("[Alex] and [Anna] came.", [])],
)
def test_the_verifier_rules_out_a_name_that_takes_the_other_pronoun(
    memory, real_verifier, monkeypatch, before, expected
):
    monkeypatch.setattr(memory.context.sidecar, "verify", real_verifier.verify)
    converse(memory, before, REPLY, SHE_WORKS, verify=True)
    assert workers(memory) == expected


def test_a_relation_of_a_pronoun_is_verified_like_any_other(memory):
    converse(memory, "I met [Anna]. [She] perchance works at Acme.", verify=True)
    assert workers(memory) == []


@pytest.mark.parametrize("pronoun", ["Ich", "Je", "J'", "Yo", "Io", "Eu", "Ik", "Jag", "Ja", "Я", "mia", "im"])
def test_the_first_person_is_the_user_in_other_languages(memory, pronoun):
    converse(memory, f"[{pronoun}|User] … at Acme.")
    assert workers(memory) == ["User"]


@pytest.mark.parametrize(("words", "expected"), [("Mia", ["Mia"]), ("Ella", ["Ella"]), ("Er", []), ("ella", [])])
def test_another_languages_third_person_is_nobody_unless_it_is_a_name(memory, words, expected):
    converse(memory, f"[{words}] … at Acme.")
    assert workers(memory) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_in_lowercase_is_the_same_entity_and_is_spelt_with_its_capitals(memory, order):
    turns = [said("i use [obsidian|Artifact]", at="2020-01-01"), said("I use [Obsidian|Artifact]", at="2021-01-01")]
    in_sessions(memory, *turns[::order])
    assert memory.picture().entities() == [("Artifact", "Obsidian")]
    assert memory.check("ada") == {}


@pytest.mark.parametrize(
    "marked",
    [
        "at the [shop|Location]",
        "at [the shop|Location]",
        "my old red [bike|Artifact]",
        "at [work|Location]",
        "[a nurse]",
    ],
)
def test_a_description_stays_in_its_session(memory, marked):
    in_sessions(memory, marked, marked)
    assert len(memory.picture().entities()) == 2


PIECES = [
    "my ",
    "My ",
    "wife",
    "sister",
    "'s ",
    ", ",
    " is ",
    "Anna",
    " Holm",
    "she",
    "he",
    " ",
    "\n",
    '"',
    "İ",
    "ß",
    "ex-",
]


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join), max_size=3), data=st.data()
)
def test_any_spans_in_any_text_leave_no_copy_once_the_first_turn_is_forgotten(memory, texts, data):
    memory.clear()
    turns = [about("I met [Zelda Quill].", id="first")]
    for number, text in enumerate(texts):
        offsets = st.integers(0, len(text))
        ranges = data.draw(st.lists(st.tuples(offsets, offsets, st.sampled_from(["Person", "Pet"])), max_size=4))
        spans = [
            {"label": label, "start": start, "end": end} for start, end, label in ranges if text[start:end].strip()
        ]
        turns.append({"id": number, "text": text, "entities": spans})
    memory.call("ingest", "ada", "s", [*turns, about(SHE_WORKS)])
    memory.call("forget", "ada", "s", {"turn_ids": ["first"]})
    assert "Zelda" not in str([node.properties for node in memory.picture().nodes()])
    assert memory.check("ada") == {}
