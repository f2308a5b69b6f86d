from datetime import date

import pytest

from hygm_procedures.api.values import Wording
from hygm_procedures.recall import periods
from hygm_sidecar import values

THURSDAY = date(2025, 6, 12)


def days_of(text, today=THURSDAY):
    found = []
    for phrase in periods.find_phrases(text):
        parsed = (
            values.read(Wording(label="Date", text=phrase[0], today=today)) if periods.needs_parsing(phrase) else None
        )
        if period := periods.period_of(phrase, parsed, today):
            found.append(f"{period.first} {period.last}")
    return found


@pytest.mark.parametrize(
    ("phrase", "days"),
    [
        ("today", "2025-06-12 2025-06-12"),
        ("this morning", "2025-06-12 2025-06-12"),
        ("yesterday", "2025-06-11 2025-06-11"),
        ("this week", "2025-06-09 2025-06-12"),
        ("this month", "2025-06-01 2025-06-12"),
        ("last week", "2025-06-02 2025-06-08"),
        ("over the weekend", "2025-06-07 2025-06-08"),
        ("on Tuesday", "2025-06-10 2025-06-10"),
        ("on Tuesday night", "2025-06-10 2025-06-10"),
        ("friday", "2025-06-06 2025-06-06"),
        ("last Monday", "2025-06-09 2025-06-09"),
        ("on 2025-02-04", "2025-02-04 2025-02-04"),
        ("on the 3rd of March", "2025-03-03 2025-03-03"),
        ("on May 3, 2023", "2023-05-03 2023-05-03"),
        ("in March 2024", "2024-03-01 2024-03-31"),
        ("in November", "2024-11-01 2024-11-30"),
        ("in 2023", "2023-01-01 2023-12-31"),
        ("in the past 3 days", "2025-06-09 2025-06-12"),
        ("in the last two weeks", "2025-05-29 2025-06-12"),
        ("these past few days", "2025-06-08 2025-06-12"),
        ("in the past week", "2025-06-05 2025-06-12"),
        ("two weeks ago", "2025-05-26 2025-06-01"),
    ],
)
def test_a_phrase_names_its_days(phrase, days):
    assert days_of(f"What did I cook {phrase}?") == [days]


@pytest.mark.parametrize(
    "text",
    [
        "What is on next Tuesday?",
        "What do I do on Tuesdays?",
        "When do I get up on Saturday mornings?",
        "How was the last day of term?",
        "May I ask about 2031-01-01?",
        "What about 2025-13-45, or the past 9999 years?",
        "What did I do on frıday?",
    ],
)
def test_other_words_name_no_past_days(text):
    assert days_of(text) == []


def test_a_question_can_name_two_times():
    assert len(days_of("Did I run further on Monday than last month?")) == 2
