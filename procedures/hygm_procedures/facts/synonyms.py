"""Finds pairs of labels that the model keeps giving to the same things, and that may therefore be synonyms."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

MIN_SHARED = 3
"""Two labels are reported only if at least this many things have both."""


class Overlap(NamedTuple):
    """Two labels that were given to some of the same things."""

    rarer: str
    commoner: str
    shared: int
    """The number of things that have both labels."""
    of_rarer: int
    """The number of things that have the rarer label."""
    of_commoner: int
    """The number of things that have the commoner label."""


def overlaps(labelled_things: Iterable[tuple[Hashable, str]]) -> list[Overlap]:
    """Return the overlaps, largest first, given pairs of a thing and a label that it got."""
    labels_by_thing: dict[Hashable, set[str]] = {}
    for thing, label in labelled_things:
        labels_by_thing.setdefault(thing, set()).add(label)
    return overlaps_among(Counter(frozenset(labels) for labels in labels_by_thing.values()))


def overlaps_among(label_sets: Mapping[frozenset[str], int]) -> list[Overlap]:
    """Return the overlaps, largest first, given how many things got each set of labels."""
    label_counts: Counter[str] = Counter()
    for labels, count in label_sets.items():
        for label in labels:
            label_counts[label] += count

    pair_counts: Counter[tuple[str, str]] = Counter()
    for labels, count in label_sets.items():
        rarest_first = sorted(labels, key=lambda label: (label_counts[label], label))
        for pair in combinations(rarest_first, 2):
            pair_counts[pair] += count

    frequent_overlaps = [
        Overlap(rarer, commoner, shared, label_counts[rarer], label_counts[commoner])
        for (rarer, commoner), shared in pair_counts.items()
        if shared >= MIN_SHARED
    ]
    return sorted(frequent_overlaps, key=lambda overlap: (-overlap.shared, overlap))
