"""Dates, and the weeks, months and years that people name."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from functools import cache

from dateparser.date import DateDataParser
from dateutil.relativedelta import relativedelta

from hygm_procedures.api.values import Days
from hygm_sidecar.values.amounts import number

AHEAD, BEHIND = timedelta(days=60), timedelta(days=120)
"""A date with no year is in the turn's year, unless it is this close in the next or the last."""

_LEAP_YEAR = 2000
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_STEPS = {"last": -1, "past": -1, "this past": -1, "this": 0, "next": 1, "coming": 1, "this coming": 1}
_STEPPED = re.compile(rf"({'|'.join(_STEPS)}) (\w+)")
_NEAR = {
    "day before yesterday": -2,
    **dict.fromkeys(("yesterday", "last night"), -1),
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening", "earlier today"), 0),
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_COUNTED = re.compile(r"(.+) (day|week|month|year)s? (ago|from now)")
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b")
_NUMERIC = re.compile(r"\d{1,4}([/.-])\d\d?\1\d{1,4}|\d\d?/\d\d?")


def read(text: str, today: date) -> Days | None:
    if (near := re.sub(r"(?<=yesterday| tomorrow) \w+$", "", f" {text}").strip()) in _NEAR:
        return Days(value=today + timedelta(days=_NEAR[near]))
    if stepped := _STEPPED.fullmatch(text):
        return _stepped(_STEPS[stepped[1]], stepped[2], today)
    if counted := _COUNTED.fullmatch(text):
        count = number(counted[1]) * (-1 if counted[3] == "ago" else 1)
        return Days(value=today + relativedelta(**{f"{counted[2]}s": count}))
    if re.fullmatch(r"[12]\d{3}", text):
        return _period(date(int(text), 1, 1), relativedelta(years=1))
    return _named(text, today)


def _stepped(step: int, unit: str, today: date) -> Days | None:
    """Weeks start on Monday. "This Friday" can be past or to come, and "next Friday" is either of two."""
    monday = today - timedelta(days=today.weekday())
    match unit:
        case "week":
            return _period(monday + timedelta(weeks=step), relativedelta(weeks=1))
        case "weekend":
            return _period(monday + timedelta(weeks=step, days=5), relativedelta(days=2))
        case "month":
            return _period(today + relativedelta(months=step, day=1), relativedelta(months=1))
        case "year":
            return _period(date(today.year + step, 1, 1), relativedelta(years=1))
    if unit in _WEEKDAYS:
        day = monday + timedelta(days=_WEEKDAYS.index(unit))
        if step < 0:
            return Days(value=day - timedelta(weeks=day >= today))
        return Days(value=day + timedelta(weeks=step)) if (day > today) != bool(step) else None
    if step and _MONTH.fullmatch(unit) and (named := _parse(unit)):
        years = step * (step * (named.month - today.month) <= 0)
        return _period(date(today.year + years, named.month, 1), relativedelta(months=1))
    return None


def _named(text: str, today: date) -> Days | None:
    """dateparser makes something of nearly anything, so every number of the text must be found in its reading."""
    numbers = re.findall(r"\d+", text)
    if numeric := _NUMERIC.fullmatch(text):
        orders: tuple[str, ...] = ("YMD",) if len(numbers[0]) == 4 else ("DMY", "MDY")
    elif _MONTH.search(text):
        orders = ("MDY",)
    else:
        return None
    has_year = len(numbers) == 3 or any(len(each) == 4 for each in numbers)
    found = {day for order in orders if (day := _parse(text, order)) and _accounts(day, numbers, has_year)}
    if len(found) != 1:
        return None
    (day,) = found
    if not numeric and len(numbers) == has_year:
        if not re.fullmatch(r"[a-z]+\.?(?:,| of)?(?: \d{4})?", text):
            return None
        return _period(day.replace(day=1) if has_year else _nearby(day.month, 1, today), relativedelta(months=1))
    return Days(value=day if has_year else _nearby(day.month, day.day, today))


def _accounts(day: date, numbers: list[str], has_year: bool) -> bool:
    parts = {day.day, day.month, *((day.year, day.year % 100) if has_year else ())}
    return all(int(each) in parts for each in numbers) and (has_year or day.year == _LEAP_YEAR)


def _nearby(month: int, day: int, today: date) -> date:
    for year in (today.year - 1, today.year + 1):
        if day <= calendar.monthrange(year, month)[1] and -BEHIND <= date(year, month, day) - today <= AHEAD:
            return date(year, month, day)
    return date(today.year, month, day)


def _period(first: date, length: relativedelta) -> Days:
    return Days(value=first, end=first + length - timedelta(days=1))


def _parse(text: str, order: str = "MDY") -> date | None:
    found: datetime | None = _parser(order).get_date_data(text).date_obj
    return found.date() if found else None


@cache
def _parser(order: str) -> DateDataParser:
    """dateparser keeps every set of settings that it has seen, so the turn's day is never one."""
    base = datetime.combine(date(_LEAP_YEAR, 1, 1), time())
    return DateDataParser(["en"], settings={"DATE_ORDER": order, "PARSERS": ["absolute-time"], "RELATIVE_BASE": base})
