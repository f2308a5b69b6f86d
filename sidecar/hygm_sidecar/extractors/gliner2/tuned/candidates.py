"""From the encoder's states to a pool of candidate spans, each scored against every query."""

from typing import Any, NamedTuple

import torch
from gliner2.models.boundary.pool import PooledCandidates
from torch import Tensor

_NEVER = -torch.inf
# Above any score. A span that is among some query's best gets this and more, and so enters the pool first.
_RESERVED = 5000.0


class Candidates(NamedTuple):
    """In the order of the text. `spans` is [rows, pool, 2] in words, and `logits` is [rows, queries, pool]."""

    spans: Tensor
    valid: Tensor
    logits: Tensor


def candidates(head: Any, words: Tensor, word_mask: Tensor, queries: Tensor, query_mask: Tensor) -> Candidates:
    boundaries = head.boundary_encoder(words, word_mask)
    marginals = head.boundary_query_head(boundaries.states, boundaries.mask, words, word_mask, queries, query_mask)
    pool = _pool(head.shared_pool_builder, boundaries, marginals.start_logits, marginals.end_logits, query_mask)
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


def _pool(builder: Any, boundaries: Any, start_logits: Tensor, end_logits: Tensor, query_mask: Tensor) -> Any:
    """The spans that GLiNER2's builder picks. It sorts every span once for each query; this sorts them once."""
    starts, from_start, start_states = _likeliest(builder, builder.start_projection, boundaries, start_logits)
    ends, from_end, end_states = _likeliest(builder, builder.end_projection, boundaries, end_logits)
    fit = start_states @ end_states.mT / start_states.shape[-1] ** 0.5
    legal = (starts[:, :, None] < ends[:, None]) & boundaries.mask.gather(1, ends)[:, None]
    legal_fit = fit.masked_fill(~legal, _NEVER)

    priority = (legal_fit + from_start.amax(1)[:, :, None] + from_end.amax(1)[:, None]).flatten(1)
    if builder.min_pool_per_query:
        scores, places = _best_of_each_query(legal_fit, from_start, from_end, builder.min_pool_per_query)
        by_rank = _RESERVED + torch.arange(places.shape[-1], 0, -1, device=places.device)
        reserved = torch.where((scores > _NEVER) & query_mask[..., None], by_rank, _NEVER)
        priority.scatter_reduce_(1, places.flatten(1), reserved.flatten(1), "amax")

    chosen = priority.argsort(dim=1, descending=True, stable=True)[:, : builder.pool_size].sort().values
    valid = legal.flatten(1).gather(1, chosen)
    spans = torch.stack([starts.gather(1, chosen // ends.shape[1]), ends.gather(1, chosen % ends.shape[1])], -1)
    return PooledCandidates(spans * valid[..., None], valid, None, None, fit.flatten(1).gather(1, chosen) * valid)


def _likeliest(builder: Any, projection: Any, boundaries: Any, logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The likeliest starts, or ends, in the order of the text: their places, logits by query, and states."""
    ranked = logits.amax(1).argsort(dim=1, descending=True, stable=True)
    places = ranked[:, : builder.pool_boundary_top_k].sort().values
    states = projection(boundaries.states.take_along_dim(places[..., None], 1))
    return places, logits.take_along_dim(places[:, None], 2), states


def _best_of_each_query(fit: Tensor, from_start: Tensor, from_end: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Scores, and places in the flattened `fit`. A query's best spans are among those of its best starts."""
    ends = fit.shape[-1]
    given_start = fit[:, None] + from_end[:, :, None]
    starts = (given_start.amax(-1) + from_start).topk(min(count, fit.shape[1])).indices
    shortlist = given_start.take_along_dim(starts[..., None], 2) + from_start.gather(2, starts)[..., None]
    scores, places = shortlist.flatten(2).topk(min(count, starts.shape[-1] * ends))
    return scores, starts.gather(2, places // ends) * ends + places % ends
