"""Picks a pool of candidate spans from the encoder's states, and scores each span against every query."""

from typing import Any, NamedTuple

import torch
from gliner2.models.boundary.pool import PooledCandidates
from torch import Tensor

_NEVER = -torch.inf
# This is above any score. Each query's best spans get at least this priority, so that they enter the pool first.
_RESERVED_PRIORITY = 5000.0


class Candidates(NamedTuple):
    """Each row's pool of spans, in the order of the text."""

    spans: Tensor  # [rows, pool, 2]: the first word, and the index just past the last word
    valid: Tensor  # [rows, pool]: false where the pool is not full
    logits: Tensor  # [rows, queries, pool]


class _Boundaries(NamedTuple):
    """Each row's likeliest starts of a span, or its likeliest ends, in the order of the text."""

    indexes: Tensor  # [rows, kept]
    logits: Tensor  # [rows, queries, kept]
    states: Tensor  # [rows, kept, features]


def find_candidates(head: Any, words: Tensor, word_mask: Tensor, queries: Tensor, query_mask: Tensor) -> Candidates:
    """Run GLiNER2's boundary `head` on `words`, [rows, words, hidden], and `queries`, [rows, queries, hidden]."""
    boundaries = head.boundary_encoder(words, word_mask)
    marginals = head.boundary_query_head(boundaries.states, boundaries.mask, words, word_mask, queries, query_mask)
    pool = _pick_pool(head.shared_pool_builder, boundaries, marginals.start_logits, marginals.end_logits, query_mask)
    logits, _ = head.shared_pool_scorer(
        boundaries.states,
        queries,
        query_mask,
        pool,
        marginals.start_logits,
        marginals.end_logits,
        marginals.inside_prefix if head.use_inside_evidence else None,
        word_mask.sum(1),
        words,
        word_mask,
        inside_prefix_mean=marginals.inside_prefix_mean,
    )
    return Candidates(pool.indices, pool.mask, logits.mT)


def _pick_pool(builder: Any, boundaries: Any, start_logits: Tensor, end_logits: Tensor, query_mask: Tensor) -> Any:
    """Pick the same spans as GLiNER2's pool builder, from every pairing of a likely start with a likely end.

    That builder sorts all spans once for each query, and this sorts them only once. The logits are
    [rows, queries, boundaries].
    """
    starts = _likeliest_boundaries(
        boundaries.states, start_logits, builder.start_projection, builder.pool_boundary_top_k
    )
    ends = _likeliest_boundaries(boundaries.states, end_logits, builder.end_projection, builder.pool_boundary_top_k)

    # These are [rows, starts, ends]. `fit` says how well a start and an end go together.
    fit = starts.states @ ends.states.mT / starts.states.shape[-1] ** 0.5
    starts_before_end = starts.indexes[:, :, None] < ends.indexes[:, None]
    ends_in_text = boundaries.mask.gather(1, ends.indexes)[:, None]
    is_span = starts_before_end & ends_in_text
    span_fit = fit.masked_fill(~is_span, _NEVER)

    # From here on, a span is an index into the flattened [starts * ends].
    priority = (span_fit + starts.logits.amax(1)[:, :, None] + ends.logits.amax(1)[:, None]).flatten(1)
    if builder.min_pool_per_query:
        scores, best_spans = _best_spans_by_query(span_fit, starts.logits, ends.logits, builder.min_pool_per_query)
        priority_by_rank = _RESERVED_PRIORITY + torch.arange(best_spans.shape[-1], 0, -1, device=best_spans.device)
        reserved = torch.where((scores > _NEVER) & query_mask[..., None], priority_by_rank, _NEVER)
        priority.scatter_reduce_(1, best_spans.flatten(1), reserved.flatten(1), "amax")
    pool = _top_indexes_in_order(priority, builder.pool_size)  # [rows, pool]

    end_count = ends.indexes.shape[1]
    spans = torch.stack([starts.indexes.gather(1, pool // end_count), ends.indexes.gather(1, pool % end_count)], -1)
    valid = is_span.flatten(1).gather(1, pool)
    pool_fit = fit.flatten(1).gather(1, pool)
    return PooledCandidates(spans * valid[..., None], valid, None, None, pool_fit * valid)


def _likeliest_boundaries(states: Tensor, logits: Tensor, projection: Any, count: int) -> _Boundaries:
    """Keep the `count` boundaries of each row that have the highest logit under any query."""
    indexes = _top_indexes_in_order(logits.amax(1), count)
    return _Boundaries(
        indexes=indexes,
        logits=logits.take_along_dim(indexes[:, None], 2),
        states=projection(states.take_along_dim(indexes[..., None], 1)),
    )


def _top_indexes_in_order(scores: Tensor, count: int) -> Tensor:
    """Return the indexes of each row's `count` highest scores, in ascending order. A tie goes to the lower index."""
    best_first = scores.argsort(dim=1, descending=True, stable=True)
    return best_first[:, :count].sort().values


def _best_spans_by_query(fit: Tensor, start_logits: Tensor, end_logits: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return the scores of each query's best spans, and their indexes into the flattened `fit`: [rows, queries, count].

    A query's `count` best spans are among those of its `count` best starts, so only those starts are searched.
    """
    _, start_count, end_count = fit.shape
    without_start = fit[:, None] + end_logits[:, :, None]  # [rows, queries, starts, ends]
    best_starts = (without_start.amax(-1) + start_logits).topk(min(count, start_count)).indices
    best_start_logits = start_logits.gather(2, best_starts)
    # [rows, queries, best starts, ends]
    shortlist = without_start.take_along_dim(best_starts[..., None], 2) + best_start_logits[..., None]
    scores, in_shortlist = shortlist.flatten(2).topk(min(count, best_starts.shape[-1] * end_count))
    starts = best_starts.gather(2, in_shortlist // end_count)
    ends = in_shortlist % end_count
    return scores, starts * end_count + ends
