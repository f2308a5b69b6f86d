"""Finds where a quote occurs in a text."""

import re
import unicodedata
from typing import NamedTuple

_APOSTROPHE = re.compile("['\u2019]")
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese have no spaces, and Korean attaches its particles to a word.
_SCRIPT_WITHOUT_SPACES = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
)
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,:]\d|(?<=\d[.,:])\d")


class Occurrence(NamedTuple):
    """A quote's offsets in the text. `end` is exclusive."""

    start: int
    end: int

    def contains(self, other: "Occurrence") -> bool:
        return self.start <= other.start and other.end <= self.end


def occurrences(quote: str, text: str) -> list[Occurrence]:
    """Return each place where the text has the quote as whole words. Only case, spacing and apostrophes may differ."""
    if len(quote) > 2 * len(text) or not any(character.isalnum() for character in quote):
        return []
    words = [_APOSTROPHE.sub(_APOSTROPHE.pattern, re.escape(word)) for word in quote.split()]
    matches = re.finditer(r"\s+".join(words), text, re.IGNORECASE)
    return [
        Occurrence(match.start(), match.end())
        for match in matches
        if not _is_inside_a_word(text, match.start()) and not _is_inside_a_word(text, match.end())
    ]


def _is_inside_a_word(text: str, offset: int) -> bool:
    """Tell whether a cut at this offset would split a word or a number."""
    if offset in (0, len(text)):
        return False
    if _INSIDE_A_NUMBER.match(text, offset):
        return True
    return _is_part_of_a_word(text[offset - 1]) and _is_part_of_a_word(text[offset])


def _is_part_of_a_word(character: str) -> bool:
    is_letter_mark_or_digit = unicodedata.category(character)[0] in "LMN"
    return is_letter_mark_or_digit and not _SCRIPT_WITHOUT_SPACES.match(character)
