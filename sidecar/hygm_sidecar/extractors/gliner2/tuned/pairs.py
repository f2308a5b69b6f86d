"""The pairs of candidate spans that each relation may link, and their scores."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, pad

TOP_PER_ROLE = 12


class Pairs(NamedTuple):
    """One entry a pair. `head` and `tail` are places in the row's pool."""

    row: Tensor
    relation: Tensor
    head: Tensor
    tail: Tensor


def propose(settings: Any, head_logits: Tensor, tail_logits: Tensor, valid: Tensor) -> Pairs:
    """All three are [rows, relations, pool]. As in GLiNER2, a tie goes to the span that comes first."""

    def likeliest(logits: Tensor, most: int) -> tuple[Tensor, Tensor, Tensor]:
        likelihoods = logits.sigmoid()
        likelihoods = likelihoods.masked_fill(~valid | (likelihoods < settings.argument_threshold), -1)
        ranked, places = (each[..., :most] for each in likelihoods.sort(descending=True, stable=True))
        return ranked, places, ranked >= 0

    as_head, heads, may_head = likeliest(head_logits, min(TOP_PER_ROLE, settings.heads_per_relation))
    as_tail, tails, may_tail = likeliest(tail_logits, min(TOP_PER_ROLE, settings.tails_per_relation))
    kept = may_head[..., None] & may_tail[..., None, :] & (heads[..., None] != tails[..., None, :])
    if settings.pair_cap < heads.shape[-1] * tails.shape[-1]:
        products = (as_head[..., None] * as_tail[..., None, :]).masked_fill(~kept, -1).flatten(2)
        kept.flatten(2).scatter_(2, products.argsort(descending=True, stable=True)[..., settings.pair_cap :], False)
    row, relation, head, tail = kept.nonzero(as_tuple=True)
    return Pairs(row, relation, heads[row, relation, head], tails[row, relation, tail])


class PairScorer:
    """GLiNER2's relation scorer, whose wide layers here run once a span and once a relation, not once a pair."""

    def __init__(self, scorer: Any) -> None:
        self._scorer = scorer
        width = scorer.hidden_size
        parts = scorer.mlp[0].weight.detach().split([2 * width, 2 * width, scorer.relation_query_dim, 2], 1)
        self._of_head, self._of_tail, self._of_relation, self._of_layout = (each.contiguous() for each in parts)

    def __call__(self, pairs: Pairs, spans: Tensor, words: Tensor, lengths: Tensor, relations: Tensor) -> Tensor:
        """`lengths` count each row's own words, so that a score does not depend on the batch's padding."""
        scorer, pool = self._scorer, spans.shape[1]
        (heads, head), (tails, tail), (used, relation) = (
            torch.unique(pairs.row * size + place, return_inverse=True)
            for size, place in ((pool, pairs.head), (pool, pairs.tail), (relations.shape[1], pairs.relation))
        )
        head_spans, tail_spans = ((each // pool, *spans.flatten(0, 1)[each].unbind(1)) for each in (heads, tails))
        states = relations.flatten(0, 1)[used]

        gap = (tail_spans[1][tail] - head_spans[1][head]).float()
        hidden = linear(torch.stack([gap.sign(), gap.abs() / lengths[pairs.row]], 1), self._of_layout)
        hidden += linear(_ends(words, *head_spans), self._of_head)[head]
        hidden += linear(_ends(words, *tail_spans), self._of_tail)[tail]
        hidden += linear(states, self._of_relation, scorer.mlp[0].bias)[relation]
        scores: Tensor = scorer.mlp[-1](gelu(hidden))[:, 0]
        if not scorer.use_biaffine_content:
            return scores

        sums = pad(words.cumsum(1), (0, 0, 1, 0))
        of_head = scorer.head_content_projection(_mean(sums, *head_spans))[head]
        of_tail = scorer.tail_content_projection(_mean(sums, *tail_spans))[tail]
        gate = scorer.relation_content_gate(states).sigmoid()[relation]
        scores += (of_head * gate * of_tail).sum(1) / scorer.hidden_size**0.5
        scores += scorer.content_linear(torch.cat([of_head, of_tail, states[relation]], 1))[:, 0]
        return scores


def _ends(words: Tensor, row: Tensor, start: Tensor, end: Tensor) -> Tensor:
    return torch.cat([words[row, start], words[row, end - 1]], 1)


def _mean(sums: Tensor, row: Tensor, start: Tensor, end: Tensor) -> Tensor:
    return (sums[row, end] - sums[row, start]) / (end - start)[:, None]
