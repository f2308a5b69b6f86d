"""Builds a block of recall's index from its turns."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import Days
from hygm_procedures.recall import vectors
from hygm_procedures.recall.block import Block, Embeddings, PassageColumn, TurnColumn, microseconds, run_starts
from hygm_procedures.recall.passages import bounds_of
from hygm_procedures.recall.replies import closing_question
from hygm_procedures.recall.terms import fact_terms_of, speaker_hash, term_hash, value_hash
from hygm_procedures.recall.words import split, stem


class Shelved(NamedTuple):
    """A turn to index, with its key and, if it has been embedded, its packed vectors."""

    key: str
    turn: Turn
    vectors: str | None


def build_block(turns: Iterable[Shelved]) -> Block:
    """Return the index of these turns. A turn's vectors are left out if they were made from another text."""
    builder = _BlockBuilder()
    for shelved in turns:
        builder.add_turn(shelved)
    return builder.block()


class _BlockBuilder:
    """Collects a block's contents in lists, one turn at a time. A passage is known by its row in `_passages`."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._outdated_turns = 0
        self._turns: list[tuple[int, ...]] = []
        self._passages: list[tuple[int, ...]] = []
        self._postings: list[tuple[int, int, int]] = []
        self._days: list[tuple[int, int, int]] = []
        self._tags: list[tuple[int, int]] = []
        self._vectors: dict[str, list[NDArray[np.int8]]] = defaultdict(list)
        self._embedded_passages: dict[str, list[int]] = defaultdict(list)
        self._word_term = cache(_word_term)

    def add_turn(self, shelved: Shelved) -> None:
        """Cut the turn into passages, and add them with their terms, dates and vectors."""
        key, turn, packed_vectors = shelved
        bounds = bounds_of(turn.text)
        first_row = len(self._passages)
        later_starts = [start for start, _ in bounds[1:]]

        def row_at(offset: int) -> int:
            return first_row + bisect(later_starts, offset)

        fact_terms = defaultdict(set)
        for term, offset in fact_terms_of(turn):
            fact_terms[row_at(offset)].add(term)
        for start, end in bounds:
            self._add_passage(turn, start, end, fact_terms[row_at(start)])
        for offset, first_day, last_day in _days_in(turn):
            self._days.append((row_at(offset), first_day.toordinal(), last_day.toordinal()))

        model = vectors.model_of(packed_vectors, turn.text)
        if packed_vectors and model and bounds:
            rows = [row_at(start) for start, _ in vectors.embedded_bounds(packed_vectors, turn.text)]
            self._vectors[model].append(vectors.unpack(packed_vectors, len(rows)))
            self._embedded_passages[model] += rows
            if not vectors.is_by_piece(packed_vectors):
                self._outdated_turns += 1
        self._tags += [(len(self._turns), value_hash(tag)) for tag in turn.tags]
        self._keys.append(key)
        self._turns.append(_turn_row(turn))

    def block(self) -> Block:
        postings = np.array(sorted(self._postings), np.uint32).reshape(-1, 3)
        first_postings = run_starts(postings[:, 0])
        return Block(
            keys=self._keys,
            outdated_turns=self._outdated_turns,
            turns=np.array(self._turns, np.int64).reshape(-1, len(TurnColumn)),
            passages=np.array(self._passages, np.int32).reshape(-1, len(PassageColumn)),
            terms=postings[first_postings, 0],
            term_bounds=np.append(first_postings, len(postings)).astype(np.int32),
            postings=postings[:, 1:].astype(np.int32),
            days=np.array(self._days, np.int32).reshape(-1, 3),
            tags=np.array(self._tags, np.int64).reshape(-1, 2),
            embeddings={model: self._embeddings(model) for model in self._vectors},
        )

    def _add_passage(self, turn: Turn, start: int, end: int, fact_terms: set[int]) -> None:
        """Add a passage of the turn that is being added. Its speaker's name counts among its words."""
        row = len(self._passages)
        speaker_words = split(turn.speaker or "")
        word_terms = (self._word_term(word) for word in split(turn.text[start:end]) + speaker_words)
        counts = Counter(term for term in word_terms if term is not None)
        self._passages.append((len(self._turns), start, end, counts.total(), bool(fact_terms)))
        counts.update(fact_terms | {term_hash("speaker", word) for word in speaker_words})
        self._postings += [(term, row, count) for term, count in counts.items()]

    def _embeddings(self, model: str) -> Embeddings:
        matrix = np.vstack(self._vectors[model])
        passages = np.array(self._embedded_passages[model], np.int32)
        sums = np.add.reduceat(matrix, run_starts(passages), dtype=np.int32)
        return Embeddings(passages, matrix, _norms(matrix), _norms(sums))


def _norms(matrix: NDArray[np.integer]) -> NDArray[np.float32]:
    """Return each row's length, or 1 for a row of zeros. Integers make it the same on every processor."""
    squares = np.square(matrix, dtype=np.int64).sum(axis=1)
    return np.asarray(np.sqrt(squares.clip(min=1)), np.float32)


def _turn_row(turn: Turn) -> tuple[int, ...]:
    """Return the turn's values, in the order of `TurnColumn`."""
    return (
        microseconds(turn.at),
        value_hash(turn.session_id),
        value_hash(turn.turn_id),
        turn.position,
        value_hash(turn.role),
        speaker_hash(turn.speaker),
        closing_question(turn.text) is not None,
    )


def _days_in(turn: Turn) -> Iterator[tuple[int, date, date]]:
    """Yield the offset, first day and last day of each date that the turn names, and of each fact that has one."""
    spans = turn.extraction.entities
    for span in spans:
        if isinstance(span.value, Days):
            yield span.start, span.value.value, span.value.end or span.value.value
    for relation in turn.extraction.relations:
        first_day = relation.first_day or relation.last_day
        if first_day and not relation.refused:
            yield max(spans[relation.head].start, spans[relation.tail].start), first_day, relation.last_day or first_day


def _word_term(word: str) -> int | None:
    """Return the term that a word is indexed under, or None for a stop word."""
    word_stem = stem(word)
    return term_hash("word", word_stem) if word_stem else None
