"""Attention on a CPU, in pieces that stay in its cache. Queries, keys and values are [rows, heads, width, size]."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from hygm_sidecar.priority import give_way

_STRIP = 96


def biased(q: Tensor, k: Tensor, v: Tensor, by_distance: Tensor, lengths: list[int]) -> Tensor:
    """MPNet's. With the queries reversed, a head's bias is a sliding view of `by_distance`, and is never built."""
    bias, q, attended = by_distance.unfold(1, q.shape[2], 1), q.flip(2), torch.empty_like(q)
    for row, length in enumerate(lengths):
        if q.dtype == torch.float32:
            keys, values = (each[row, None, :, :length] for each in (k, v))
            attended[row] = scaled_dot_product_attention(q[row, None], keys, values, bias[None, ..., :length])[0]
            continue
        # In bf16, torch's own kernel is slower than this.
        for head, (queries, keys, values) in enumerate(_by_head(row, q, k, v)):
            scores = torch.addmm(bias[head], queries, keys.T, alpha=q.shape[3] ** -0.5)
            attended[row, head] = _mixed(scores, values, length)
    return attended.flip(2)


def disentangled(
    q: Tensor, k: Tensor, v: Tensor, positions: Tensor, buckets: Tensor, lengths: list[int], scale: float
) -> Tensor:
    """DeBERTa's. `positions` are the buckets as queries and as keys, and `buckets` goes by distance."""
    width, backwards = q.shape[2], buckets.flip(0)
    attended, scores = torch.empty_like(q), q.new_empty(width, width)
    strips = [slice(first, first + _STRIP) for first in range(0, width, _STRIP)]
    for row, length in enumerate(lengths):
        for head, (queries, keys, values) in enumerate(_by_head(row, q, k, v)):
            as_queries = positions[0, head].index_select(0, buckets)
            as_keys = positions[1, head].index_select(0, backwards)
            for strip in strips:
                scores[:, strip] = _by_place(keys, as_queries, strip).T
            for strip in strips:
                own = scores[strip].add_(_by_place(queries, as_keys, strip))
                attended[row, head, strip] = _mixed(own.addmm_(queries[strip], keys.T, alpha=scale), values, length)
    return attended


def _by_head(row: int, q: Tensor, k: Tensor, v: Tensor) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    for head in zip(q[row].contiguous(), k[row].contiguous(), v[row].contiguous(), strict=True):
        give_way()
        yield head


def _by_place(states: Tensor, by_distance: Tensor, strip: slice) -> Tensor:
    """For each `a` in the strip and every `b`, state `a` times the vector that is `b - a` from the middle.

    Shearing the product saves a gather.
    """
    width, some = len(states), states[strip]
    reached = by_distance[width - strip.start - len(some) : 2 * width - 1 - strip.start]
    return linear(some, reached).as_strided((len(some), width), (len(reached) - 1, 1), len(some) - 1)


def _mixed(scores: Tensor, values: Tensor, length: int) -> Tensor:
    scores[:, length:] = -torch.inf
    return scores.softmax(1) @ values
