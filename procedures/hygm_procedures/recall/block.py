"""A search index over the passages of some turns, as numpy arrays. It holds hashes, numbers and keys, but no text."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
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
from hygm_procedures.recall.terms import fact_terms_of, term_hash
from hygm_procedures.recall.words import split, stem

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Estimates of the memory that a block takes beside its arrays.
_BYTES_PER_KEY = 100
_BYTES_PER_BLOCK = 1000


class Column(IntEnum):
    """The columns of `Block.passages`, which has a row for each passage."""

    TURN = 0
    """The position of the turn's key in `Block.keys`."""
    START = 1
    END = 2
    LENGTH = 3
    """The number of words, without stop words."""
    AT = 4
    """The turn's time, from `microseconds`."""
    ROLE = 5
    """The turn's role, from `value_hash`."""
    SESSION = 6
    """The turn's session id, from `value_hash`."""


class Shelved(NamedTuple):
    """A turn to index, with its key and, if it has been embedded, its packed vectors."""

    key: str
    turn: Turn
    vectors: str | None


class Occurrences(NamedTuple):
    """Where terms occur. The three arrays are parallel, with an item for each pair of a term and a document."""

    terms: Integers
    """The term's position in the list that was searched for."""
    documents: Integers
    """The number of a passage, or of a session, that has the term."""
    counts: Integers
    """How often the document has the term."""


class _Embeddings(NamedTuple):
    """The vectors that one model made. The three arrays are parallel, with an item for each embedded passage."""

    rows: Integers
    vectors: NDArray[np.int8]
    norms: NDArray[np.float32]


def microseconds(at: datetime) -> int:
    """Return the time in microseconds since 1970."""
    return round(at.timestamp() * 1e6)


def value_hash(value: object) -> int:
    """Return a number that stands for a role or a session id in an array. It is valid only in this process."""
    return hash(repr(value))


class Block:
    """The index of some turns' passages, by term, by vector, and by the days that they name."""

    def __init__(self, turns: Iterable[Shelved]) -> None:
        builder = _BlockBuilder()
        for key, turn, packed_vectors in turns:
            builder.add_turn(key, turn, packed_vectors)

        self.keys = builder.keys
        self.passages = np.array(builder.passages, np.int64).reshape(-1, len(Column))
        self._named_days = np.array(builder.named_days, np.int64).reshape(-1, 3)
        postings = np.array(builder.postings, np.uint32).reshape(-1, 3)
        postings_by_term = postings[postings[:, 0].argsort()]
        # Transposed to three rows, so that the sorted terms are contiguous for a binary search.
        self._postings = np.ascontiguousarray(postings_by_term.T)
        self._embeddings = {model: builder.embeddings(model) for model in builder.vectors}

    @property
    def size(self) -> int:
        """The approximate memory that the block takes, in bytes."""
        array_bytes = self.passages.nbytes + self._named_days.nbytes + self._postings.nbytes
        for embeddings in self._embeddings.values():
            array_bytes += sum(array.nbytes for array in embeddings)
        return array_bytes + _BYTES_PER_KEY * len(self.keys) + _BYTES_PER_BLOCK

    def occurrences(self, terms: NDArray[np.uint32]) -> Integers:
        """Return where the terms occur in this block's passages, as the three rows of an `Occurrences`."""
        stored_terms = self._postings[0]
        # Each term's postings are one run of neighbouring columns.
        run_starts = stored_terms.searchsorted(terms)
        run_lengths = stored_terms.searchsorted(terms, "right") - run_starts
        # List the columns of all the runs, one run after another, without a Python loop.
        starts_in_result = run_lengths.cumsum() - run_lengths
        columns = np.arange(run_lengths.sum()) + np.repeat(run_starts - starts_in_result, run_lengths)
        term_positions = np.repeat(np.arange(len(terms)), run_lengths)
        return np.vstack([term_positions, self._postings[1:, columns]])

    def cosines(self, model: str, vector: NDArray[np.float32]) -> Floats:
        """Return each passage's cosine similarity to a unit vector, or NaN if this model has not embedded it."""
        cosines = np.full(len(self.passages), np.nan)
        embeddings = self._embeddings.get(model)
        if embeddings is not None and embeddings.vectors.shape[1] == len(vector):
            cosines[embeddings.rows] = embeddings.vectors.astype(np.float32) @ vector / embeddings.norms
        return cosines

    def names_date_between(self, first_day: int, last_day: int) -> Mask:
        """Return whether each passage names a date from `first_day` to `last_day`, which are `date.toordinal()`s."""
        rows, starts, ends = self._named_days.T
        matching_rows = rows[(starts >= first_day) & (ends <= last_day)]
        return np.bincount(matching_rows, minlength=len(self.passages)) > 0


