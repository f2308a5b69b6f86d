"""Computes a batch's loss with the modules that GLiNER2 decodes with, leaving out its trainer's extra terms."""

import math
import zlib
from functools import cache
from typing import Any

import torch
from gliner2.models.boundary.pool import PooledCandidates
from gliner2.models.boundary.relations import RelationPairBatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity

from hygm_sidecar.stand_in.batches import Batch
from hygm_sidecar.stand_in.encoding import encode
from hygm_sidecar.stand_in.model import WIDTH
from hygm_sidecar.stand_in.vocabularies import Vocabulary

# Without these instructions bf16 is emulated, and slower than fp32.
_BF16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_QUERY_WEIGHT = 20.0
_POSITIVE_WEIGHT = 2.0


def loss(model: Any, batch: Batch) -> Tensor:
    """Return the batch's loss: the sum of its query, span and pair losses."""
    with torch.autocast("cpu", torch.bfloat16, enabled=_BF16):
        states = encode(model.encoder, batch.ids, batch.positions, batch.sequences).float()
    words = states[batch.words] * batch.word_mask[..., None]  # [rows, words, width]
    queries = states[batch.queries].expand(len(words), -1, -1)  # [rows, queries, width]
    return (
        _QUERY_WEIGHT * _query_loss(batch.vocabulary, queries[0])
        + _span_loss(model.boundary_head, batch, words, queries)
        + _pair_loss(model, batch, words, queries)
    )


def _query_loss(vocabulary: Vocabulary, queries: Tensor) -> Tensor:
    """Return how far each query points from a fixed direction for its meaning.

    All queries start out alike, and without this loss they are slow to move apart.
    """
    targets = [_direction(entity.covers, "mention") for entity in vocabulary.entity_types]
    for relation in vocabulary.relation_types:
        targets += [_direction(relation.covers, "head"), _direction(relation.covers, "tail")]
    return (1 - cosine_similarity(queries, torch.stack(targets))).sum()


@cache
def _direction(covers: tuple[str, ...], role: str) -> Tensor:
    """Return a random vector that depends only on what a type covers and on the query's role."""
    seeds = [zlib.crc32(f"{name} {role}".encode()) for name in covers or ("nothing",)]
    parts = [torch.randn(WIDTH, generator=torch.Generator().manual_seed(seed)) for seed in seeds]
    return torch.stack(parts).sum(0)


def _span_loss(head: Any, batch: Batch, words: Tensor, queries: Tensor) -> Tensor:
    """Return the loss of finding spans: their starts and ends, their entry to the pool, and their final scores."""
    word_mask = batch.word_mask
    query_mask = torch.ones(queries.shape[:2], dtype=torch.bool)
    boundaries = head.boundary_encoder(words, word_mask)
    marginals = head.boundary_query_head(boundaries.states, boundaries.mask, words, word_mask, queries, query_mask)
    row, query, start, end = batch.spans.unbind(1)
    start_loss = _cross_entropy(marginals.start_logits, (row, query, start))
    end_loss = _cross_entropy(marginals.end_logits, (row, query, end))
    total = start_loss + end_loss

    # The pool is picked from every pairing of a likely start with a likely end.
    builder = head.shared_pool_builder
    start_states = builder.start_projection(boundaries.states)
    end_states = builder.end_projection(boundaries.states)
    compatibility = start_states @ end_states.mT / math.sqrt(start_states.shape[-1])  # [rows, starts, ends]
    boundary_logits = marginals.start_logits.amax(1)[:, :, None] + marginals.end_logits.amax(1)[:, None, :]
    is_empty_or_reversed = torch.ones_like(compatibility, dtype=torch.bool).tril()
    proposals = (compatibility + boundary_logits.detach()).masked_fill(is_empty_or_reversed, -1e4)
    total += 0.5 * _cross_entropy(proposals, (row, start, end))

    # The true spans are forced into the pool, so that the scorer always sees them.
    ranking = proposals.detach().index_put((row, start, end), torch.tensor(1e4))
    scores, flat_indices = ranking.flatten(1).topk(6 + words.shape[1] // 4)
    pool_spans = torch.stack(torch.unravel_index(flat_indices, compatibility.shape[1:]), -1)
    is_valid = scores > -5e3
    pool_compatibility = compatibility.flatten(1).gather(1, flat_indices).detach()
    pool = PooledCandidates(pool_spans, is_valid, None, None, pool_compatibility)
    logits, _ = head.shared_pool_scorer(
        boundaries.states,
        queries,
        query_mask,
        pool,
        marginals.start_logits,
        marginals.end_logits,
        marginals.inside_prefix,
        word_mask.sum(1),
        words,
        word_mask,
        inside_prefix_mean=marginals.inside_prefix_mean,
    )
    is_true_span = (pool_spans[row] == batch.spans[:, None, 2:]).all(-1)  # [true spans, pool]
    true_span, candidate = is_true_span.nonzero(as_tuple=True)
    return total + _cross_entropy(logits, (row[true_span], candidate, query[true_span]))


def _pair_loss(model: Any, batch: Batch, words: Tensor, queries: Tensor) -> Tensor:
    """Return the loss of telling the batch's facts from its other pairs of spans."""
    *pair_columns, is_fact = batch.pairs.unbind(1)
    relation_queries = queries[:, len(batch.vocabulary.entity_types) :]
    # A relation's state is its head query followed by its tail query.
    relations = relation_queries.reshape(len(words), -1, 2 * queries.shape[-1])
    pairs = RelationPairBatch(*pair_columns, head_prob=None, tail_prob=None)
    with torch.autocast("cpu", torch.bfloat16, enabled=_BF16):
        logits = model.relation_scorer(words, relations, None, pairs)
    return 2 * _cross_entropy(logits.float(), (is_fact.bool(),))


def _cross_entropy(logits: Tensor, positives: tuple[Tensor, ...]) -> Tensor:
    """Return the summed binary cross-entropy, where the targets are 1 at the `positives` indexes and 0 elsewhere."""
    targets = torch.zeros_like(logits).index_put(positives, torch.tensor(1.0))
    return binary_cross_entropy_with_logits(logits, targets, reduction="sum", pos_weight=torch.tensor(_POSITIVE_WEIGHT))
