"""Labels that keep firing on the same things."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

LEAST_SHARED = 3


class Overlap(NamedTuple):
    """The two labels, the rarer first, and how many things have both, the rarer and the commoner."""

    rarer: str
    commoner: str
    shared: int
    of_rarer: int
    of_commoner: int


def overlaps(firings: Iterable[tuple[Hashable, str]]) -> list[Overlap]:
    """From each thing and a label that it got. The largest come first."""
    labels: dict[Hashable, set[str]] = {}
    for thing, label in firings:
        labels.setdefault(thing, set()).add(label)
    return overlaps_among(Counter(map(frozenset, labels.values())))


def overlaps_among(label_sets: Mapping[frozenset[str], int]) -> list[Overlap]:
    """Return the overlaps, largest first, given how many things got each set of labels."""
    alone: Counter[str] = Counter()
    for labels, things in label_sets.items():
        alone.update(dict.fromkeys(labels, things))
    together: Counter[tuple[str, str]] = Counter()
    for labels, things in label_sets.items():
        rarest_first = sorted(labels, key=lambda label: (alone[label], label))
        together.update(dict.fromkeys(combinations(rarest_first, 2), things))
    found = (Overlap(a, b, shared, alone[a], alone[b]) for (a, b), shared in together.items() if shared >= LEAST_SHARED)
    return sorted(found, key=lambda overlap: (-overlap.shared, overlap))
