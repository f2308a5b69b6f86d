from itertools import count, islice

from hypothesis import given, settings
from hypothesis import strategies as st

from hygm_procedures.facts.superseding.paged_lines import FIRST_PAGE, PagedLines, starts_a_page

STARTS = list(islice(filter(starts_a_page, (f"{number * 7919 % 10007:05}" for number in count())), 5))
LINES = st.sampled_from([*STARTS, *(f"{number:05}" for number in range(0, 10007, 1000))])


def opened(stored):
    return PagedLines(stored.get(FIRST_PAGE), " ".join(sorted(stored)), stored.get)


def saved(stored, paged):
    pages = {start: text for start, text in (stored | paged.pages_to_save()).items() if text}
    assert paged.starts == sorted({FIRST_PAGE, *pages})
    return pages


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(LINES, max_size=6), max_size=8), LINES)
def test_the_same_lines_make_the_same_pages_however_they_came_and_went(calls, bound):
    stored, held = {}, set()
    for lines in calls:
        paged = opened(stored)
        for line in lines:
            paged.change(line, adding=line not in held)
            held ^= {line}
        stored = saved(stored, paged)
        assert stored == saved({}, PagedLines("\n".join(sorted(held))))
        for reader in (paged, opened(stored)):
            assert list(reader.lines_from(bound)) == sorted(line for line in held if line >= bound)
            assert list(reader.lines_before(bound)) == sorted((line for line in held if line < bound), reverse=True)
