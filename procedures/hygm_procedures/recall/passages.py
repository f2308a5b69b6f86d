"""A turn in pieces that are short enough to embed, and to put in a prompt."""

from bisect import bisect

from hygm_procedures.api.blobs import language_of
from hygm_procedures.facts.sentences import Sentences

LONGEST = 800
"""Stored vectors follow these pieces, so another length is another format."""


def bounds_of(text: str) -> list[tuple[int, int]]:
    """Whole sentences where they fit, and else whole words. White space alone is no passage."""
    breaks = Sentences(text).breaks if len(text) > LONGEST else [0, len(text)]
    bounds, start = [], 0
    while start < len(text):
        end = breaks[bisect(breaks, start + LONGEST) - 1]
        if end <= start:
            end = max(text.rfind(" ", start + LONGEST // 2, start + LONGEST), 0) or start + LONGEST
        if not text[start:end].isspace():
            bounds.append((start, end))
        start = end
    return bounds


def passages_of(text: str) -> list[str]:
    """Return the text to embed for each passage, which leaves out blobs. A passage inside a blob is empty."""
    language = language_of(text)
    return [language[start:end].strip() for start, end in bounds_of(text)]
