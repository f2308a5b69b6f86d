"""Works out what each passage borrows from its context: the turns beside its own, and the rest of its session.

`scores` has each passage's own score, and `shares` how much of that it lends, which is 0 for one that may not be seen.
The weights were chosen on the tuning halves of benchmarks/recall.py.
"""

import numpy as np

from hygm_procedures.recall.block import Floats, Integers, PassageColumn, TurnColumn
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
    turns, turn_count = index.turn_of_passage, len(index.turns)
    best = _highest_in_each(turns, scores, turn_count)
    lent = _highest_in_each(turns, scores * shares, turn_count)
    # A long turn often closes with a polite question that the next ignores. Any other question lends in full.
    lengths = _highest_in_each(turns, index.passages[:, PassageColumn.END].astype(np.float64), turn_count)
    is_answered = (lengths[earlier] <= MAX_PASSAGE_LENGTH) | (lengths[later] <= LONGEST_BARE_REPLY)
    lent_by_question = np.where(is_answered, best[earlier], lent[earlier])
    asks = index.turns[earlier, TurnColumn.ASKS]

    borrowed = np.zeros(turn_count)
    borrowed[later] = np.where(asks, QUESTION_WEIGHT * lent_by_question, PREVIOUS_TURN_WEIGHT * lent[earlier])
    borrowed[earlier] += NEXT_TURN_WEIGHT * lent[later]
    return borrowed[turns]


def from_session(index: Index, scores: Floats, shares: Floats) -> Floats:
    """Return what each passage gets from the best passage of its session, and from the mean of them all."""
    sessions = index.session_of_passage
    lent = scores * shares
    mean = np.bincount(sessions, weights=lent) / (np.bincount(sessions, weights=shares) + _PRIOR_PASSAGES)
    best = _highest_in_each(sessions, lent, len(mean))
    borrowed: Floats = SESSION_BEST_WEIGHT * best + SESSION_MEAN_WEIGHT * mean
    return borrowed[sessions]


def _highest_in_each(groups: Integers, values: Floats, group_count: int) -> Floats:
    """Return the highest value in each turn or session, given the one that each passage is in. An empty one has 0."""
    highest = np.zeros(group_count)
    np.maximum.at(highest, groups, values)
    return highest
