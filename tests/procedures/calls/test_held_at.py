"""When a fact held, as against when it was said."""

from datetime import date

import pytest

from tests.support.chat import Chat


@pytest.fixture
def chat(host):
    yield Chat(host)
    assert host.check("ada") == {}


def days(row):
    return tuple(row[name] and row[name].date().isoformat() for name in ("valid_from", "valid_to"))


def test_a_fact_has_the_dates_of_its_own_clause(chat):
    expected = {
        "[I|User] visited [Bergen|Location] in 2019. >visited": ("2019-01-01", "2019-12-31"),
        "Yesterday, [I|User] visited [Oslo|Location]. >visited": ("2024-02-09", "2024-02-09"),
        "[I|User] visited [Rome|Location] in October. >visited": ("2023-10-01", "2023-10-31"),
        "[I|User] visited [Cork|Location], and I was born in 1990. >visited": (None, None),
        "[I|User] have worked at [Acme|Organization] since 2020. >works_for": ("2020-01-01", None),
        "[I|User] have known [Ines|Person] for three years. >knows": ("2021-06-10", None),
        "[I|User] lived in [Porto|Location] from 2009 to 2013. >lives_in": ("2009-01-01", "2013-12-31"),
        "[I|User] use [Office 2019|Artifact] today. >uses": (None, None),
        "[I|User] will visit [Lima|Location] in March. >visited": ("2025-03-01", "2025-03-31"),
        "[I|User] bought a [Kobo|Artifact] on Monday. >bought": ("2024-10-07", "2024-10-07"),
    }
    chat.say(*expected)
    assert [days(row) for row in chat.rows(stance="any", history=True)] == list(expected.values())


def test_each_of_two_tails_has_its_own_date(chat):
    chat.say("[I|User] visited [Rome|Location] in 2019 and [Paris|Location] in 2021. >visited >visited")
    assert [(row["tail"], row["valid_from"].year) for row in chat.rows()] == [("Rome", 2019), ("Paris", 2021)]


def test_a_past_state_is_asserted_and_over_and_ends_nothing(chat):
    chat.say("[I|User] live in [Graz|Location]. >lives_in", "As a child [I|User] lived in [Porto|Location]. >lives_in")
    chat.say("[I|User] lived in [Graz|Location] as a student, too. >lives_in")
    assert chat.tails() == ["Graz"]
    porto = chat.rows(history=True)[1]
    assert (porto["tail"], porto["stance"], porto["superseded_at"]) == ("Porto", "asserted", porto["valid_at"])
    assert chat.tails(as_of="2024-02-20") == ["Graz"]


def test_a_state_with_an_end_ends_what_was_said_of_it_before(chat):
    chat.say("[I|User] work at [Acme|Organization]. >works_for")
    chat.say("[I|User] worked at [Acme|Organization] until last week. >works_for")
    assert chat.tails() == []
    assert [days(row) for row in chat.rows(history=True)] == [(None, "2024-02-04")] * 2


def test_held_at_goes_by_when_things_held_and_as_of_by_when_they_were_told(chat):
    chat.say(
        "[I|User] live in [Graz|Location]. >lives_in",
        "[I|User] moved to [Oslo|Location] two weeks ago. >lives_in",
        "[I|User] lived in [Cork|Location] from 2009 to 2013. >lives_in",
        "As a child [I|User] lived in [Porto|Location]. >lives_in",
        "[I|User] visited [Bergen|Location] in 2019. >visited",
    )
    assert chat.tails(held_at="2005-01-01") == []
    assert chat.tails(held_at="2013-06-01") == ["Cork"]
    assert chat.tails(held_at="2024-01-15") == ["Graz", "Bergen"]
    assert chat.tails(held_at="2024-02-01") == ["Oslo", "Bergen"]
    assert chat.tails(as_of="2024-02-01") == chat.tails(as_of="2024-02-01", held_at="2024-02-01") == ["Graz"]


def test_a_move_long_ago_takes_its_place_in_history(chat):
    chat.say(
        "[I|User] live in [Graz|Location]. >lives_in",
        "[I|User] moved to [Oslo|Location] in 2015. >lives_in",
        "[I|User] moved to [Cork|Location] in 2009. >lives_in",
    )
    assert chat.tails() == ["Graz"]
    assert [chat.tails(held_at=f"{year}-06-01") for year in (2010, 2016)] == [["Cork"], ["Oslo"]]
    assert all(row["superseded_at"] >= row["valid_at"] for row in chat.rows(history=True)[1:])


def test_a_relation_with_its_own_stance_is_spared_the_rules(chat):
    text = "Translate this: I lived in Cork in 2009."
    spans = [{"label": "User", "start": 16, "end": 17}, {"label": "Location", "start": 27, "end": 31}]
    relation = {"label": "lives_in", "head": 0, "tail": 1, "stance": "asserted"}
    chat.host.call("ingest", "ada", "s", [{"text": text, "entities": spans, "relations": [relation]}])
    assert [(row["tail"], days(row)) for row in chat.rows()] == [("Cork", (None, None))]


def test_a_day_is_that_of_the_turns_own_zone(chat):
    turn = {"text": "I visited Graz yesterday", "at": "2024-03-02T00:30:00+09:00"}
    chat.host.call("ingest", "ada", "s", [turn])
    (row,) = chat.rows()
    assert (row["valid_from"].isoformat(), row["valid_to"].date()) == ("2024-03-01T00:00:00+09:00", date(2024, 3, 1))


def test_recall_says_that_a_past_state_is_past(chat):
    chat.say("[I|User] live in [Graz|Location]. >lives_in", "As a child [I|User] lived in [Porto|Location]. >lives_in")
    facts = [row for row in chat.host.rows("recall", "ada", "Where do I live?") if row["kind"] == "fact"]
    assert [(row["text"].partition(":")[0], row["superseded"]) for row in facts] == [
        ("User lives in Graz", False),
        ("It was once so that User lives in Porto", True),
    ]
