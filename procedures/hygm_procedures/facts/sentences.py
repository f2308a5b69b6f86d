"""Splits a text into sentences, to find those that state a fact."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

MAX_CONTEXT = 300
"""The most characters kept on either side of a fact, for text that never ends its sentences."""
MAX_RANGE = 2000
"""A range of more characters than this is quoted without its middle."""

_SENTENCE_END = re.compile(
    r"[.!?…][\"'\u2019\u201d)\]]{0,3}(?=\s+(?![a-z\s]))"  # A stop and its closing quotes, unless lowercase follows.
    r"|[。\uff01\uff1f\n]"  # A full-width stop, or a line break.
)
_ABBREVIATION = re.compile(r"\b(?:[A-HJ-Z]|Dr|Mr|Mrs|Ms|Mt|Prof|St|vs|e\.g|i\.e)$")
"""An initial other than "I", or a common abbreviation, at the end of the searched range."""
_LONGEST_ABBREVIATION = 4


class Sentences:
    """The sentences of one text. The text is split on first use."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def breaks(self) -> list[int]:
        """The offset at which each sentence starts, followed by the length of the text."""
        ends = [stop.end() for stop in _SENTENCE_END.finditer(self.text) if not self._ends_abbreviation(stop)]
        return [0, *ends, len(self.text)]

    def bounds(self, start: int, end: int) -> tuple[int, int]:
        """Return the start and end of the sentences that contain this range, at most `MAX_CONTEXT` away from it."""
        sentence_start = self.breaks[bisect_right(self.breaks, start) - 1]
        sentence_end = self.breaks[bisect_left(self.breaks, end)]
        return max(sentence_start, start - MAX_CONTEXT), min(sentence_end, end + MAX_CONTEXT)

    def widened(self, start: int, end: int, characters: int) -> tuple[int, int]:
        """Return the bounds of this range's sentences, with the whole sentences that are this close to them."""
        own_start, own_end = self.bounds(start, end)
        wider_start = self.breaks[bisect_left(self.breaks, own_start - characters)]
        wider_end = self.breaks[bisect_right(self.breaks, own_end + characters) - 1]
        return min(own_start, wider_start), max(own_end, wider_end)

    def around(self, start: int, end: int) -> str:
        """Return the text of the sentences that contain this range.

        For a range that is longer than `MAX_RANGE`, return only its first sentence and its last.
        """
        if end - start > MAX_RANGE:
            return f"{self.around(start, start + 1)} … {self.around(end - 1, end)}"
        sentence_start, sentence_end = self.bounds(start, end)
        return self.text[sentence_start:sentence_end].strip()

    def _ends_abbreviation(self, stop: re.Match[str]) -> bool:
        """Return whether the stop is the dot of an abbreviation such as "Dr.", which does not end a sentence."""
        if stop[0] != ".":
            return False
        search_from = max(0, stop.start() - _LONGEST_ABBREVIATION)
        return _ABBREVIATION.search(self.text, search_from, stop.start()) is not None
