from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.recall.passages import MAX_PASSAGE_LENGTH, bounds_of

PIECES = st.sampled_from(["word ", "End. ", "\n", " " * 900, "x" * 900, "。", "A long sentence goes on and on " * 9])


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=30).map("".join))
def test_passages_are_short_and_lose_nothing_but_white_space(text):
    passages = [text[start:end].strip() for start, end in bounds_of(text)]
    assert all(0 < len(passage) <= MAX_PASSAGE_LENGTH for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())
