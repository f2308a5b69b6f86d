"""Chooses typed mentions and relations from their scores, with the same result as GLiNER2's greedy decoder.

A link is a likely relation between two spans. An edge is a link with a type for each of its spans.

GLiNER2's decoder lists every edge of every link, and takes them from the best down while they add to the score and
overlap nothing. Then it takes the mentions that are in no relation. Here each link puts only its best edge in the
queue, and that edge is replaced when one of the link's spans is given a type.

Spans, types, relations and links are all referred to by their indexes.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TOP_PER_TYPE = 32
"""GLiNER2 considers only this many of a type's best spans, and any other that a link could give the type."""


class Link(NamedTuple):
    """A relation that the model finds likely between two spans, and the types that its ends may have."""

    logit: float
    relation: int
    head: int
    tail: int
    head_types: Sequence[int]
    tail_types: Sequence[int]


class _Edge(NamedTuple):
    """A link with a type for each end. The scores are negated so that the best edge sorts first."""

    negated_score: float
    negated_link_logit: float
    link: int
    head_type: int
    tail_type: int


def decode(
    spans: Sequence[Sequence[int]], logits: NDArray[np.float32], links: Sequence[Link]
) -> tuple[dict[int, int], list[Link]]:
    """Return the type of each chosen span, and the chosen links.

    `spans` are (start, end) in words, and `logits` is [spans, types].
    """
    decoder = _Decoder(spans, logits, links)
    chosen_links = decoder.take_links()
    decoder.take_lone_mentions()
    return decoder.type_by_span, chosen_links


class _Decoder:
    """The state of decoding one window: the spans that have been taken so far, with their types."""

    def __init__(self, spans: Sequence[Sequence[int]], logits: NDArray[np.float32], links: Sequence[Link]) -> None:
        self.type_by_span: dict[int, int] = {}
        self._spans = spans
        self._logits = logits
        self._links = links
        self._taken_word_bits = 0
        self._links_by_span: dict[int, list[int]] = defaultdict(list)
        for link_index, link in enumerate(links):
            self._links_by_span[link.head].append(link_index)
            self._links_by_span[link.tail].append(link_index)
        # Lists are much faster than an array at reading one number.
        self._logits_by_span: dict[int, list[float]] = {span: logits[span].tolist() for span in self._links_by_span}

    def take_links(self) -> list[Link]:
        """Take edges from the best down, give their spans their types, and return their links."""
        best_edges = [self._best_edge(link_index) for link_index in range(len(self._links))]
        heap = sorted(edge for edge in best_edges if edge is not None)
        chosen_links = []
        while heap:
            edge = heapq.heappop(heap)
            link = self._links[edge.link]
            was_replaced = edge is not best_edges[edge.link]
            if was_replaced or self._has_overlap(link):
                continue
            chosen_links.append(link)
            for link_index in self._take_ends(edge):
                replacement = self._best_edge(link_index, after=edge)
                best_edges[link_index] = replacement
                if replacement is not None:
                    heapq.heappush(heap, replacement)
        return chosen_links

    def take_lone_mentions(self) -> None:
        """Take the typed spans with a positive logit, from the best down, skipping those that overlap a taken one."""
        spans, types = np.nonzero(self._logits > 0)
        best_first = np.argsort(-self._logits[spans, types], kind="stable")
        seen_by_type: dict[int, int] = defaultdict(int)
        for span, span_type in zip(spans[best_first].tolist(), types[best_first].tolist(), strict=True):
            seen_by_type[span_type] += 1
            if self._word_bits(span) & self._taken_word_bits:
                continue
            if seen_by_type[span_type] <= TOP_PER_TYPE or self._some_link_allows(span, span_type):
                self._take_span(span, span_type)

    def _best_edge(self, link_index: int, after: _Edge | None = None) -> _Edge | None:
        """Return the link's best edge that agrees with the types given so far, and does not lower the total score.

        Edges that sort before `after` are left out, because GLiNER2's single pass would already be past them.
        """
        link = self._links[link_index]
        head_logits = self._logits_by_span[link.head]
        tail_logits = self._logits_by_span[link.tail]
        head_types = self._possible_types(link.head, link.head_types)
        tail_types = self._possible_types(link.tail, link.tail_types)
        head_is_new = link.head not in self.type_by_span
        tail_is_new = link.tail not in self.type_by_span
        if head_is_new and tail_is_new:
            head_types = [max(head_types, key=head_logits.__getitem__)]
            tail_types = [max(tail_types, key=tail_logits.__getitem__)]

        edges = []
        for head_type in head_types:
            for tail_type in tail_types:
                # The logit of a span that has been taken is in the total already.
                gain = link.logit
                if head_is_new:
                    gain += head_logits[head_type]
                if tail_is_new:
                    gain += tail_logits[tail_type]
                if gain >= 0:
                    score = link.logit + head_logits[head_type] + tail_logits[tail_type]
                    edge = _Edge(-score, -link.logit, link_index, head_type, tail_type)
                    if after is None or edge > after:
                        edges.append(edge)
        return min(edges, default=None)

    def _possible_types(self, span: int, allowed_types: Sequence[int]) -> Sequence[int]:
        """Return those of the allowed types that the span can still have: all of them, until it has been taken."""
        if span not in self.type_by_span:
            return allowed_types
        span_type = self.type_by_span[span]
        return [span_type] if span_type in allowed_types else []

    def _has_overlap(self, link: Link) -> bool:
        """Return whether the link's ends overlap each other, or an end that is not taken overlaps a taken span."""
        if self._word_bits(link.head) & self._word_bits(link.tail):
            return True
        for span in (link.head, link.tail):
            if span not in self.type_by_span and self._word_bits(span) & self._taken_word_bits:
                return True
        return False

    def _take_ends(self, edge: _Edge) -> set[int]:
        """Take the edge's spans that are not taken yet, and return the other links that touch them."""
        link = self._links[edge.link]
        affected_links = set()
        for span, span_type in ((link.head, edge.head_type), (link.tail, edge.tail_type)):
            if span not in self.type_by_span:
                self._take_span(span, span_type)
                affected_links.update(self._links_by_span[span])
        return affected_links - {edge.link}

    def _some_link_allows(self, span: int, span_type: int) -> bool:
        """Return whether any link has this span as an end that may have this type."""
        for link_index in self._links_by_span.get(span, ()):
            link = self._links[link_index]
            allowed_types = link.head_types if link.head == span else link.tail_types
            if span_type in allowed_types:
                return True
        return False

    def _take_span(self, span: int, span_type: int) -> None:
        self.type_by_span[span] = span_type
        self._taken_word_bits |= self._word_bits(span)

    def _word_bits(self, span: int) -> int:
        """Return a bit mask of the span's words. Two spans overlap if their masks share a bit."""
        start, end = self._spans[span]
        return (1 << end) - (1 << start)
