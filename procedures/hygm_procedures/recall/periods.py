"""Finds the past days that a question is about, as in "What did I do last weekend?".

The sidecar parses dates. Only the phrases that mean something else in a question than in a statement are read here.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

import numpy as np

from hygm_procedures.api.values import Days
from hygm_procedures.recall.block import Floats, TurnColumn, microseconds
from hygm_procedures.recall.index import Index

MOST_PHRASES = 4
NEAR = 0.25
"""A passage is near a period if its `nearness` is at least this."""

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = "|".join(_WEEKDAYS)
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_UNIT = "day|week|month|year"
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 31, "year": 366}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {"couple of": 2, "few": 4, "several": 5}
_COUNTS |= {"fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}
_LEEWAY_DAYS = {"day": 1, "week": 3, "month": 15, "year": 183}
"""How far a period reaches to either side, by the unit of an "ago". Nobody means "two weeks ago" to the day."""
_DAYS_TO_TELL = 2
"""People also tell of a day soon after it. Each time that this many days pass, a turn is half as likely to."""
_MICROSECONDS_A_DAY = 86_400e6

_PHRASE = re.compile(
    r"\b(?:(?:the day before )?yesterday|last night|(?:earlier )?today|tonight|this (?:morning|afternoon|evening)"
    # "the past 10 days", "last two weeks" or "the last month", but not "the last day of term".
    rf"|(?:the (?:past|last)|(?:past|last)(?= \w+ (?:{_UNIT})s)) (?:(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)}) )?"
    rf"(?P<length>{'|'.join(_DAYS_IN)})s?(?! of\b)"
    # "last week", but not "my last week" at a job.
    rf"|(?<!the )(?<!my )(?:last|this past) (?:weekend|week|month|year|{_WEEKDAY}|{_MONTH})"
    r"|this (?:week|month|year)"
    r"|(?P<weekend>(?:this|(?:at|on|over) the) weekend)"
    # "on Saturday", but not a habit, such as "on Saturday mornings".
    rf"|(?<!next )(?<!every )(?:(?:on|this) )?(?P<weekday>{_WEEKDAY})(?! (?:morning|afternoon|evening|night)s)"
    rf"|(?:a couple of|\w+) (?P<unit>{_UNIT})s? ago"
    # "2023-05-03", "3 May", "May 3rd, 2023", "May 2023", "in May" or "in 2023"
    rf"|(?P<calendar>\d{{4}}-\d\d-\d\d|(?:{_DAY} (?:of )?(?:{_MONTH})|(?:{_MONTH}) {_DAY})(?:,? \d{{4}})?"
    rf"|(?:{_MONTH}),? \d{{4}}|in (?:{_MONTH})(?!,? \d)|in (?:19|20)\d\d(?!-)))\b",
    re.IGNORECASE,
)
"""An English phrase that names a time in the past."""

Phrase = re.Match[str]


class Period(NamedTuple):
    """The days from `first` to `last`, both included."""

    first: date
    last: date


def find_phrases(text: str) -> list[Phrase]:
    """Return the last few phrases of the text that may name a time in the past."""
    return list(_PHRASE.finditer(text))[-MOST_PHRASES:]


def needs_parsing(phrase: Phrase) -> bool:
    """Tell whether the sidecar must parse the phrase before `period_of` can read it."""
    return not (phrase["length"] or phrase["weekday"] or phrase["weekend"])


def period_of(phrase: Phrase, parsed: Days | None, today: date) -> Period | None:
    """Return the days that a phrase means, or None if it means none that has begun."""
    # Near the ends of the calendar the days may not exist, and a few letters outside ASCII match those within it.
    with suppress(KeyError, OverflowError, ValueError):
        period = _parsed_period(phrase, parsed, today) if parsed else _recent_period(phrase, today)
        if period and date.min.year < period.first.year and period.first <= today:
            return Period(period.first, min(period.last, today))
    return None


def without_phrases(text: str) -> str:
    """Return the text without any words that name a time."""
    return _PHRASE.sub("", text)


def without_relative_phrases(text: str) -> str:
    """Return the text without words such as "this week", which meant other days in the turns that have them."""
    return _tidied(_PHRASE.sub(lambda phrase: phrase[0] if phrase["calendar"] else "", text))


def without_counted_phrases(text: str) -> str:
    """Return the text without words such as "two weeks ago". Unlike "Yesterday", those are never the name of a song."""
    return _tidied(_PHRASE.sub(lambda phrase: "" if phrase["unit"] or phrase["length"] else phrase[0], text))


def nearness(index: Index, period: Period, zone: tzinfo | None) -> Floats:
    """Return for each passage 1 if it was said in the period or is about a date in it, and less if soon after it."""
    start = microseconds(datetime.combine(period.first, time.min, zone))
    end = microseconds(datetime.combine(period.last, time.max, zone))
    said_at = index.turns[index.turn_of_passage, TurnColumn.AT]
    days_after = (said_at - end) / _MICROSECONDS_A_DAY
    soon_after = 0.5 ** (1 + days_after.clip(0, 100) / _DAYS_TO_TELL)
    result = np.select([said_at < start, said_at <= end], [0.0, 1.0], soon_after)

    passages, first_days, last_days = index.days()
    first, last = period.first.toordinal(), period.last.toordinal()
    shared_days = np.minimum(last_days, last) - np.maximum(first_days, first) + 1
    # A longer date counts by the share of it that is in the period, so "in 2023" says little about one day.
    np.maximum.at(result, passages, shared_days / (last_days - first_days + 1).clip(min=1))
    return result


def _tidied(text: str) -> str:
    """Return the text without the spaces that taking a phrase out has left over."""
    return re.sub(r" +(?=[ ,.?!])", "", text).strip()


def _recent_period(phrase: Phrase, today: date) -> Period | None:
    """Return the days of a phrase that reaches back from today, or that names the last weekday or weekend."""
    if phrase["length"]:
        count = (phrase["count"] or "1").lower()
        days = _DAYS_IN[phrase["length"].lower()] * (_COUNTS.get(count) or int(count))
        return Period(today - timedelta(days=days), today)
    if phrase["weekday"]:
        day = _latest(phrase["weekday"].lower(), today)
        return Period(day, day)
    if phrase["weekend"]:
        saturday = _latest("saturday", today)
        return Period(saturday, saturday + timedelta(days=1))
    return None


def _latest(weekday: str, today: date) -> date:
    return today - timedelta(days=(today.weekday() - _WEEKDAYS.index(weekday)) % len(_WEEKDAYS))


def _parsed_period(phrase: Phrase, days: Days, today: date) -> Period:
    """Return the days that the sidecar found. A date without a year that is still to come is taken as last year's."""
    first, last = days.value, days.end or days.value
    if first > today and phrase["calendar"] and not re.search(r"\d{4}", phrase[0]):
        a_year_earlier = first.replace(year=first.year - 1)
        first, last = a_year_earlier, a_year_earlier + (last - first)
    leeway = timedelta(days=_LEEWAY_DAYS.get((phrase["unit"] or "").lower(), 0))
    return Period(first - leeway, last + leeway)
