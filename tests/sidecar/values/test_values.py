from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.values import VALUE_TYPES, Wording, as_properties
from hygm_procedures.core.settings import Settings
from hygm_sidecar.values import read

FRIDAY = date(2024, 3, 1)


def day(month, number, year=2024):
    return date(year, month, number)


READ = {
    "Date": {
        "yesterday": [day(2, 29)],
        "Yesterday evening": [day(2, 29)],
        "the day after tomorrow": [day(3, 3)],
        "about two weeks ago": [day(2, 16)],
        "a month ago": [day(2, 1)],
        "last Friday": [day(2, 23)],
        "last Tuesday": [day(2, 27)],
        "this Sunday": [day(3, 3)],
        "next Monday": [day(3, 4)],
        "last weekend": [day(2, 24), day(2, 25)],
        "last month": [day(2, 1), day(2, 29)],
        "last March": [day(3, 1, 2023), day(3, 31, 2023)],
        "in March": [day(3, 1), day(3, 31)],
        "May 2021": [day(5, 1, 2021), day(5, 31, 2021)],
        "2019": [day(1, 1, 2019), day(12, 31, 2019)],
        "on the 3rd of March": [day(3, 3)],
        "Feb 29": [day(2, 29)],
        "December 20th": [day(12, 20, 2023)],
        "Monday, 4 March 2019": [day(3, 4, 2019)],
        "2023-01-02": [day(1, 2, 2023)],
        "13/02/2024": [day(2, 13)],
        "2/15": [day(2, 15)],
    },
    "TimeWindow": {
        "6:30 PM": [time(18, 30)],
        "noon": [time(12)],
        "2–4 p.m.": [time(14), time(16)],
        "from 9 to 5pm": [time(9), time(17)],
        "9:30-17:00": [time(9, 30), time(17)],
        "7 in the morning": [time(7)],
    },
    "Duration": {
        "1:52:07": [6727, "seconds"],
        "25 minutes and 50 seconds": [1550, "seconds"],
        "an hour and a half": [5400, "seconds"],
        "half an hour": [1800, "seconds"],
        "1h 30m": [5400, "seconds"],
        "three weeks": [21 * 86_400, "seconds"],
        "45 minutes each way": [2700, "seconds"],
        "10-day": [10 * 86_400, "seconds"],
    },
    "Money": {
        "$1,200.50": [1200.5, "USD"],
        "1.234,50 €": [1234.5, "EUR"],
        "12,50 EUR": [12.5, "EUR"],
        "twenty-five pounds": [25, "GBP"],
        "C$5": [5, "CAD"],
        "$1.5k": [1500, "USD"],
        "2 million dollars": [2_000_000, "USD"],
        "$15 per month": [15, "USD"],
    },
    "Quantity": {
        "three": [3],
        "a dozen eggs": [12, "eggs"],
        "2.5kg": [2.5, "kg"],
        "1/2 cup": [0.5, "cup"],
        "20%": [20, "%"],
    },
}
AMBIGUOUS = {
    "Date": [
        "31 April",
        "01/02/2024",
        "Friday",
        "next Sunday",
        "a few days ago",
        "mid-March",
        "March 3-5",
        "30 Feb 2024",
        "15",
    ],
    "TimeWindow": ["9:30", "9 to 5", "evening", "25:00"],
    "Duration": ["24:10", "2-3 hours", "a few days", "a while", "-5 minutes"],
    "Money": ["$20-30", "€1.234", "a fortune", "50 cents"],
    "Quantity": ["3 or 4", "several", "a few", "5k", "7-10 people", "9" * 400],
}


@pytest.mark.parametrize(("label", "text"), [(label, text) for label in READ for text in READ[label]])
def test_a_value_is_read_against_the_day_of_its_turn(label, text):
    properties = as_properties(read(Wording(label=label, text=text, today=FRIDAY)))
    assert [value for value in properties.values() if value is not None] == READ[label][text]


@pytest.mark.parametrize(("label", "text"), [(label, text) for label in AMBIGUOUS for text in AMBIGUOUS[label]])
def test_what_is_ambiguous_gets_no_value(label, text):
    assert read(Wording(label=label, text=text, today=FRIDAY)) is None


PIECES = [
    "last",
    "week",
    "31",
    "0",
    "9999999999",
    "may",
    "ago",
    "years",
    "$",
    "k",
    "/",
    ":",
    ".",
    "pm",
    "half",
    "\ud800",
    " ",
    " ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(VALUE_TYPES), st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.dates())
def test_any_text_gives_a_value_of_its_own_type_or_none(label, text, today):
    value = read(Wording(label=label, text=text.encode(errors="replace").decode(), today=today))
    assert value is None or value.kind == label


def test_the_route_serves_any_spans(real_sidecar):
    spans = [Wording(label="Date", text=text, today=FRIDAY) for text in ("yesterday", "31 April")]
    found, missing = Sidecar(Settings(sidecar_url=real_sidecar)).values(spans)
    assert (found.value, missing) == (day(2, 29), None)
