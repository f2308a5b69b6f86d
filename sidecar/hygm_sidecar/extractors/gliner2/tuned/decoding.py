"""Chooses typed mentions and relations from their scores, as GLiNER2's greedy decoder does.

That decoder lists an edge for every pair of spans under every pair of types, takes them from the best down while
they add to the score and overlap nothing, and then takes lone mentions. Here each pair of spans offers only its
best edge, and offers another when one of its spans is given a type.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TOP_PER_TYPE = 32


class Link(NamedTuple):
    """A relation that the model finds likely between two spans, and the types that its ends may have."""

    logit: float
    relation: int
    head: int
    tail: int
    head_types: Sequence[int]
    tail_types: Sequence[int]


class _Edge(NamedTuple):
    """Sorts from the best down."""

    cost: float
    doubt: float
    link: int
    head_type: int
    tail_type: int


def decode(
    spans: Sequence[Sequence[int]], logits: NDArray[np.float32], links: Sequence[Link]
) -> tuple[dict[int, int], list[Link]]:
    """The type of each chosen span, and the chosen links. `logits` is by span and then by type."""
    choice = _Choice(spans, logits, links)
    chosen = list(choice.take_links())
    choice.take_lone_mentions()
    return choice.types, chosen


class _Choice:
    def __init__(self, spans: Sequence[Sequence[int]], logits: NDArray[np.float32], links: Sequence[Link]) -> None:
        self.types: dict[int, int] = {}
        self._spans, self._logits, self._links = spans, logits, links
        self._covered = 0
        self._touching: dict[int, list[int]] = defaultdict(list)
        for number, link in enumerate(links):
            self._touching[link.head].append(number)
            self._touching[link.tail].append(number)
        self._scores: dict[int, list[float]] = {span: logits[span].tolist() for span in self._touching}

    def take_links(self) -> Iterator[Link]:
        offers = [self._offer(number) for number in range(len(self._links))]
        heap = sorted(filter(None, offers))
        while heap:
            edge = heapq.heappop(heap)
            link = self._links[edge.link]
            ends = {link.head: edge.head_type, link.tail: edge.tail_type}
            new = [span for span in ends if span not in self.types]
            if edge is not offers[edge.link] or self._words(link.head) & self._words(link.tail):
                continue
            if any(self._words(span) & self._covered for span in new):
                continue
            for span in new:
                self._take(span, ends[span])
            for number in {number for span in new for number in self._touching[span]} - {edge.link}:
                offers[number] = offer = self._offer(number, after=edge)
                if offer:
                    heapq.heappush(heap, offer)
            yield link

    def take_lone_mentions(self) -> None:
        spans, types = np.nonzero(self._logits > 0)
        order = np.argsort(-self._logits[spans, types], kind="stable")
        ranks: dict[int, int] = defaultdict(int)
        for span, label in zip(spans[order].tolist(), types[order].tolist(), strict=True):
            ranks[label] += 1
            if not self._words(span) & self._covered and (ranks[label] <= TOP_PER_TYPE or self._linked(span, label)):
                self._take(span, label)

    def _offer(self, number: int, after: _Edge | None = None) -> _Edge | None:
        """The link's best edge that suits the types given so far, adds to the score, and has not been passed."""
        link = self._links[number]
        of_head, of_tail = self._scores[link.head], self._scores[link.tail]
        heads, tails = self._open_types(link.head, link.head_types), self._open_types(link.tail, link.tail_types)
        new_head, new_tail = link.head not in self.types, link.tail not in self.types
        if new_head and new_tail:
            heads, tails = [max(heads, key=of_head.__getitem__)], [max(tails, key=of_tail.__getitem__)]
        edges = (
            _Edge(-(link.logit + of_head[head] + of_tail[tail]), -link.logit, number, head, tail)
            for head in heads
            for tail in tails
            if link.logit + new_head * of_head[head] + new_tail * of_tail[tail] >= 0
        )
        return min((edge for edge in edges if after is None or edge > after), default=None)

    def _open_types(self, span: int, allowed: Sequence[int]) -> Sequence[int]:
        if span not in self.types:
            return allowed
        return [self.types[span]] if self.types[span] in allowed else []

    def _linked(self, span: int, label: int) -> bool:
        links = (self._links[number] for number in self._touching.get(span, ()))
        return any(label in (link.head_types if link.head == span else link.tail_types) for link in links)

    def _take(self, span: int, label: int) -> None:
        self.types[span] = label
        self._covered |= self._words(span)

    def _words(self, span: int) -> int:
        """A bit for each of its words."""
        start, end = self._spans[span]
        return (1 << end) - (1 << start)
