"""Scores every passage of a user by words, meaning and facts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.core.ids import Id
from hygm_procedures.recall.block import Block, Column, Floats, Integers, identifier, microseconds
from hygm_procedures.recall.periods import Period

# These were chosen on the tuning half of benchmarks/recall.py.
WORDS, MEANING, FACTS = 0.15, 1.0, 0.03
SESSION_WORDS = 0.3
"""For the words of a passage's whole session, since a question's are often spread over several turns."""
OWN_WORD = 0.2
"""What a person said outweighs the assistant's longer answer on the same subject."""
LEAST_COSINE = 0.2

_K1, _B = 1.2, 0.75

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Scope:
    since: datetime | None = None
    until: datetime | None = None
    period: Period | None = None
    sessions: Collection[Id] | None = None
    roles: Collection[str] | None = None


class Hit(NamedTuple):
    turn: str
    start: int
    end: int
    score: float


class Ranking:
    """Word frequencies are those within the scope, so what is outside it has no effect."""

    def __init__(self, blocks: Sequence[Block], scope: Scope) -> None:
        self._blocks = blocks
        self._firsts = np.cumsum([0, *(len(block.passages) for block in blocks)])
        self._passages = np.concatenate([block.passages for block in blocks])
        self._inside = self._within(scope)
        # "What did I do last weekend?" is answered by all that was said then.
        self._matched = np.full(len(self._passages), scope.period is not None)
        self._scores = OWN_WORD * (self._passages[:, Column.ROLE] != identifier("assistant"))

    def add_words(self, terms: list[int]) -> None:
        found, lengths = self._occurrences(terms), self._passages[:, Column.LENGTH] * self._inside
        self._add(WORDS, _bm25(found, lengths, self._inside))
        sessions = np.unique(self._passages[:, Column.SESSION], return_inverse=True)[1]
        pairs, pair_of = np.unique(found[0] * len(sessions) + sessions[found[1]], return_inverse=True)
        by_session = np.vstack([*divmod(pairs, len(sessions)), np.bincount(pair_of, found[2]).astype(np.int64)])
        totals = np.bincount(sessions, lengths)
        self._scores += SESSION_WORDS * _bm25(by_session, totals, totals > 0)[sessions]

    def add_facts(self, terms: list[int]) -> None:
        self._add(FACTS, _bm25(self._occurrences(terms), np.ones(len(self._passages), np.int64), self._inside))

    def add_meaning(self, model: str, vector: NDArray[np.float32]) -> int:
        """Gives the number of passages that have no vector to compare."""
        cosines = np.concatenate([block.cosines(model, vector) for block in self._blocks])
        self._scores += MEANING * np.nan_to_num(cosines).clip(min=0)
        self._matched |= cosines >= LEAST_COSINE
        return int((np.isnan(cosines) & self._inside).sum())

    def best(self, count: int) -> Iterator[Hit]:
        """Of two that score the same, the later comes first."""
        rows = np.flatnonzero(self._matched & self._inside)
        if len(rows) > count:
            rows = rows[self._scores[rows] >= np.partition(self._scores[rows], -count)[-count]]
        for row in rows[np.lexsort((-self._passages[rows, Column.AT], -self._scores[rows]))][:count]:
            block = self._blocks[self._firsts.searchsorted(row, "right") - 1]
            turn, start, end = self._passages[row, : Column.LENGTH].tolist()
            yield Hit(block.keys[turn], start, end, float(self._scores[row]))

    def holds(self, turn: str) -> bool:
        """Whether the turn with this key is within the scope."""
        return any(
            self._inside[first:last][block.passages[:, Column.TURN] == block.keys.index(turn)].any()
            for block, first, last in zip(self._blocks, self._firsts, self._firsts[1:], strict=False)
            if turn in block.keys
        )

    def _add(self, weight: float, scores: Floats) -> None:
        self._scores += weight * scores
        self._matched |= scores > 0

    def _occurrences(self, terms: list[int]) -> Integers:
        wanted = np.array(terms, np.uint32)
        found = [block.occurrences(wanted) for block in self._blocks]
        joined = np.hstack(found)
        joined[1] += np.repeat(self._firsts[:-1], [each.shape[1] for each in found])
        return joined[:, self._inside[joined[1]]]

    def _within(self, scope: Scope) -> Mask:
        inside = self._between(scope.since, scope.until)
        for column, values in ((Column.SESSION, scope.sessions), (Column.ROLE, scope.roles)):
            if values is not None:
                inside &= np.isin(self._passages[:, column], list(map(identifier, values)))
        if period := scope.period:
            named = [block.naming(period.first.toordinal(), period.last.toordinal()) for block in self._blocks]
            inside &= self._between(*period.moments()) | np.concatenate(named)
        return inside

    def _between(self, first: datetime | None, last: datetime | None) -> Mask:
        at = self._passages[:, Column.AT]
        return (at >= (microseconds(first) if first else -np.inf)) & (at <= (microseconds(last) if last else np.inf))


def _bm25(occurrences: Integers, lengths: Integers, inside: Mask) -> Floats:
    """Scaled so that the best document has 1."""
    terms, documents, counts = occurrences
    if not len(terms):
        return np.zeros(len(lengths))
    having = np.bincount(terms)[terms]
    rarity = np.log1p((inside.sum() - having + 0.5) / (having + 0.5))
    damping = _K1 * (1 - _B + _B * lengths[documents] / max(lengths[inside].mean(), 1))
    scores = np.bincount(documents, rarity * counts / (counts + damping), len(lengths))
    return np.asarray(scores / scores.max(), np.float64)
