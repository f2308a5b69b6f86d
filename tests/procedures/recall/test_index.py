import numpy as np
import pytest

from hygm_procedures.recall import vectors
from hygm_procedures.recall.block_builder import build_block
from hygm_procedures.recall.index import WHOLE_PASSAGE_SHARE, Index
from tests.support.shelved import shelved

SENTENCE = "This sentence is long enough to be embedded as a piece of its own. "


def keys_of(index, pairs):
    return {(index.key_of(earlier), index.key_of(later)) for earlier, later in zip(*pairs, strict=True)}


def test_sessions_that_take_turns_keep_their_own_neighbours_across_blocks():
    first = build_block([shelved("a", 0, "Which kayak?"), shelved("b", 0, "Hello."), shelved("a", 1, "The red one.")])
    second = build_block([shelved("c", 2, "Anyone?"), shelved("b", 1, "Hi."), shelved("a", 3, "After a gap.")])
    index = Index([first, second])
    assert keys_of(index, index.adjacent_turns) == {("a0", "a1"), ("b0", "b1")}
    assert keys_of(index, index.questions_and_replies) == {("a0", "a1")}
    a, b, _, c, _, _ = index.session_of_passage.tolist()
    assert index.session_of_passage.tolist() == [a, b, a, c, b, a]
    assert len({a, b, c}) == 3


def test_a_cosine_blends_the_closest_piece_with_the_whole_and_is_nan_without_a_vector():
    turns = [
        shelved("a", 0, SENTENCE * 2, [(0, 1), (1, 0)]),
        shelved("a", 1, "Not embedded."),
        shelved("a", 2, "The opposite.", [(-1, 0)]),
    ]
    cosines = Index([build_block(turns)]).cosines(vectors.tag("model"), np.array([1, 0], np.float32))
    blended = (1 - WHOLE_PASSAGE_SHARE) + WHOLE_PASSAGE_SHARE * 0.5**0.5
    assert cosines.tolist() == pytest.approx([blended, np.nan, -1], nan_ok=True)
