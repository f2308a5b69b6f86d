"""Parses dates, and the weeks, months and years that people name."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from functools import cache

from dateparser.date import DateDataParser
from dateutil.relativedelta import relativedelta

from hygm_procedures.api.values import Days
from hygm_sidecar.values.amounts import parse_number

# A date with no year is in the turn's year, unless it falls this soon in the next year or this recently in the last.
_MAX_AHEAD = timedelta(days=60)
_MAX_BEHIND = timedelta(days=120)

# dateparser gives this year to a date that has none. It is a leap year, so that "Feb 29" is valid.
_PLACEHOLDER_YEAR = 2000
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_TODAY = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "earlier today": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
# The last word of "yesterday evening" or "tomorrow morning".
_PART_OF_DAY = re.compile(r"(?<=yesterday| tomorrow) \w+$")
_STEPS = {"last": -1, "past": -1, "this past": -1, "this": 0, "next": 1, "coming": 1, "this coming": 1}
_LAST_THIS_OR_NEXT = re.compile(rf"(?P<step>{'|'.join(_STEPS)}) (?P<period>\w+)")
_AGO_OR_FROM_NOW = re.compile(r"(?P<count>.+) (?P<unit>day|week|month|year)s? (?P<direction>ago|from now)")
_YEAR = re.compile(r"[12]\d{3}")
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b")
# "March", "May 2021" or "Sept. of 2021".
_MONTH_WITHOUT_DAY = re.compile(r"[a-z]+\.?(?:,| of)?(?: \d{4})?")
# "2023-01-02", "13/02/2024" or "2/15".
_NUMERIC_DATE = re.compile(r"\d{1,4}([/.-])\d\d?\1\d{1,4}|\d\d?/\d\d?")


def parse_date(text: str, today: date) -> Days | None:
    """Parse a day or a period of days. Relative ones, such as "last week", count from `today`."""
    day_name = _PART_OF_DAY.sub("", f" {text}").strip()
    if day_name in _DAYS_FROM_TODAY:
        return Days(value=today + timedelta(days=_DAYS_FROM_TODAY[day_name]))
    if match := _LAST_THIS_OR_NEXT.fullmatch(text):
        return _relative_period(_STEPS[match["step"]], match["period"], today)
    if match := _AGO_OR_FROM_NOW.fullmatch(text):
        count = parse_number(match["count"])
        if match["direction"] == "ago":
            count = -count
        return Days(value=today + relativedelta(**{f"{match['unit']}s": count}))
    if _YEAR.fullmatch(text):
        return _period(date(int(text), 1, 1), relativedelta(years=1))
    return _calendar_date(text, today)


def _relative_period(step: int, period: str, today: date) -> Days | None:
    """Return the last, this or the next period, for a `step` of -1, 0 or 1. Weeks start on Monday."""
    monday = today - timedelta(days=today.weekday())
    match period:
        case "week":
            return _period(monday + timedelta(weeks=step), relativedelta(weeks=1))
        case "weekend":
            return _period(monday + timedelta(weeks=step, days=5), relativedelta(days=2))
        case "month":
            return _period(today + relativedelta(months=step, day=1), relativedelta(months=1))
        case "year":
            return _period(date(today.year + step, 1, 1), relativedelta(years=1))
    if period in _WEEKDAYS:
        return _relative_weekday(step, monday + timedelta(days=_WEEKDAYS.index(period)), today)
    if step != 0 and _MONTH.fullmatch(period):
        return _relative_month(step, period, today)
    return None


def _relative_weekday(step: int, day_this_week: date, today: date) -> Days | None:
    """Return the day that "last Friday", "this Friday" or "next Friday" means, or None if it could mean two.

    Once Friday has come, "this Friday" can be past or future. Until then, "next Friday" can be in either week.
    """
    if step < 0:
        if day_this_week < today:
            return Days(value=day_this_week)
        return Days(value=day_this_week - timedelta(weeks=1))
    is_still_to_come = day_this_week > today
    if step == 0 and is_still_to_come:
        return Days(value=day_this_week)
    if step > 0 and not is_still_to_come:
        return Days(value=day_this_week + timedelta(weeks=1))
    return None


def _relative_month(step: int, month_name: str, today: date) -> Days | None:
    """Return the month that "last March" or "next March" means, which is never the current month."""
    parsed = _run_dateparser(month_name)
    if parsed is None:
        return None
    year = today.year
    if step < 0 and parsed.month >= today.month:
        year -= 1
    elif step > 0 and parsed.month <= today.month:
        year += 1
    return _period(date(year, parsed.month, 1), relativedelta(months=1))


def _calendar_date(text: str, today: date) -> Days | None:
    """Parse a date such as "3 March" or "2023-01-02", or a whole month such as "May 2021"."""
    numbers = re.findall(r"\d+", text)
    has_year = len(numbers) == 3 or any(len(number) == 4 for number in numbers)
    day = _only_reading(text, numbers, has_year)
    if day is None:
        return None

    has_day_of_month = len(numbers) > (1 if has_year else 0)
    if has_day_of_month:
        return Days(value=day if has_year else _with_likely_year(day.month, day.day, today))
    if not _MONTH_WITHOUT_DAY.fullmatch(text):
        return None
    first_day = day.replace(day=1) if has_year else _with_likely_year(day.month, 1, today)
    return _period(first_day, relativedelta(months=1))


def _only_reading(text: str, numbers: list[str], has_year: bool) -> date | None:
    """Return the one date that the text can mean. Return None if there is none, or two as for "01/02/2024"."""
    if _NUMERIC_DATE.fullmatch(text):
        orders = ["YMD"] if len(numbers[0]) == 4 else ["DMY", "MDY"]
    elif _MONTH.search(text):
        orders = ["MDY"]
    else:
        return None
    readings = set()
    for order in orders:
        day = _run_dateparser(text, order)
        # dateparser finds a date in nearly any text, so its answer must be checked.
        if day and _explains_numbers(day, numbers, has_year):
            readings.add(day)
    return readings.pop() if len(readings) == 1 else None


def _explains_numbers(day: date, numbers: list[str], has_year: bool) -> bool:
    """Return whether every number of the text is a part of the date, and no day or month was taken for a year."""
    parts = {day.day, day.month}
    if has_year:
        parts |= {day.year, day.year % 100}
    elif day.year != _PLACEHOLDER_YEAR:
        return False
    return all(int(number) in parts for number in numbers)


def _with_likely_year(month: int, day: int, today: date) -> date:
    """Return the date in last year or next year if that is close to today, and otherwise in this year."""
    for year in (today.year - 1, today.year + 1):
        _, days_in_month = calendar.monthrange(year, month)
        if day <= days_in_month and -_MAX_BEHIND <= date(year, month, day) - today <= _MAX_AHEAD:
            return date(year, month, day)
    return date(today.year, month, day)


def _period(first_day: date, length: relativedelta) -> Days:
    """Return the period of this length, from its first day to its last."""
    return Days(value=first_day, end=first_day + length - timedelta(days=1))


def _run_dateparser(text: str, order: str = "MDY") -> date | None:
    parsed: datetime | None = _parser(order).get_date_data(text).date_obj
    return parsed.date() if parsed else None


@cache
def _parser(order: str) -> DateDataParser:
    """Return a parser for this order of day, month and year.

    Its base date is fixed, and not the turn's day, because dateparser keeps every set of settings that it has seen.
    """
    base = datetime.combine(date(_PLACEHOLDER_YEAR, 1, 1), time())
    return DateDataParser(["en"], settings={"DATE_ORDER": order, "PARSERS": ["absolute-time"], "RELATIVE_BASE": base})
