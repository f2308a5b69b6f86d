"""Cuts a turn into passages that are short enough to embed, and to put in a prompt."""

from bisect import bisect

from hygm_procedures.api.blobs import language_of
from hygm_procedures.facts.sentences import Sentences

MAX_PASSAGE_LENGTH = 800
"""In characters. A turn stores one vector for each passage, so changing this changes the stored format."""


def bounds_of(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each passage of the text. A piece that is only white space is left out."""
    sentence_breaks = Sentences(text).breaks if len(text) > MAX_PASSAGE_LENGTH else [0, len(text)]
    bounds = []
    start = 0
    while start < len(text):
        end = _passage_end(text, start, sentence_breaks)
        if not text[start:end].isspace():
            bounds.append((start, end))
        start = end
    return bounds


def passages_of(text: str) -> list[str]:
    """Return the text to embed for each passage, which leaves out blobs. A passage inside a blob is empty."""
    language = language_of(text)
    return [language[start:end].strip() for start, end in bounds_of(text)]


def _passage_end(text: str, start: int, sentence_breaks: list[int]) -> int:
    """Return where the passage from `start` ends: after the last sentence that fits, or else the last word."""
    limit = start + MAX_PASSAGE_LENGTH
    last_break = sentence_breaks[bisect(sentence_breaks, limit) - 1]
    if last_break > start:
        return last_break
    last_space = text.rfind(" ", start + MAX_PASSAGE_LENGTH // 2, limit)
    return last_space if last_space != -1 else limit
