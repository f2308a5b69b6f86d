"""Reads English dates, times, durations, prices and amounts. What is ambiguous gets no value."""

import re
import unicodedata

from hygm_procedures.api.values import Value, Wording
from hygm_sidecar.values import amounts, clocks, days

_LEAD_IN = re.compile(r"^(?:(?:about|around|approximately|roughly|only|just|exactly|on|in|at|for|from|the)\b\s*|~\s*)+")


def read(wording: Wording) -> Value | None:
    plain = " ".join(unicodedata.normalize("NFC", wording.text).lower().replace("\u2013", "-").split())
    text = _LEAD_IN.sub("", plain).rstrip(".,")
    try:
        match wording.label:
            case "Date":
                return days.read(text, wording.today)
            case "TimeWindow":
                return clocks.read(text)
            case "Duration":
                return amounts.duration(text)
            case "Money":
                return amounts.money(text)
            case "Quantity":
                return amounts.quantity(text)
    except (ArithmeticError, ValueError):
        return None
