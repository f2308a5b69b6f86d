"""What recall makes of speakers, replies, repeats and times. The scripted sidecar adds no meaning to most of these."""

from datetime import date

import pytest

from hygm_procedures.core.errors import InvalidArgumentError
from tests.support.turns import lives, said, stating

ASKED = said("Lovely. What is your goldfish called?", role="assistant", id="q")
ANSWERED = said("Bubbles.", id="a")
WITH_QUESTION = 'Bubbles. (in reply to "What is your goldfish called?")'


def tell(host, *turns):
    """Ingest each turn as a session of its own, a month after the last unless it has a time."""
    for month, turn in enumerate(turns, 1):
        host.call("ingest", "ada", month, [said(turn, at=f"2024-{month:02}-01") if isinstance(turn, str) else turn])


def found(host, text, **options):
    return [row["text"] for row in host.rows("recall", "ada", text, options)]


def test_a_bare_reply_is_found_by_its_question_and_comes_with_it(host):
    host.call("ingest", "ada", "s", [ASKED, ANSWERED, said("The kettle is broken", id="k")])
    assert WITH_QUESTION in found(host, "goldfish")
    assert found(host, "goldfish", roles="user") == found(host, "Bubbles") == [WITH_QUESTION]


def test_a_reply_takes_the_place_of_a_turn_that_is_only_its_question(host):
    host.call("ingest", "ada", "s", [said("What is your goldfish called?", role="assistant"), ANSWERED])
    assert found(host, "goldfish") == [WITH_QUESTION]


def test_a_question_in_another_session_or_by_the_same_speaker_is_no_context(host):
    host.call("ingest", "ada", "one", [ASKED])
    host.call("ingest", "ada", "two", [ANSWERED, said("Is it time for tea?"), said("Scones!")])
    assert (found(host, "Bubbles"), found(host, "scones")) == (["Bubbles."], ["Scones!"])


def test_a_forgotten_or_replaced_question_is_no_context(host):
    host.call("ingest", "ada", "s", [said("Who is your dentist?", role="assistant"), ASKED, ANSWERED])
    assert found(host, "Bubbles") == [WITH_QUESTION]
    host.call("ingest", "ada", "s", [said("And your hamster?", role="assistant", id="q")])
    assert (found(host, "goldfish"), found(host, "Bubbles")) == ([], ['Bubbles. (in reply to "And your hamster?")'])
    host.call("forget", "ada", "s", {"turn_ids": ["q"]})
    assert (found(host, "hamster"), found(host, "Bubbles")) == ([], ["Bubbles."])


def test_a_question_that_was_rolled_back_is_no_context(host):
    def work(ingest, recall):
        ingest("ada", "s", [ASKED])
        assert [row.text for row in recall("ada", "Bubbles")] == [WITH_QUESTION]
        raise InterruptedError

    host.call("ingest", "ada", "s", [said("Hello.", role="assistant", id="q"), ANSWERED])
    with pytest.raises(InterruptedError):
        host.in_one_transaction(work, "ingest", "recall")
    assert (found(host, "goldfish"), found(host, "Bubbles")) == ([], ["Bubbles."])


def test_excluded_turns_and_sessions_are_neither_rows_nor_context(host):
    host.call("ingest", "ada", "s", [ASKED, ANSWERED])
    host.call("ingest", "ada", 7, [said("Bubbles is ill", id="a")])
    assert found(host, "Bubbles", exclude_turns="a") == []
    assert found(host, "Bubbles", exclude_turns=[{"session_id": "s", "turn_id": "a"}]) == ["Bubbles is ill"]
    assert found(host, "Bubbles", exclude_turns=["q"], exclude_sessions=7) == ["Bubbles."]
    assert len(found(host, "Bubbles", exclude_sessions=["7"])) == 2
    with pytest.raises(InvalidArgumentError, match="exclude_turns"):
        found(host, "Bubbles", exclude_turns=[{"turn_id": "a"}])


def test_the_speaker_is_searched_returned_and_a_filter(host):
    shifts = {"Will Okafor": "I take the early shift.", "Mina": "I take the late shift."}
    host.call("ingest", "ada", "s", [said(text, role="participant", speaker=name) for name, text in shifts.items()])
    for question, speaker in [("Which shift does Will take?", "Will Okafor"), ("what will mina take", "Mina")]:
        assert host.rows("recall", "ada", question)[0]["speaker"] == speaker
    assert found(host, "Okafor") == found(host, "shift", speakers="will  okafor") == [shifts["Will Okafor"]]
    assert found(host, "shift", speakers=["Nobody"]) == []


def test_the_users_words_come_first_unless_the_question_is_about_the_assistants(host):
    tell(host, "I stayed at a hotel by the river.", said("Try the Grand Hotel, a fine hotel.", role="assistant"))
    assert [row["role"] for row in host.rows("recall", "ada", "Which hotel?")] == ["user", "assistant"]
    assert [row["role"] for row in host.rows("recall", "ada", "Which hotel did you suggest?")] == ["assistant", "user"]


def test_the_assistants_words_lift_their_session_less_than_another_persons(host):
    for month, role, own in [(1, "participant", "My kayak leaks badly."), (2, "assistant", "I hired a red kayak.")]:
        turns = [said("Kayaks tip over easily.", role=role), said("Soup is ready."), said(own)]
        host.call("ingest", "ada", month, [turn | {"at": f"2024-{month:02}-01"} for turn in turns])
    assert found(host, "kayak", roles="user") == ["My kayak leaks badly.", "I hired a red kayak."]


