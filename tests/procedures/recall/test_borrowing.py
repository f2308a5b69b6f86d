import numpy as np
import pytest

from hygm_procedures.recall import borrowing
from hygm_procedures.recall.block_builder import build_block
from hygm_procedures.recall.index import Index
from tests.support.shelved import shelved

LONG_QUESTION = "A kayak needs a paddle. " * 40 + "Is there anything else?"
LONG_REPLY = "I must now tidy the garage. " * 5


def index_of(*sessions):
    turns = [
        shelved(session, position, text)
        for session, texts in enumerate(sessions)
        for position, text in enumerate(texts)
    ]
    return Index([build_block(turns)])


@pytest.mark.parametrize(
    ("question", "reply", "share_that_counts"),
    [("Which kayak?", LONG_REPLY, 1), (LONG_QUESTION, "The red one.", 1), (LONG_QUESTION, LONG_REPLY, 0.2)],
    ids=["a short question", "a bare reply", "two long turns"],
)
def test_a_question_lends_in_full_unless_it_closes_a_long_turn_and_the_next_stands_alone(
    question, reply, share_that_counts
):
    index = index_of([question, reply])
    asks = index.turn_of_passage == 0
    borrowed = borrowing.from_neighbours(index, np.where(asks, 1.0, 0.0), np.where(asks, 0.2, 1.0))
    assert borrowed[-1] == pytest.approx(borrowing.QUESTION_WEIGHT * share_that_counts)


def test_a_session_that_keeps_to_the_subject_lends_more_than_one_that_touches_on_it():
    index = index_of(["a", "b", "c"], ["d", "e", "f"])
    borrowed = borrowing.from_session(index, np.array([2.0, 2, 2, 2, 0, 0]), np.ones(6))
    assert borrowed[0] > borrowed[3] > 0


def test_a_passage_that_may_not_be_seen_changes_nothing_that_the_others_borrow():
    with_it = borrowing.from_session(index_of(["a", "b", "c"]), np.array([2.0, 1, 9]), np.array([1.0, 1, 0]))
    without_it = borrowing.from_session(index_of(["a", "b"]), np.array([2.0, 1]), np.ones(2))
    assert with_it[:2] == pytest.approx(without_it)
