import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_client.readers import read_sessions
from hygm_procedures.api.blobs import find_blobs, language_of
from tests.support.blobs import BASE64, BLOBS
from tests.support.data import public

BEFORE, BETWEEN, AFTER = "I live in Lisbon, and my rent is $900.", "I paid €40.", "25:50 is my best time."


@pytest.mark.parametrize("gap", [" ", "\n"])
@pytest.mark.parametrize("kind", BLOBS)
def test_a_blob_is_blanked_and_the_sentences_around_it_keep_their_places(kind, gap):
    text = gap.join([BEFORE, BLOBS[kind], BETWEEN, BLOBS[kind], AFTER])
    language = language_of(text)
    for sentence in (BEFORE, BETWEEN, AFTER):
        assert language.index(sentence) == text.index(sentence)
    assert len("".join(language.split())) < len(text) / 100


@pytest.mark.parametrize(
    ("before", "after"), [("I live in Lisbon:", "."), ("我住在北京", "我在银行工作。"), ("ฉันอยู่กรุงเทพ", "ขอบคุณ")]
)
def test_words_that_touch_a_blob_are_kept(before, after):
    assert find_blobs(before + BASE64 + after) == [(len(before), len(before) + len(BASE64))]


@pytest.mark.parametrize(
    "text",
    [
        "我住在北京，在一家银行工作了3年。" * 200,
        "私は東京に住んでいて、ソニーで働いています" * 200,
        "ฉันอาศัยอยู่ที่กรุงเทพมหานครและทำงานที่ธนาคาร" * 200,
        "ខ្ញុំរស់នៅភ្នំពេញ" * 200,
        "मैं दिल्ली में रहता हूँ। " * 100,
        "Tôi sống ở Hà Nội và làm việc ở Huế. " * 50,
        "I LIVE IN LISBON AND I AM SHOUTING. " * 50,
        f"I booked it at https://example.org/rooms?token={BASE64[:900]}&lang=en, with Priya.",
        f"See [the room](https://example.org/{BASE64[:400]}).",
        f"请看https://example.org/{BASE64[:400]}谢谢",
        "My links:\n" + "\n".join(f"https://example.org/a/{number}" for number in range(60)),
        "Write to " + ", ".join(f"ada.{number}@example.org" for number in range(60)),
        "Write to " + ";".join(f"ada{number}@example.org" for number in range(60)),
        "I grow " + ",".join(["apples", "pears", "plums"] * 30) + ".",
        "Ich kenne das Rinderkennzeichnungsfleischetikettierungsüberwachungsaufgabenübertragungsgesetz gut. " * 9,
        "My orders are " + ", ".join(f"112-4471903-55210{number:02}" for number in range(20)) + " and all are late.",
        f"The checksum of my backup is {BLOBS['hex'][:128]}, and its id is {BLOBS['ids'][:36]}. " * 9,
        "\n".join(f"{number}. Lisbon" for number in range(200)),
        "\n".join(f"| Coffee | 2024-03-{day:02} | $4.50 |" for day in range(1, 31)),
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_language_is_no_blob(text):
    assert find_blobs(text) == []


@pytest.mark.parametrize("name", ["longmemeval/haystacks/53_e47becba.json", "chat_exports/claude/conversations.json"])
def test_real_chats_are_read_whole(name):
    texts = [turn.text for session in read_sessions(public(name)) for turn in session.turns.values()]
    assert texts
    assert [text for text in texts if find_blobs(text)] == []


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["I like", "tea", " ", "\n", ".", "北京", "12", BASE64[:70], BASE64[:300]])).map("".join)
)
def test_blanking_only_ever_turns_characters_into_spaces(text):
    assert all(kept in (original, " ") for original, kept in zip(text, language_of(text), strict=True))
