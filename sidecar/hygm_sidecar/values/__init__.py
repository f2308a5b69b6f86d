"""Parses English dates, times, durations, prices and amounts. An ambiguous text gets no value."""

import re
import unicodedata

from hygm_procedures.api.values import Value, Wording
from hygm_sidecar.values import amounts, dates, times

# Words before a value that do not change it, as in "for about 3 hours".
_LEAD_IN = re.compile(r"^(?:(?:about|around|approximately|roughly|only|just|exactly|on|in|at|for|from|the)\b\s*|~\s*)+")


def read(wording: Wording) -> Value | None:
    """Return the value that the text spells out for its label, or None if it is ambiguous or cannot be parsed."""
    text = _normalise(wording.text)
    try:
        match wording.label:
            case "Date":
                return dates.parse_date(text, wording.today)
            case "TimeWindow":
                return times.parse_time_window(text)
            case "Duration":
                return amounts.parse_duration(text)
            case "Money":
                return amounts.parse_money(text)
            case "Quantity":
                return amounts.parse_quantity(text)
    except (ArithmeticError, ValueError):
        return None


def _normalise(text: str) -> str:
    """Return the text in lower case, with plain hyphens and single spaces, and without lead-in or final punctuation."""
    text = unicodedata.normalize("NFC", text).lower().replace("\u2013", "-")
    text = " ".join(text.split())
    return _LEAD_IN.sub("", text).rstrip(".,")
