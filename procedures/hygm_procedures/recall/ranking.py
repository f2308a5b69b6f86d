"""Scores every passage of a user against a question, and picks the best.

A passage's score is a weighted sum of five signals, each between 0 and 1:

- words: BM25 of the question's words in the passage
- session words: BM25 of the same words in the passage's whole session
- meaning: the cosine between the embeddings of the question and the passage
- facts: BM25 of the question's names and relations among the passage's facts
- speaker: 1 unless the assistant said it

A passage is returned only if it is in scope, and matches by words, meaning or facts.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.core.ids import Id
from hygm_procedures.recall.block import Block, Column, Floats, Integers, Mask, Occurrences, microseconds, value_hash
from hygm_procedures.recall.periods import Period

# These were chosen on the tuning half of benchmarks/recall.py.
WORDS_WEIGHT = 0.15
MEANING_WEIGHT = 1.0
FACTS_WEIGHT = 0.03
SESSION_WORDS_WEIGHT = 0.3
"""A session's words count because the words of a question are often spread over several turns."""
SPEAKER_WEIGHT = 0.2
"""What a person said should outrank the assistant's longer answer on the same subject."""
MIN_COSINE = 0.2
"""A passage matches by meaning if its cosine is at least this."""

# BM25's usual parameters: how soon repeats of a term stop counting, and how much a long document is penalised.
_K1 = 1.2
_B = 0.75


@dataclass(frozen=True)
class Scope:
    """Which passages may be returned. A field that is None sets no limit."""

    since: datetime | None = None
    until: datetime | None = None
    period: Period | None = None
    """The days that the question is about. A passage must have been said on one of them, or name one."""
    sessions: Collection[Id] | None = None
    roles: Collection[str] | None = None


class Hit(NamedTuple):
    """A ranked passage: its turn's key, its offsets in that turn's text, and its score."""

    turn: str
    start: int
    end: int
    score: float


