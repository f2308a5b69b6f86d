"""Parses times of day, and ranges of them."""

import re
from datetime import time
from typing import NamedTuple

from hygm_procedures.api.values import Hours

_REPLACEMENTS = {
    "noon": "12pm",
    "midday": "12pm",
    "midnight": "12am",
    "in the morning": "am",
    "in the afternoon": "pm",
    "in the evening": "pm",
    "between": "",
    "o'clock": "",
}
_REPLACED_WORDS = re.compile("|".join(_REPLACEMENTS))
# "6", "6:30" or "6.30 p.m.". The three groups are the fields of `_Clock`.
_CLOCK = r"(\d\d?)(?:[:.](\d\d))? *(?:([ap])\.?m\.?)?"
_CLOCK_OR_RANGE = re.compile(rf"{_CLOCK}(?: *(?:-|to|until|till|and) *{_CLOCK})?")


class _Clock(NamedTuple):
    """A time as it was written. `half` is "a" for a.m., "p" for p.m., or None."""

    hour: str
    minute: str | None
    half: str | None


def parse_time_window(text: str) -> Hours | None:
    """Parse a time such as "6:30 pm", or a range such as "9 to 5pm". Return None if the half of the day is unclear."""
    text = _REPLACED_WORDS.sub(lambda word: _REPLACEMENTS[word[0]], text)
    text = text.replace("12 12", "12").strip()  # "12 noon" has just become "12 12pm".
    match = _CLOCK_OR_RANGE.fullmatch(text)
    if not match:
        return None
    clocks = [_Clock(*match.group(1, 2, 3))]
    if match[4]:
        clocks.append(_Clock(*match.group(4, 5, 6)))

    if not any(clock.half for clock in clocks):
        return _on_24_hour_clock(clocks)
    if len(clocks) == 1:
        return Hours(value=_on_12_hour_clock(clocks[0]))
    return _range_on_12_hour_clock(clocks[0], clocks[1])


def _on_24_hour_clock(clocks: list[_Clock]) -> Hours | None:
    """Convert one or two times with no a.m. or p.m. "09:30" and "9:30-17:00" are clear, but "9:30" gives None."""
    if not any(_is_clearly_24_hour(clock) for clock in clocks):
        return None
    times = [time(int(clock.hour), int(clock.minute or 0)) for clock in clocks]
    return Hours(value=times[0], end=times[1] if len(times) > 1 else None)


def _is_clearly_24_hour(clock: _Clock) -> bool:
    return clock.minute is not None and (clock.hour.startswith("0") or int(clock.hour) > 12)


def _range_on_12_hour_clock(first: _Clock, last: _Clock) -> Hours:
    """Convert a range. An end with no a.m. or p.m. takes the other's, unless the range would then run backwards."""
    start = _on_12_hour_clock(first, default_half=last.half)
    end = _on_12_hour_clock(last, default_half=first.half)
    if start > end and not first.half:
        start = _in_other_half(start)
    elif start > end and not last.half:
        end = _in_other_half(end)
    return Hours(value=start, end=end)


def _on_12_hour_clock(clock: _Clock, default_half: str | None = None) -> time:
    """Convert a time with a.m. or p.m. Raise ValueError for one such as "13pm"."""
    if not 1 <= int(clock.hour) <= 12:
        raise ValueError("the hour must be from 1 to 12")
    hour = int(clock.hour) % 12
    if (clock.half or default_half) == "p":
        hour += 12
    return time(hour, int(clock.minute or 0))


def _in_other_half(time_of_day: time) -> time:
    return time_of_day.replace(hour=(time_of_day.hour + 12) % 24)
