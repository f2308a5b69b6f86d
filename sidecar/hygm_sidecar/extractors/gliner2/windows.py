"""Cuts a turn into the windows that the model reads, and joins what it finds in them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hygm_procedures.api.blobs import Bounds
from hygm_procedures.api.spans import Extraction, Relation, Span

MAX_WORDS = 384
MAX_TOKENS = 768
OVERLAP = 1 / 6


class Word(NamedTuple):
    start: int
    end: int
    tokens: int


class Window(NamedTuple):
    """Offsets into the turn."""

    start: int
    end: int


def split(words: Sequence[Word]) -> Iterator[Window]:
    first = 0
    while first < len(words):
        last, tokens = first + 1, words[first].tokens
        while last < min(len(words), first + MAX_WORDS) and tokens + words[last].tokens <= MAX_TOKENS:
            tokens += words[last].tokens
            last += 1
        yield Window(words[first].start, words[last - 1].end)
        if last == len(words):
            return
        first = last - int((last - first) * OVERLAP)


def join(windows: Sequence[Window], found: Sequence[Extraction]) -> Extraction:
    """One extraction from those of a turn's windows, whose offsets are each into their own window.

    Where two windows disagree about a stretch of text, a span clear of the cuts beats one that a cut may
    have shortened, and then the more confident wins. A relation stays if both its ends do.
    """
    shifted = [
        [span.model_copy(update={"start": span.start + at, "end": span.end + at}) for span in each.entities]
        for (at, _), each in zip(windows, found, strict=True)
    ]
    cuts = {window.start for window in windows[1:]} | {window.end for window in windows[:-1]}
    taken: set[int] = set()
    spans = []
    for span in sorted(
        (span for each in shifted for span in each),
        key=lambda span: (span.start in cuts or span.end in cuts, -span.confidence),
    ):
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            spans.append(span)
    spans.sort(key=lambda span: span.start)

    index = {_place(span): position for position, span in enumerate(spans)}
    confidences: dict[tuple[int, int, str], float] = {}
    for entities, each in zip(shifted, found, strict=True):
        for relation in each.relations:
            head, tail = (index.get(_place(entities[end])) for end in (relation.head, relation.tail))
            if head is not None and tail is not None:
                key = head, tail, relation.label
                confidences[key] = max(relation.confidence, confidences.get(key, 0))
    relations = (
        Relation(label=label, head=head, tail=tail, confidence=confidence)
        for (head, tail, label), confidence in sorted(confidences.items())
    )
    return Extraction(entities=tuple(spans), relations=tuple(relations))


def clear_of(blobs: Sequence[Bounds], extraction: Extraction, language: str) -> Extraction:
    """End each span before any blob. The model saw the words on a blob's two sides as neighbours, and may join them."""
    starts, spans = [start for start, _ in blobs], []
    for span in extraction.entities:
        following = bisect(starts, span.start)
        if following < len(starts) and starts[following] < span.end:
            end = span.start + len(language[span.start : starts[following]].rstrip())
            span = span.model_copy(update={"end": end})
        spans.append(span)
    return extraction.model_copy(update={"entities": tuple(spans)})


def _place(span: Span) -> tuple[str, int, int]:
    return span.label, span.start, span.end
