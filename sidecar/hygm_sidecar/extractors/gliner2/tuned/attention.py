"""Attention on a CPU, computed in pieces that stay in the CPU's cache.

`queries`, `keys`, `values` and every result are [rows, heads, tokens, head size]. `lengths` has each row's number of
tokens without padding.
"""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from hygm_sidecar.priority import pause_for_questions

_STRIP_TOKENS = 96


def mpnet(queries: Tensor, keys: Tensor, values: Tensor, bias_by_distance: Tensor, lengths: list[int]) -> Tensor:
    """Compute MPNet's attention, which adds to each score a bias from `bias_by_distance`, [heads, distances].

    With the queries in reverse order, the table of biases is a sliding view of that tensor, and needs no memory.
    """
    _, _, token_count, head_size = queries.shape
    bias = bias_by_distance.unfold(1, token_count, 1)  # [heads, reversed queries, keys]
    attended = torch.empty_like(queries)
    reversed_queries = queries.flip(2)
    for row, length in enumerate(lengths):
        if queries.dtype == torch.float32:
            attended[row] = scaled_dot_product_attention(
                reversed_queries[row, None],
                keys[row, None, :, :length],
                values[row, None, :, :length],
                bias[None, ..., :length],
            )[0]
        else:
            # In bf16, torch's own kernel is slower than this.
            heads = _split_heads(reversed_queries[row], keys[row], values[row])
            for head, (head_queries, head_keys, head_values) in enumerate(heads):
                scores = torch.addmm(bias[head], head_queries, head_keys.T, alpha=head_size**-0.5)
                attended[row, head] = _weighted_values(scores, head_values, length)
    return attended.flip(2)


def deberta(
    queries: Tensor, keys: Tensor, values: Tensor, positions: Tensor, buckets: Tensor, lengths: list[int], scale: float
) -> Tensor:
    """Compute DeBERTa's disentangled attention.

    A score is the sum of three products: query by key, query by the distance's key, and key by the distance's query.
    Distances are grouped in buckets. `buckets` is [distances], and gives each distance's bucket. `positions` is
    [2, heads, buckets, head size], and has each bucket's query and then each bucket's key.
    """
    token_count = queries.shape[2]
    reversed_buckets = buckets.flip(0)
    attended = torch.empty_like(queries)
    scores = queries.new_empty(token_count, token_count)  # [queries, keys], reused for every head.
    strips = [slice(start, start + _STRIP_TOKENS) for start in range(0, token_count, _STRIP_TOKENS)]
    for row, length in enumerate(lengths):
        heads = _split_heads(queries[row], keys[row], values[row])
        for head, (head_queries, head_keys, head_values) in enumerate(heads):
            distance_queries = positions[0, head].index_select(0, buckets)  # [distances, head size]
            distance_keys = positions[1, head].index_select(0, reversed_buckets)
            for strip in strips:
                scores[:, strip] = _distance_scores(head_keys, distance_queries, strip).T
            for strip in strips:
                strip_scores = scores[strip]
                strip_scores.add_(_distance_scores(head_queries, distance_keys, strip))
                strip_scores.addmm_(head_queries[strip], head_keys.T, alpha=scale)
                attended[row, head, strip] = _weighted_values(strip_scores, head_values, length)
    return attended


def _split_heads(queries: Tensor, keys: Tensor, values: Tensor) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Yield one row's queries, keys and values a head at a time, each as a contiguous [tokens, head size]."""
    for head in zip(queries.contiguous(), keys.contiguous(), values.contiguous(), strict=True):
        pause_for_questions()
        yield head


def _distance_scores(states: Tensor, vector_by_distance: Tensor, strip: slice) -> Tensor:
    """Return [strip, tokens], where entry (a, b) is token a's state times the vector for the distance b - a.

    `states` is [tokens, head size], and `vector_by_distance` is [distances, head size] with distance 0 in the middle.
    """
    token_count = len(states)
    strip_states = states[strip]
    strip_size = len(strip_states)
    # Only these distances occur between the strip's tokens and the others.
    vectors = vector_by_distance[token_count - strip.start - strip_size : 2 * token_count - 1 - strip.start]
    products = linear(strip_states, vectors)  # [strip, those distances]
    # Each row's wanted entries start one column further left than the row above's, so a view can replace a gather.
    return products.as_strided(
        size=(strip_size, token_count), stride=(len(vectors) - 1, 1), storage_offset=strip_size - 1
    )


def _weighted_values(scores: Tensor, values: Tensor, length: int) -> Tensor:
    """Average the values by the softmax of the scores, ignoring the padding after `length`. It changes `scores`."""
    scores[:, length:] = -torch.inf
    return scores.softmax(1) @ values
