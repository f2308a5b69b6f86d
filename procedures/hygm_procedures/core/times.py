"""Text, ids and times as callers give them."""

import re
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import PlainValidator

_WEEKDAY = re.compile(r" ?\([A-Za-z]{3}\)")
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)")
_EPOCH_UNITS = (1, 1e3, 1e6)
_LARGEST_OFFSET = timedelta(hours=18)


class TimeRangeError(ValueError):
    """The time could be read, but Memgraph cannot store it."""


def native(value: object) -> object:
    """Return a date or a time of the Bolt driver's as Python's own, and any other value as it is."""
    return value.to_native() if hasattr(value, "to_native") else value


def parse_time(value: object) -> datetime:
    """An aware time. One without a zone is taken as UTC, and a day-first or month-first one is refused."""
    value = native(value)
    if isinstance(value, str):
        value = _read_time(value)
    if isinstance(value, datetime):
        if not MINYEAR < value.year < MAXYEAR:
            raise TimeRangeError("must be between the years 2 and 9998")
        offset = value.utcoffset()
        if offset is None:
            return value.replace(tzinfo=UTC)
        if abs(offset) > _LARGEST_OFFSET or offset % timedelta(minutes=1):
            raise TimeRangeError("must have a zone offset from -18:00 to +18:00, in whole minutes")
        return value
    if isinstance(value, date):
        return parse_time(datetime.combine(value, time(), UTC))
    if isinstance(value, int | float):
        # Between 1973 and 5138, seconds, milliseconds and microseconds cannot be confused.
        for unit in _EPOCH_UNITS:
            if 1e8 * unit <= value < 1e11 * unit:
                return datetime.fromtimestamp(value / unit, UTC)
    raise ValueError("must be a datetime, a date, ISO 8601 text or a Unix time")


def _read_time(text: str) -> datetime:
    iso = _YEAR_FIRST.sub(lambda m: f"{m[1]}-{m[2]:0>2}-{m[3]:0>2}", _WEEKDAY.sub("", text), count=1)
    try:
        return datetime.fromisoformat(iso.strip().upper().replace(" UTC", "Z"))
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a time; write it as 2024-03-01T09:30:00Z") from None


Time = Annotated[datetime, PlainValidator(parse_time)]