class _BlockBuilder:
    """Collects a block's contents in lists, one turn at a time. A passage is known by its row in `passages`."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.passages: list[tuple[int, ...]] = []
        self.postings: list[tuple[int, int, int]] = []  # A term, a passage's row, and how often the term is there.
        self.named_days: list[tuple[int, int, int]] = []  # A passage's row, and a date's first and last day.
        self.vectors: dict[str, list[NDArray[np.int8]]] = defaultdict(list)
        self._embedded_rows: dict[str, list[int]] = defaultdict(list)
        self._word_term = cache(_word_term)

    def add_turn(self, key: str, turn: Turn, packed_vectors: str | None) -> None:
        """Cut the turn into passages, and add them with their terms, dates and vectors."""
        bounds = bounds_of(turn.text)
        rows = range(len(self.passages), len(self.passages) + len(bounds))
        term_counts = [self._count_words(turn.text[start:end]) for start, end in bounds]
        turn_columns = (microseconds(turn.at), value_hash(turn.role), value_hash(turn.session_id))
        for (start, end), counts in zip(bounds, term_counts, strict=True):
            self.passages.append((len(self.keys), start, end, counts.total(), *turn_columns))
        self.keys.append(key)

        # Bisecting these gives the number of the passage that contains an offset.
        boundaries = [start for start, _ in bounds[1:]]
        for term, offset in fact_terms_of(turn):
            term_counts[bisect(boundaries, offset)][term] = 1
        for row, counts in zip(rows, term_counts, strict=True):
            self.postings += [(term, row, count) for term, count in counts.items()]
        self._add_named_days(turn, rows.start, boundaries)
        if packed_vectors and rows:
            self._add_vectors(packed_vectors, turn.text, rows)

    def embeddings(self, model: str) -> _Embeddings:
        """Return all the vectors of one model as a single matrix."""
        matrix = np.vstack(self.vectors[model])
        norms = np.linalg.norm(matrix.astype(np.float32), axis=1).clip(min=1)
        return _Embeddings(np.array(self._embedded_rows[model]), matrix, norms)

    def _count_words(self, text: str) -> Counter[int]:
        """Return how often the text has each word's term. Stop words are left out."""
        terms = map(self._word_term, split(text))
        return Counter(filter(None, terms))

    def _add_named_days(self, turn: Turn, first_row: int, boundaries: list[int]) -> None:
        for span in turn.extraction.entities:
            if isinstance(span.value, Days):
                row = first_row + bisect(boundaries, span.start)
                first_day = span.value.value
                last_day = span.value.end or first_day
                self.named_days.append((row, first_day.toordinal(), last_day.toordinal()))

    def _add_vectors(self, packed_vectors: str, text: str, rows: range) -> None:
        """Add a turn's vectors, unless they were made from another text."""
        if model := vectors.model_of(packed_vectors, text):
            self.vectors[model].append(vectors.unpack(packed_vectors, len(rows)))
            self._embedded_rows[model].extend(rows)


def _word_term(word: str) -> int | None:
    """Return the term that a word is indexed under, or None for a stop word."""
    word_stem = stem(word)
    return term_hash(word_stem) if word_stem else None
