"""Finds the past days that a question is about, as in "What did I do last weekend?"."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from hygm_procedures.api.values import Days

_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
PHRASE = re.compile(
    r"\b(?:(?:the day before )?yesterday|last night|earlier today"
    # "last week", but not "the last week" of something else.
    rf"|(?<!the )(?<!my )(?:last|this past) (?:weekend|week|month|year|{_WEEKDAY}|{_MONTH})"
    # "two weeks ago"
    r"|(?:a couple of|\w+) (?P<unit>day|week|month|year)s? ago"
    # "in May", "on 3 May", "on May 3rd, 2023" or "in 2023"
    rf"|(?:in|on) (?:(?:\d\d? )?(?:{_MONTH})(?: \d\d?(?:st|nd|rd|th)?)?(?:,? \d{{4}})?|(?:19|20)\d\d))\b",
    re.IGNORECASE,
)
"""An English phrase that names a time in the past."""
_LEEWAY_DAYS = {"day": 1, "week": 4, "month": 15, "year": 183}
"""How far a period reaches to either side, by the unit of an "ago". Nobody means "two weeks ago" to the day."""


class Period(NamedTuple):
    """The days from `first` to `last`, both included, in the asker's time zone."""

    first: date
    last: date
    zone: tzinfo

    @classmethod
    def of(cls, phrase: re.Match[str], days: Days, now: datetime) -> "Period | None":
        """Return the period of a match of `PHRASE` that was parsed as `days`, or None if it starts in the future.

        It is also None at the very ends of the calendar, where the leeway would overflow.
        """
        unit = (phrase["unit"] or "").lower()
        leeway = timedelta(days=_LEEWAY_DAYS.get(unit, 0))
        first_day = days.value
        last_day = days.end or first_day
        if first_day > now.date():
            return None
        if first_day < date.min + leeway or now.year == date.max.year:
            return None
        return cls(first_day - leeway, last_day + leeway, now.tzinfo or UTC)

    def moments(self) -> tuple[datetime, datetime]:
        """Return the first and the last instant of the period."""
        return datetime.combine(self.first, time.min, self.zone), datetime.combine(self.last, time.max, self.zone)
