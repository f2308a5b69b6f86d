from datetime import UTC, datetime, timedelta

from hypothesis import example, given, settings
from hypothesis import strategies as st

from hygm_procedures.facts.superseding.paged_lines import PagedLines
from hygm_procedures.facts.superseding.timeline import TAIL_LENGTH, Event, Timeline, moment_of

CLAIMS = st.tuples(st.integers(0, 6), st.booleans(), st.sampled_from("abc"), st.booleans())


def event(day, negated, tail):
    at = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(day)
    return Event(moment_of(at, "s", 0), negated, tail * TAIL_LENGTH, at, "turn")


def endings(timeline, claims):
    found = {(claim[:3], claim[3]): event(*claim[:3]) for claim in claims if not claim[1]}
    ends = {key: timeline.ending(stated.at, stated.moment, stated.tail, echo=key[1]) for key, stated in found.items()}
    return {key: ending and ending.at for key, ending in ends.items()}


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(CLAIMS, max_size=14))
@example([(0, False, "c", False), (0, False, "b", True), (3, False, "c", False)])
def test_a_change_names_every_tail_whose_facts_it_moves(changes):
    timeline, held = Timeline(PagedLines(), PagedLines()), set()
    for claim in changes:
        before = endings(timeline, held)
        named = timeline.change(event(*claim[:3]).as_line(), echo=claim[3], adding=claim not in held)
        held ^= {claim}
        after = endings(timeline, held)
        assert {key[0][2] * TAIL_LENGTH for key in before.keys() & after.keys() if before[key] != after[key]} <= named