class Ranking:
    """The scores of one question. Call the `add_` methods for the signals that are wanted, and then `best`.

    The passages of all the blocks are numbered in one sequence of rows, and the arrays here have an item for each row.
    Word frequencies are counted within the scope, so passages outside it have no effect on any score.
    """

    def __init__(self, blocks: Sequence[Block], scope: Scope) -> None:
        self._blocks = blocks
        # Block n has the rows from _block_starts[n] up to _block_starts[n + 1].
        self._block_starts = np.cumsum([0] + [len(block.passages) for block in blocks])
        self._passages = np.concatenate([block.passages for block in blocks])
        self._in_scope = self._scope_mask(scope)
        # With a period, every passage matches: "What did I do last weekend?" is answered by all that was said then.
        self._matched = np.full(len(self._passages), scope.period is not None)
        said_by_a_person = self._passages[:, Column.ROLE] != value_hash("assistant")
        self._scores = SPEAKER_WEIGHT * said_by_a_person

    def add_words(self, terms: list[int]) -> None:
        """Add the scores for these word terms, both in each passage and in its whole session."""
        occurrences = self._find_terms(terms)
        lengths = np.where(self._in_scope, self._passages[:, Column.LENGTH], 0)
        self._add_scores(WORDS_WEIGHT, _bm25(occurrences, lengths, self._in_scope))
        # A session's score raises the rank of its passages, but does not make any of them match.
        self._scores += SESSION_WORDS_WEIGHT * self._session_scores(occurrences, lengths)

    def add_facts(self, terms: list[int]) -> None:
        """Add the scores for these terms of names and relations. A passage's length makes no difference to them."""
        equal_lengths = np.ones(len(self._passages), np.int64)
        self._add_scores(FACTS_WEIGHT, _bm25(self._find_terms(terms), equal_lengths, self._in_scope))

    def add_meaning(self, model: str, vector: NDArray[np.float32]) -> int:
        """Add the scores for the question's embedding, and return how many passages in scope have none to compare."""
        cosines = np.concatenate([block.cosines(model, vector) for block in self._blocks])
        self._scores += MEANING_WEIGHT * np.nan_to_num(cosines).clip(min=0)
        self._matched |= cosines >= MIN_COSINE
        not_embedded = np.isnan(cosines) & self._in_scope
        return int(not_embedded.sum())

    def best(self, count: int) -> Iterator[Hit]:
        """Yield up to `count` matching passages, best first. Of two with the same score, the later comes first."""
        rows = np.flatnonzero(self._matched & self._in_scope)
        if len(rows) > count:
            # Drop the rows that cannot be among the best, so that only a few need sorting.
            lowest_kept_score = np.partition(self._scores[rows], -count)[-count]
            rows = rows[self._scores[rows] >= lowest_kept_score]
        scores = self._scores[rows]
        times = self._passages[rows, Column.AT]
        order = np.lexsort((-times, -scores))  # The last key sorts first.
        for row in rows[order[:count]]:
            yield self._hit(row)

    def holds(self, turn: str) -> bool:
        """Return whether the turn with this key has a passage in scope."""
        for number, block in enumerate(self._blocks):
            if turn in block.keys:
                rows_in_block = np.flatnonzero(block.passages[:, Column.TURN] == block.keys.index(turn))
                if self._in_scope[self._block_starts[number] + rows_in_block].any():
                    return True
        return False

    def _hit(self, row: int) -> Hit:
        block_number = int(self._block_starts.searchsorted(row, "right")) - 1
        block = self._blocks[block_number]
        passage = self._passages[row].tolist()
        turn_key = block.keys[passage[Column.TURN]]
        return Hit(turn_key, passage[Column.START], passage[Column.END], float(self._scores[row]))

    def _add_scores(self, weight: float, scores: Floats) -> None:
        """Add one signal, and mark the passages that have any of it as matching."""
        self._scores += weight * scores
        self._matched |= scores > 0

    def _find_terms(self, terms: list[int]) -> Occurrences:
        """Return where the terms occur among the passages in scope."""
        term_array = np.array(terms, np.uint32)
        by_block = [block.occurrences(term_array) for block in self._blocks]
        term_positions, rows_in_block, counts = np.hstack(by_block)
        occurrences_per_block = [occurrences.shape[1] for occurrences in by_block]
        rows = rows_in_block + np.repeat(self._block_starts[:-1], occurrences_per_block)
        in_scope = self._in_scope[rows]
        return Occurrences(term_positions[in_scope], rows[in_scope], counts[in_scope])

    def _session_scores(self, occurrences: Occurrences, lengths: Integers) -> Floats:
        """Return, for each passage, the BM25 score of its whole session taken as one document."""
        _, session_of_row = np.unique(self._passages[:, Column.SESSION], return_inverse=True)
        session_lengths = np.bincount(session_of_row, weights=lengths)
        scores = _bm25(_sum_by_session(occurrences, session_of_row), session_lengths, in_scope=session_lengths > 0)
        return scores[session_of_row]

    def _scope_mask(self, scope: Scope) -> Mask:
        """Return whether each passage is in the scope."""
        in_scope = self._said_between(scope.since, scope.until)
        if scope.sessions is not None:
            in_scope &= self._has_one_of(Column.SESSION, scope.sessions)
        if scope.roles is not None:
            in_scope &= self._has_one_of(Column.ROLE, scope.roles)
        if scope.period is not None:
            in_scope &= self._said_between(*scope.period.moments()) | self._names_a_day_of(scope.period)
        return in_scope

    def _said_between(self, first: datetime | None, last: datetime | None) -> Mask:
        """Return whether each passage was said from `first` to `last`, both included. None sets no limit."""
        earliest = microseconds(first) if first else -np.inf
        latest = microseconds(last) if last else np.inf
        times = self._passages[:, Column.AT]
        return (times >= earliest) & (times <= latest)

    def _has_one_of(self, column: Column, values: Collection[object]) -> Mask:
        """Return whether each passage has one of these values in the column."""
        return np.isin(self._passages[:, column], [value_hash(value) for value in values])

    def _names_a_day_of(self, period: Period) -> Mask:
        """Return whether each passage names a date within the period."""
        first_day = period.first.toordinal()
        last_day = period.last.toordinal()
        return np.concatenate([block.names_date_between(first_day, last_day) for block in self._blocks])


def _sum_by_session(occurrences: Occurrences, session_of_row: Integers) -> Occurrences:
    """Turn occurrences in passages into occurrences in sessions, by adding up each term's counts in each session."""
    sessions = session_of_row[occurrences.documents]
    # Each pair of a term and a session is packed into one number, which np.unique can group quickly.
    base = len(session_of_row)
    pairs, pair_of_occurrence = np.unique(occurrences.terms * base + sessions, return_inverse=True)
    counts = np.bincount(pair_of_occurrence, weights=occurrences.counts).astype(np.int64)
    return Occurrences(terms=pairs // base, documents=pairs % base, counts=counts)


def _bm25(occurrences: Occurrences, lengths: Integers, in_scope: Mask) -> Floats:
    """Return each document's BM25 score, scaled so that the best document has 1.

    `lengths` and `in_scope` have an item for each document.
    """
    terms, documents, counts = occurrences
    if len(terms) == 0:
        return np.zeros(len(lengths))
    documents_with_term = np.bincount(terms)[terms]
    idf = np.log1p((in_scope.sum() - documents_with_term + 0.5) / (documents_with_term + 0.5))
    average_length = max(lengths[in_scope].mean(), 1)
    length_penalty = _K1 * (1 - _B + _B * lengths[documents] / average_length)
    term_scores = idf * counts / (counts + length_penalty)
    scores = np.bincount(documents, weights=term_scores, minlength=len(lengths))
    return np.asarray(scores / scores.max(), np.float64)
