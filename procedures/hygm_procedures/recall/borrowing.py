"""Works out what each passage borrows from its context: the turns beside its own, and the rest of its session.

`scores` has each passage's own score, and `shares` how much of that it lends, which is 0 for one that may not be seen.
The weights were chosen on the tuning halves of benchmarks/recall.py.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.recall.block import Floats, Integers, PassageColumn
from hygm_procedures.recall.index import Index
from hygm_procedures.recall.passages import MAX_PASSAGE_LENGTH
from hygm_procedures.recall.replies import LONGEST_BARE_REPLY

PREVIOUS_TURN_WEIGHT = 0.15
QUESTION_WEIGHT = 0.45
"""This takes the place of `PREVIOUS_TURN_WEIGHT` when the previous turn asks something."""
NEXT_TURN_WEIGHT = 0.15
SESSION_BEST_WEIGHT = 0.3
SESSION_MEAN_WEIGHT = 0.6
"""A session that keeps to the subject counts for more than one that touches on it once."""
_PRIOR_PASSAGES = 2
"""A session's mean counts this many more passages that score 0, so that one passage alone is not a subject."""


def from_neighbours(index: Index, scores: Floats, shares: Floats) -> Floats:
    """Return what each passage gets from the best passages of the turns before and after its own."""
    earlier, later = index.adjacent_turns
    _, replies = index.questions_and_replies
    lent = _highest_in_each(index.turn_of_passage, scores * shares, len(index.turns))
    borrowed = np.zeros_like(lent)
    borrowed[later] = PREVIOUS_TURN_WEIGHT * lent[earlier]
    borrowed[replies] = QUESTION_WEIGHT * _lent_by_questions(index, scores, lent)
    borrowed[earlier] += NEXT_TURN_WEIGHT * lent[later]
    return borrowed[index.turn_of_passage]


def from_session(index: Index, scores: Floats, shares: Floats) -> Floats:
    """Return what each passage gets from the best passage of its session, and from the mean of them all."""
    sessions = index.session_of_passage
    lent = scores * shares
    mean = np.bincount(sessions, weights=lent) / (np.bincount(sessions, weights=shares) + _PRIOR_PASSAGES)
    best = _highest_in_each(sessions, lent, len(mean))
    borrowed: Floats = SESSION_BEST_WEIGHT * best + SESSION_MEAN_WEIGHT * mean
    return borrowed[sessions]


def _lent_by_questions(index: Index, scores: Floats, lent: Floats) -> Floats:
    """Return what each question lends to its reply, given what each turn lends to any other neighbour."""
    questions, replies = index.questions_and_replies
    lengths = _highest_in_each(index.turn_of_passage, index.passages[:, PassageColumn.END], len(index.turns))
    # A long turn often closes with a polite question that the next ignores. Any other question lends in full.
    is_answered = (lengths <= MAX_PASSAGE_LENGTH)[questions] | (lengths <= LONGEST_BARE_REPLY)[replies]
    in_full = _highest_in_each(index.turn_of_passage, scores, len(index.turns))[questions]
    return np.where(is_answered, in_full, lent[questions])


def _highest_in_each(groups: Integers, values: NDArray[Any], group_count: int) -> NDArray[Any]:
    """Return the highest value in each turn or session, given the one that each passage is in. An empty one has 0."""
    highest = np.zeros(group_count, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest
