"""The sentence that states a fact."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

CONTEXT = 300
"""The most characters kept on either side of a fact, for text that never ends its sentences."""
FARTHEST = 2000

_END = re.compile(r"[.!?…][\"'\u2019\u201d)\]]{0,3}(?=\s+(?![a-z\s]))|[。\uff01\uff1f\n]")
_ABBREVIATION = re.compile(r"\b(?:[A-HJ-Z]|Dr|Mr|Mrs|Ms|Mt|Prof|St|vs|e\.g|i\.e)$")


class Sentences:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def breaks(self) -> list[int]:
        """Where each starts, and then the text's end."""
        ends = (
            end.end()
            for end in _END.finditer(self.text)
            if end[0] != "." or not _ABBREVIATION.search(self.text, max(0, end.start() - 4), end.start())
        )
        return [0, *ends, len(self.text)]

    def bounds(self, start: int, end: int) -> tuple[int, int]:
        """Of the whole sentences that hold this stretch of the text."""
        first = self.breaks[bisect_right(self.breaks, start) - 1]
        last = self.breaks[bisect_left(self.breaks, end)]
        return max(first, start - CONTEXT), min(last, end + CONTEXT)

    def around(self, start: int, end: int) -> str:
        """Of a stretch longer than `FARTHEST`, only the sentences at its two ends."""
        if end - start > FARTHEST:
            return f"{self.around(start, start + 1)} … {self.around(end - 1, end)}"
        return self.text[slice(*self.bounds(start, end))].strip()