def test_how_long_ago_is_not_searched_for_as_words_unless_nothing_else_is_asked(host):
    tell(host, "I ran a triathlon.", "Two weeks ago the boiler broke.", "Yesterday is my favourite song.")
    options = {"now": "2025-06-12T10:00:00Z", "signals": ["words"]}
    assert found(host, "How was the triathlon two weeks ago?", **options) == ["I ran a triathlon."]
    assert found(host, "two weeks ago", **options) == ["Two weeks ago the boiler broke."]
    assert found(host, "Who sang Yesterday?", **options) == ["Yesterday is my favourite song."]


def test_a_fact_is_shown_in_its_latest_words_and_the_earlier_ones_follow(host):
    ten, ninety = (f"[I|User] love [chess|Topic] and have won {count} games." for count in (10, 90))
    tell(host, stating(ninety, "likes", "2024-05-01"), stating(ten, "likes", "2024-01-01"))
    assert found(host, "How many games of chess?") == [
        'User likes chess: "I love chess and have won 90 games."',
        "I love chess and have won 10 games.",
    ]
    assert "10 games" in found(host, "How many games of chess?", as_of="2024-02-01")[0]


def test_a_later_restatement_comes_first_unless_the_question_tells_them_apart(host):
    tell(host, "My rent is 700 a month.", "Sadly my rent is 850 a month now.")
    assert "850" in found(host, "What is my rent?")[0]
    assert "700" in found(host, "Is my rent 700?")[0]
    assert "700" in found(host, "What was my rent in January?", now="2024-06-01")[0]


def test_near_duplicates_give_one_row_which_is_the_fullest(host):
    tell(host, "I row on the lake at dawn.", "Yes, I row on the lake at dawn!", "i row on the lake at dawn")
    assert found(host, "lake") == ["Yes, I row on the lake at dawn!"]
    assert len(found(host, "How often did I row this year?", now="2024-06-01")) == 3


def test_a_time_in_the_question_is_a_preference_and_no_filter(host):
    tell(host, "I baked bread.", "I baked scones.", "The kettle broke.")
    assert found(host, "What did I bake in January?", now="2024-03-02") == ["I baked bread.", "I baked scones."]
    assert len(found(host, "I was ill yesterday. What have I baked?", now="2024-03-02")) == 2
    assert len(found(host, "I was born in 1990. What have I baked?", now="2024-03-02")) == 2


def test_a_fact_is_found_by_when_it_happened_as_well_as_when_it_was_said(host):
    tell(
        host,
        stating("[I|User] visited [Oslo|Location] last month.", "visited", "2024-04-10"),
        stating("[I|User] visited [Rome|Location].", "visited", "2024-05-10"),
    )
    assert "Oslo" in found(host, "Where did I visit in March?", now="2024-06-01")[0]
    assert "Rome" in found(host, "Where did I visit?", now="2024-06-01")[0]


@pytest.mark.parametrize("day", ["2024-03-05", "2024/3/5", date(2024, 3, 5)])
def test_the_same_bare_date_for_since_and_until_is_that_day(host, day):
    times = {"eve": "2024-03-04T23:59Z", "day": "2024-03-05T18:00Z", "morrow": "2024-03-06T00:00Z"}
    tell(host, *(said(f"kettle {name}", at=at) for name, at in times.items()))
    assert found(host, "kettle", since=day, until=day) == ["kettle day"]
    assert found(host, "kettle", until=day) == ["kettle eve"]
    assert found(host, "kettle", since="2024-03-05T00:00Z", until="2024-03-05T00:00Z") == []


def test_a_fact_in_a_long_turn_has_the_stance_that_the_whole_turn_gives_it(host):
    towns = " ".join(
        f"[I|User] visited [Town{number}|Location] and had a long and pleasant stay." for number in range(40)
    )
    relations = [("uses", 0, 1), *(("visited", 2 * n, 2 * n + 1) for n in range(1, 41)), ("uses", 82, 83)]
    tell(
        host, said(f"[I|User] use [Vim|Artifact] for poems. {towns} [I|User] no longer use [Vim|Artifact].", *relations)
    )
    facts = [row["text"] for row in host.rows("recall", "ada", "Vim poems") if row["kind"] == "fact"]
    assert facts == ['It is not so that User uses Vim: "I no longer use Vim."']
    assert found(host, "Town7")[0].startswith("User visited Town7:")


def test_tags_filter_before_the_limit_and_follow_a_retagging(host):
    host.call("ingest", "ada", "home", [said(f"kettle kettle {number}") for number in range(60)], {"tags": "home"})
    office = [said("The office has a kettle and a fridge", id=1)]
    host.call("ingest", "ada", "work", office, {"tags": ["work", "atlas"]})
    assert found(host, "kettle", tags=["atlas", "none"], limit=1) == [office[0]["text"]]
    host.call("ingest", "ada", "work", office, {"tags": ["work"]})
    assert (found(host, "kettle", tags="atlas"), len(found(host, "kettle", tags="work"))) == ([], 1)


def test_a_retracted_fact_is_no_row_its_passage_is_marked_and_what_it_ended_holds_again(host):
    tell(host, lives("Porto", "2022-01-01"), lives("Graz", "2024-01-01"))
    before = host.rows("recall", "ada", "Where do I live?")
    assert before[0]["fact_id"] == host.call("facts", "ada")["fact_id"]
    host.call("retract", "ada", before[0]["fact_id"])
    rows = host.rows("recall", "ada", "Do I live in Graz?")
    assert [(row["text"], row["superseded"], row["retracted_at"] is not None) for row in rows] == [
        ('User lives in Porto: "I live in Porto"', False, False),
        ("I live in Graz", True, True),
    ]
    host.call("restore", "ada", before[0]["fact_id"])
    assert [row["text"] for row in host.rows("recall", "ada", "Where do I live?")] == [row["text"] for row in before]
