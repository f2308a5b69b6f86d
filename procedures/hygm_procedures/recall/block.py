"""Some turns' passages as arrays. It holds hashes, numbers and keys, and no text."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import Days
from hygm_procedures.recall import vectors
from hygm_procedures.recall.passages import bounds_of
from hygm_procedures.recall.terms import code, of_facts
from hygm_procedures.recall.words import split, stem

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Column(IntEnum):
    """`TURN` indexes the block's keys, and `LENGTH` counts words."""

    TURN, START, END, LENGTH, AT, ROLE, SESSION = range(7)


class Shelved(NamedTuple):
    key: str
    turn: Turn
    vectors: str | None


class _Embedded(NamedTuple):
    passages: Integers
    vectors: NDArray[np.int8]
    lengths: NDArray[np.float32]


def microseconds(at: datetime) -> int:
    return round(at.timestamp() * 1e6)


def identifier(value: object) -> int:
    return hash(repr(value))


class Block:
    def __init__(self, turns: Iterable[Shelved]) -> None:
        self.keys: list[str] = []
        rows: list[tuple[int, ...]] = []
        postings: list[tuple[int, int, int]] = []
        days: list[tuple[int, int, int]] = []
        embedded: dict[str, list[tuple[range, NDArray[np.int8]]]] = defaultdict(list)
        term_of = cache(lambda word: code(found) if (found := stem(word)) else 0)
        for key, turn, packed in turns:
            bounds, first = bounds_of(turn.text), len(rows)
            starts = [start for start, _ in bounds[1:]]
            counts = [Counter(filter(None, map(term_of, split(turn.text[start:end])))) for start, end in bounds]
            shared = microseconds(turn.at), identifier(turn.role), identifier(turn.session_id)
            rows += [(len(self.keys), *each, own.total(), *shared) for each, own in zip(bounds, counts, strict=True)]
            for term, place in of_facts(turn):
                counts[bisect(starts, place)][term] = 1
            postings += [(term, row, count) for row, own in enumerate(counts, first) for term, count in own.items()]
            days += [(first + bisect(starts, place), since, until) for place, since, until in _days_named(turn)]
            if packed and bounds and (model := vectors.model_of(packed, turn.text)):
                embedded[model].append((range(first, len(rows)), vectors.unpack(packed, len(bounds))))
            self.keys.append(key)
        self.passages = np.array(rows, np.int64).reshape(-1, len(Column))
        self._days = np.array(days, np.int64).reshape(-1, 3)
        table = np.array(postings, np.uint32).reshape(-1, 3)
        self._postings = np.ascontiguousarray(table[table[:, 0].argsort()].T)
        self._embedded = {model: _stacked(found) for model, found in embedded.items()}

    @property
    def size(self) -> int:
        """In bytes."""
        arrays = [self.passages, self._days, self._postings, *(a for each in self._embedded.values() for a in each)]
        return sum(each.nbytes for each in arrays) + 100 * len(self.keys) + 1000

    def occurrences(self, terms: NDArray[np.uint32]) -> Integers:
        """Three rows: a place in `terms`, a passage that has that term, and how often."""
        stored = self._postings[0]
        starts = stored.searchsorted(terms)
        counts = stored.searchsorted(terms, "right") - starts
        places = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return np.vstack([np.repeat(np.arange(len(terms)), counts), self._postings[1:, places]])

    def cosines(self, model: str, vector: NDArray[np.float32]) -> Floats:
        """NaN for a passage that this model has not embedded."""
        found = np.full(len(self.passages), np.nan)
        if (own := self._embedded.get(model)) and own.vectors.shape[1] == len(vector):
            found[own.passages] = own.vectors.astype(np.float32) @ vector / own.lengths
        return found

    def naming(self, first: int, last: int) -> NDArray[np.bool_]:
        """Whether each passage names a date within these ordinal days."""
        passages, starts, ends = self._days.T
        return np.bincount(passages[(starts >= first) & (ends <= last)], minlength=len(self.passages)) > 0


def _days_named(turn: Turn) -> Iterator[tuple[int, int, int]]:
    for span in turn.extraction.entities:
        if isinstance(days := span.value, Days):
            yield span.start, days.value.toordinal(), (days.end or days.value).toordinal()


def _stacked(found: list[tuple[range, NDArray[np.int8]]]) -> _Embedded:
    matrix = np.vstack([own for _, own in found])
    lengths = np.linalg.norm(matrix.astype(np.float32), axis=1).clip(min=1)
    return _Embedded(np.array([row for rows, _ in found for row in rows]), matrix, lengths)
