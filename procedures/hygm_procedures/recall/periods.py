"""The past days that a question is about."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from hygm_procedures.api.values import Days

_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
PHRASE = re.compile(
    r"\b(?:(?:the day before )?yesterday|last night|earlier today"
    rf"|(?<!the )(?<!my )(?:last|this past) (?:weekend|week|month|year|{_WEEKDAY}|{_MONTH})"
    r"|(?:a couple of|\w+) (?P<unit>day|week|month|year)s? ago"
    rf"|(?:in|on) (?:(?:\d\d? )?(?:{_MONTH})(?: \d\d?(?:st|nd|rd|th)?)?(?:,? \d{{4}})?|(?:19|20)\d\d))\b",
    re.IGNORECASE,
)
_LEEWAY = {"day": 1, "week": 4, "month": 15, "year": 183}
"""In days. Nobody means "two weeks ago" to the day."""


class Period(NamedTuple):
    first: date
    last: date
    zone: tzinfo

    @classmethod
    def of(cls, phrase: re.Match[str], days: Days, now: datetime) -> "Period | None":
        """None for what is still to come."""
        leeway = timedelta(days=_LEEWAY.get((phrase["unit"] or "").lower(), 0))
        if not date.min + leeway <= days.value <= now.date() or now.year == date.max.year:
            return None
        return cls(days.value - leeway, (days.end or days.value) + leeway, now.tzinfo or UTC)

    def moments(self) -> tuple[datetime, datetime]:
        return datetime.combine(self.first, time.min, self.zone), datetime.combine(self.last, time.max, self.zone)
