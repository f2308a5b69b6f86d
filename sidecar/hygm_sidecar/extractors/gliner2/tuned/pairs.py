"""Picks the pairs of candidate spans that each relation may link, and scores them."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, pad

TOP_PER_ROLE = 12
"""The most spans that are tried as a relation's head, and the most that are tried as its tail."""


class Pairs(NamedTuple):
    """The pairs of a whole batch. Each field is [pairs], and `head` and `tail` are indexes into the row's pool."""

    row: Tensor
    relation: Tensor
    head: Tensor
    tail: Tensor


class _Ranked(NamedTuple):
    """The likeliest spans for one end of each relation, best first. Each field is [rows, relations, kept]."""

    probabilities: Tensor
    pool_indexes: Tensor
    eligible: Tensor


class _DistinctSpans(NamedTuple):
    """The distinct spans at one end of the pairs. `index_by_pair` is [pairs], and the others are [distinct spans]."""

    row: Tensor
    start: Tensor
    end: Tensor
    index_by_pair: Tensor


def propose_pairs(settings: Any, head_logits: Tensor, tail_logits: Tensor, valid: Tensor) -> Pairs:
    """Pair each relation's likeliest heads with its likeliest tails. The tensors are [rows, relations, pool]."""
    heads = _rank_spans(head_logits, valid, settings.argument_threshold, settings.heads_per_relation)
    tails = _rank_spans(tail_logits, valid, settings.argument_threshold, settings.tails_per_relation)

    # These are [rows, relations, heads, tails].
    are_different = heads.pool_indexes[..., None] != tails.pool_indexes[..., None, :]
    is_kept = heads.eligible[..., None] & tails.eligible[..., None, :] & are_different
    if settings.pair_cap < heads.pool_indexes.shape[-1] * tails.pool_indexes.shape[-1]:
        probabilities = heads.probabilities[..., None] * tails.probabilities[..., None, :]
        best_first = probabilities.masked_fill(~is_kept, -1).flatten(2).argsort(descending=True, stable=True)
        is_kept.flatten(2).scatter_(2, best_first[..., settings.pair_cap :], False)

    row, relation, head_rank, tail_rank = is_kept.nonzero(as_tuple=True)
    head = heads.pool_indexes[row, relation, head_rank]
    tail = tails.pool_indexes[row, relation, tail_rank]
    return Pairs(row, relation, head, tail)


def _rank_spans(logits: Tensor, valid: Tensor, threshold: float, limit: int) -> _Ranked:
    """Keep each relation's likeliest spans. As in GLiNER2, a tie goes to the span that comes first."""
    probabilities = logits.sigmoid()
    probabilities = probabilities.masked_fill(~valid | (probabilities < threshold), -1)
    probabilities, pool_indexes = probabilities.sort(descending=True, stable=True)
    count = min(TOP_PER_ROLE, limit)
    best = probabilities[..., :count]
    return _Ranked(best, pool_indexes[..., :count], eligible=best >= 0)


class PairScorer:
    """Computes the same scores as GLiNER2's relation scorer, with less work.

    That scorer's first layer takes a pair's head, tail, relation and layout, concatenated. Here the layer is split
    into those four parts, so that the wide ones run once for each span or relation, and not once for each pair.
    """

    def __init__(self, scorer: Any) -> None:
        self._scorer = scorer
        span_size = 2 * scorer.hidden_size
        weight = scorer.mlp[0].weight.detach()
        head, tail, relation, layout = weight.split([span_size, span_size, scorer.relation_query_dim, 2], 1)
        self._head_weight = head.contiguous()
        self._tail_weight = tail.contiguous()
        self._relation_weight = relation.contiguous()
        self._layout_weight = layout.contiguous()

    def __call__(self, pairs: Pairs, spans: Tensor, words: Tensor, word_counts: Tensor, relations: Tensor) -> Tensor:
        """Return each pair's logit.

        `spans` is [rows, pool, 2], `words` is [rows, words, hidden] and `relations` is [rows, relations, features].
        `word_counts` is [rows] and leaves out padding, so that a score does not depend on the rest of the batch.
        """
        scorer = self._scorer
        heads = _distinct_spans(spans, pairs.row, pairs.head)
        tails = _distinct_spans(spans, pairs.row, pairs.tail)
        flat_relations = pairs.row * relations.shape[1] + pairs.relation
        distinct_relations, relation_by_pair = torch.unique(flat_relations, return_inverse=True)
        relation_states = relations.flatten(0, 1)[distinct_relations]

        # A pair's layout is which of its spans comes first, and their distance as a share of the row.
        gap = (tails.start[tails.index_by_pair] - heads.start[heads.index_by_pair]).float()
        layout = torch.stack([gap.sign(), gap.abs() / word_counts[pairs.row]], 1)
        hidden = linear(layout, self._layout_weight)
        hidden += linear(_first_and_last_word(words, heads), self._head_weight)[heads.index_by_pair]
        hidden += linear(_first_and_last_word(words, tails), self._tail_weight)[tails.index_by_pair]
        hidden += linear(relation_states, self._relation_weight, scorer.mlp[0].bias)[relation_by_pair]
        logits: Tensor = scorer.mlp[-1](gelu(hidden))[:, 0]
        if not scorer.use_biaffine_content:
            return logits

        # Some models also score the spans' content, which is the mean of their words.
        running_sums = pad(words.cumsum(1), (0, 0, 1, 0))
        head_content = scorer.head_content_projection(_mean_word(running_sums, heads))[heads.index_by_pair]
        tail_content = scorer.tail_content_projection(_mean_word(running_sums, tails))[tails.index_by_pair]
        gate = scorer.relation_content_gate(relation_states).sigmoid()[relation_by_pair]
        logits += (head_content * gate * tail_content).sum(1) / scorer.hidden_size**0.5
        all_content = torch.cat([head_content, tail_content, relation_states[relation_by_pair]], 1)
        logits += scorer.content_linear(all_content)[:, 0]
        return logits


def _distinct_spans(spans: Tensor, rows: Tensor, pool_indexes: Tensor) -> _DistinctSpans:
    """Find the distinct spans among those that `rows` and `pool_indexes`, both [pairs], pick out of `spans`."""
    pool_size = spans.shape[1]
    flat_indexes, index_by_pair = torch.unique(rows * pool_size + pool_indexes, return_inverse=True)
    start, end = spans.flatten(0, 1)[flat_indexes].unbind(1)
    return _DistinctSpans(flat_indexes // pool_size, start, end, index_by_pair)


def _first_and_last_word(words: Tensor, spans: _DistinctSpans) -> Tensor:
    """Return the states of each span's first and last word, side by side: [spans, 2 * hidden]."""
    return torch.cat([words[spans.row, spans.start], words[spans.row, spans.end - 1]], 1)


def _mean_word(running_sums: Tensor, spans: _DistinctSpans) -> Tensor:
    """Return the mean state of each span's words, from the sums of all states before each boundary."""
    sums = running_sums[spans.row, spans.end] - running_sums[spans.row, spans.start]
    return sums / (spans.end - spans.start)[:, None]
