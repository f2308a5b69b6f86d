"""Scores passages, or whole sessions, by the terms that they share with a question."""

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.recall.block import Floats, Integers, Mask
from hygm_procedures.recall.index import Occurrences

_K1 = 1.2
"""How soon repeats of a term stop counting."""
PASSAGE_LENGTH_PENALTY = 0.3
"""This is BM25's `b`. It is low for passages, since a turn of two words is seldom the one that is wanted."""
SESSION_LENGTH_PENALTY = 0.75


def bm25(occurrences: Occurrences, lengths: NDArray[np.number], in_scope: Mask, length_penalty: float) -> Floats:
    """Return each document's score. `lengths` and `in_scope` have an item for each, and only those in scope count."""
    terms, documents, counts = occurrences.where(in_scope[occurrences.documents])
    if len(terms) == 0:
        return np.zeros(len(lengths))
    documents_with_term = np.bincount(terms)[terms]
    idf = np.log1p((in_scope.sum() - documents_with_term + 0.5) / (documents_with_term + 0.5))
    relative_lengths = lengths[documents] / max(lengths[in_scope].mean(), 1)
    term_scores = idf * counts / (counts + _K1 * (1 - length_penalty + length_penalty * relative_lengths))
    return np.asarray(np.bincount(documents, weights=term_scores, minlength=len(lengths)), np.float64)


def sum_by_session(occurrences: Occurrences, shares: Floats, session_of_passage: Integers) -> Occurrences:
    """Turn occurrences in passages into occurrences in sessions, by adding up each passage's share of its counts."""
    terms, passages, counts = occurrences.where(shares[occurrences.documents] > 0)
    # Each pair of a term and a session is packed into one number, which np.unique can group quickly.
    pairs, pair_of_occurrence = np.unique((terms << 32) + session_of_passage[passages], return_inverse=True)
    sums = np.asarray(np.bincount(pair_of_occurrence, weights=counts * shares[passages]), np.float64)
    return Occurrences(terms=pairs >> 32, documents=pairs & 0xFFFF_FFFF, counts=sums)
