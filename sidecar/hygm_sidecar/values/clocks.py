"""Times of day, and ranges of them."""

import re
from datetime import time

from hygm_procedures.api.values import Hours

_WORDS = {
    "noon": "12pm",
    "midday": "12pm",
    "midnight": "12am",
    "in the morning": "am",
    "in the afternoon": "pm",
    "in the evening": "pm",
    "between": "",
    "o'clock": "",
}
_CLOCK = r"(\d\d?)(?:[:.](\d\d))? *(?:([ap])\.?m\.?)?"
_WINDOW = re.compile(rf"{_CLOCK}(?: *(?:-|to|until|till|and) *{_CLOCK})?")


def read(text: str) -> Hours | None:
    found = _WINDOW.fullmatch(
        re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], text).replace("12 12", "12").strip()
    )
    if not found:
        return None
    hour, minute, half, *last = found.groups()
    clocks = [(hour, minute), (last[0], last[1])] if last[0] else [(hour, minute)]
    if not (half or last[2]):
        # "9:30" could be either half of the day, and "09:30" or "9:30-17:00" cannot.
        if not any(m and (h.startswith("0") or int(h) > 12) for h, m in clocks):
            return None
        times = [time(int(h), int(m or 0)) for h, m in clocks]
        return Hours(value=times[0], end=times[1] if last[0] else None)
    if not last[0]:
        return Hours(value=_at(hour, minute, half))
    start, end = _at(hour, minute, half or last[2]), _at(last[0], last[1], last[2] or half)
    if start > end and not half:
        start = _flipped(start)
    elif start > end and not last[2]:
        end = _flipped(end)
    return Hours(value=start, end=end)


def _at(hour: str, minute: str | None, half: str) -> time:
    if not 1 <= int(hour) <= 12:
        raise ValueError("not an hour of half a day")
    return time(int(hour) % 12 + 12 * (half == "p"), int(minute or 0))


def _flipped(at: time) -> time:
    return at.replace(hour=(at.hour + 12) % 24)
