"""Cuts a turn into the windows that the model reads, and joins what it finds in them."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from hygm_procedures.api.blobs import Bounds
from hygm_procedures.api.spans import Extraction, Relation, Span

MAX_WORDS = 384
MAX_TOKENS = 768
OVERLAP = 1 / 6
"""The share of a window's words that the next window reads again."""


class Word(NamedTuple):
    """A word's offsets in the turn, and its number of tokens."""

    start: int
    end: int
    tokens: int


class Window(NamedTuple):
    """A window's offsets in the turn."""

    start: int
    end: int


def split(words: Sequence[Word]) -> Iterator[Window]:
    """Yield overlapping windows that cover the words, each within `MAX_WORDS` and `MAX_TOKENS`."""
    first = 0
    while first < len(words):
        stop = _end_of_window(words, first)
        yield Window(words[first].start, words[stop - 1].end)
        if stop == len(words):
            return
        first = stop - int((stop - first) * OVERLAP)


def _end_of_window(words: Sequence[Word], first: int) -> int:
    """Return the index just past the last word that fits in a window. The word at `first` always fits."""
    limit = min(len(words), first + MAX_WORDS)
    tokens = words[first].tokens
    for index in range(first + 1, limit):
        tokens += words[index].tokens
        if tokens > MAX_TOKENS:
            return index
    return limit


def join(windows: Sequence[Window], extractions: Sequence[Extraction]) -> Extraction:
    """Join the extractions of a turn's windows, whose offsets are into their own windows, into one for the turn."""
    spans_by_window = []
    for window, extraction in zip(windows, extractions, strict=True):
        spans_by_window.append([_shifted(span, window.start) for span in extraction.entities])
    spans = _resolve_overlaps(chain.from_iterable(spans_by_window), windows)
    relations = _join_relations(extractions, spans_by_window, spans)
    return Extraction(entities=tuple(spans), relations=tuple(relations))


def _shifted(span: Span, offset: int) -> Span:
    return span.model_copy(update={"start": span.start + offset, "end": span.end + offset})


def _resolve_overlaps(spans: Iterable[Span], windows: Sequence[Window]) -> list[Span]:
    """Return spans that do not overlap, in text order.

    A span that touches a cut between windows may have been shortened by it, so it loses to one that does not.
    Otherwise the more confident span wins.
    """
    cuts = {window.start for window in windows[1:]} | {window.end for window in windows[:-1]}

    def rank(span: Span) -> tuple[bool, float]:
        touches_a_cut = span.start in cuts or span.end in cuts
        return touches_a_cut, -span.confidence

    taken_offsets: set[int] = set()
    winners = []
    for span in sorted(spans, key=rank):
        offsets = range(span.start, span.end)
        if taken_offsets.isdisjoint(offsets):
            taken_offsets.update(offsets)
            winners.append(span)
    return sorted(winners, key=lambda span: span.start)


def _join_relations(
    extractions: Sequence[Extraction], spans_by_window: list[list[Span]], kept_spans: list[Span]
) -> list[Relation]:
    """Return the relations whose two ends were both kept. One that two windows found gets the higher confidence."""
    index_by_key = {_span_key(span): index for index, span in enumerate(kept_spans)}
    confidences: dict[tuple[int, int, str], float] = {}
    for extraction, window_spans in zip(extractions, spans_by_window, strict=True):
        for relation in extraction.relations:
            head = index_by_key.get(_span_key(window_spans[relation.head]))
            tail = index_by_key.get(_span_key(window_spans[relation.tail]))
            if head is not None and tail is not None:
                key = (head, tail, relation.label)
                confidences[key] = max(relation.confidence, confidences.get(key, 0))
    return [
        Relation(label=label, head=head, tail=tail, confidence=confidence)
        for (head, tail, label), confidence in sorted(confidences.items())
    ]


def end_spans_before_blobs(extraction: Extraction, blobs: Sequence[Bounds], text: str) -> Extraction:
    """Shorten each span that runs into a blob, so that it ends with the last word before the blob.

    The model saw the words on a blob's two sides as neighbours, and may have joined them in one span.
    """
    blob_starts = [start for start, _ in blobs]
    spans = []
    for span in extraction.entities:
        next_blob = bisect(blob_starts, span.start)
        if next_blob < len(blob_starts) and blob_starts[next_blob] < span.end:
            before_blob = text[span.start : blob_starts[next_blob]].rstrip()
            span = span.model_copy(update={"end": span.start + len(before_blob)})
        spans.append(span)
    return extraction.model_copy(update={"entities": tuple(spans)})


def _span_key(span: Span) -> tuple[str, int, int]:
    return span.label, span.start, span.end
