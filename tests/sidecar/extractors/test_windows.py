from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_sidecar.extractors.windows import MAX_TOKENS, MAX_WORDS, Window, Word, join, split


def words(tokens):
    return [Word(2 * index, 2 * index + 1, count) for index, count in enumerate(tokens)]


def extraction(*spans, relations=()):
    return Extraction(
        entities=[
            Span(label=label, start=start, end=end, confidence=confidence) for label, start, end, confidence in spans
        ],
        relations=[
            Relation(label="r", head=head, tail=tail, confidence=confidence) for head, tail, confidence in relations
        ],
    )


def test_a_turn_is_one_window_up_to_384_words_and_overlapping_ones_past_that():
    assert list(split(words([1] * 384))) == [Window(0, 767)]
    assert list(split(words([1] * 385))) == [Window(0, 767), Window(640, 769)]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, 100), min_size=1, max_size=8), st.integers(1, 300))
def test_windows_cover_every_word_within_both_budgets(pattern, repeats):
    all_words = words(pattern * repeats)
    cut = list(split(all_words))
    assert (cut[0].start, cut[-1].end) == (0, all_words[-1].end)
    assert all(first.start < second.start < first.end for first, second in pairwise(cut))
    for window in cut:
        inside = [word for word in all_words if window.start <= word.start < window.end]
        assert len(inside) <= MAX_WORDS
        assert sum(word.tokens for word in inside) <= MAX_TOKENS


def test_what_two_windows_both_find_is_kept_once():
    first = extraction(("A", 60, 65, 0.7), ("B", 70, 75, 0.9), relations=[(0, 1, 0.6)])
    second = extraction(("A", 10, 15, 0.8), ("B", 20, 25, 0.8), relations=[(0, 1, 0.7)])
    joined = join([Window(0, 100), Window(50, 150)], [first, second])
    assert joined == extraction(("A", 60, 65, 0.8), ("B", 70, 75, 0.9), relations=[(0, 1, 0.7)])


def test_a_name_cut_short_by_its_window_gives_way_to_the_whole_one():
    first = extraction(("A", 10, 15, 0.9), ("B", 95, 100, 0.99), relations=[(0, 1, 0.9)])
    joined = join([Window(0, 100), Window(50, 150)], [first, extraction(("B", 45, 60, 0.6))])
    assert joined == extraction(("A", 10, 15, 0.9), ("B", 95, 110, 0.6))
