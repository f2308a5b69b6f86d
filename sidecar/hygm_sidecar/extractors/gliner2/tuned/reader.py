"""From a batch of windows to what is found in each."""

import math
import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.core.errors import SidecarFailedError
from hygm_sidecar.extractors.gliner2.narrowing import narrowed
from hygm_sidecar.extractors.gliner2.prompts import Row
from hygm_sidecar.extractors.gliner2.tuned.candidates import Candidates, candidates
from hygm_sidecar.extractors.gliner2.tuned.decoding import Link, decode
from hygm_sidecar.extractors.gliner2.tuned.encoders import encoder_for
from hygm_sidecar.extractors.gliner2.tuned.pairs import PairScorer, propose
from hygm_sidecar.hardware import DTYPES
from hygm_sidecar.metrics import STAGE_SECONDS


class _Inputs(NamedTuple):
    """Padded, by row. `words` and `queries` point at tokens, and are -1 where there is none.

    The queries are `nodes` places for node types, and then as many for relations' heads as for their tails.
    """

    ids: Tensor
    lengths: list[int]
    words: Tensor
    queries: Tensor
    nodes: int


def covers(model: Any) -> bool:
    """Where candidates attend to each other, GLiNER2 scores a relation's ends again in another pool."""
    return bool(
        model.config.architecture == "boundary"
        and model.boundary_settings.candidate_pool == "shared"
        and model.boundary_settings.candidate_attention_layers == model.boundary_settings.query_attention_layers == 0
        and model.enable_relations
        and model.processor.token_pooling == "first"
    )


class TunedReader:
    """Only the encoder runs at `precision`. It takes the encoder over, so the model's own methods no longer work."""

    def __init__(self, model: Any, precision: str) -> None:
        self.precision = precision
        self._model = model
        self._device = next(model.parameters()).device
        self._encode = encoder_for(model.encoder, DTYPES[precision])
        self._score_pairs = PairScorer(model.relation_scorer)
        self._streams = threading.local()
        model.encoder = None

    @torch.inference_mode()
    def read(self, rows: Sequence[Row]) -> list[Extraction]:
        with self._own_stream():
            with STAGE_SECONDS.labels("encode").time():
                inputs = self._inputs(rows)
                places = torch.cat([inputs.words, inputs.queries], 1)
                states = self._encode(inputs.ids, inputs.lengths, places)
                self._wait()
            with STAGE_SECONDS.labels("score").time():
                states = states.float().masked_fill(places[..., None] < 0, 0)
                words, queries = (each.contiguous() for each in states.tensor_split([inputs.words.shape[1]], 1))
                found = candidates(self._model.boundary_head, words, inputs.words >= 0, queries, inputs.queries >= 0)
                if not found.logits.isfinite().all():
                    raise SidecarFailedError(f"the model overflowed in {self.precision}; set HYGM_PRECISION to fp32")
            with STAGE_SECONDS.labels("decode").time():
                links = self._links(rows, inputs, found, words, queries)
                logits = found.logits[:, : inputs.nodes].mT / self._model.boundary_settings.pair_temperature
                by_row = zip(rows, found.spans.cpu().numpy(), logits.cpu().numpy(), links, strict=True)
                return [_extraction(*each) for each in by_row]

    def _own_stream(self) -> AbstractContextManager[Any]:
        """On a GPU, so that one thread's batch is encoded while another's is decoded."""
        if self._device.type != "cuda":
            return nullcontext()
        if not hasattr(self._streams, "own"):
            torch.cuda.synchronize(self._device)
            self._streams.own = torch.cuda.Stream(self._device)  # type: ignore[no-untyped-call]
        return torch.cuda.stream(self._streams.own)

    def _wait(self) -> None:
        if self._device.type == "cuda":
            self._streams.own.synchronize()

    def _inputs(self, rows: Sequence[Row]) -> _Inputs:
        ids = _padded([row.prompt.ids + row.tokens.ids for row in rows], 0)
        words = _padded([np.add(row.tokens.firsts, len(row.prompt.ids)) for row in rows], -1)
        queries = [_padded([row.prompt.markers[kind] for row in rows], -1) for kind in range(3)]
        ids_there, words_there, queries_there = (
            torch.from_numpy(each).to(self._device) for each in (ids, words, np.hstack(queries))
        )
        return _Inputs(ids_there, [len(row) for row in rows], words_there, queries_there, queries[0].shape[1])

    def _links(
        self, rows: Sequence[Row], inputs: _Inputs, found: Candidates, words: Tensor, queries: Tensor
    ) -> list[list[Link]]:
        """The pairs that score a half or more."""
        links: list[list[Link]] = [[] for _ in rows]
        if inputs.nodes == queries.shape[1]:
            return links
        model, settings = self._model, self._model.boundary_settings
        (head_logits, tail_logits), (heads, tails), (present, _) = (
            each[:, inputs.nodes :].chunk(2, 1) for each in (found.logits, queries, inputs.queries >= 0)
        )
        valid = found.valid[:, None] & present[..., None]
        pairs = propose(model.relation_pair_generator.settings, head_logits, tail_logits, valid)
        if not len(pairs.row):
            return links
        relations = torch.cat([heads, tails], -1) if settings.directional_relation_states else (heads + tails) / 2
        logits = self._score_pairs(pairs, found.spans, words, (inputs.words >= 0).sum(1), relations)
        likely = logits >= 0
        numbers = torch.stack(pairs, 1)[likely].tolist()
        for logit, (row, relation, head, tail) in zip(logits[likely].tolist(), numbers, strict=True):
            sides = rows[row].prompt.sides[relation]
            links[row].append(Link(logit / settings.relation_temperature, relation, head, tail, sides[0], sides[1]))
        return links


def _padded(lists: Sequence[Any], filler: int) -> NDArray[np.int64]:
    table = np.full((len(lists), max(map(len, lists))), filler, np.int64)
    for row, each in zip(table, lists, strict=True):
        row[: len(each)] = each
    return table


def _extraction(row: Row, pool: NDArray[np.int64], logits: NDArray[np.float32], links: list[Link]) -> Extraction:
    ontology, tokens, spans = row.prompt.ontology, row.tokens, pool.tolist()
    # The period that was added is no part of the window.
    inside = pool[:, 1] <= bisect_left(tokens.starts, len(row.text))
    logits = np.where(inside[:, None], logits[:, : len(ontology.entity_types)], -np.inf)
    types, chosen = decode(spans, logits, [link for link in links if inside[link.head] and inside[link.tail]])

    def mention(span: int, label: int) -> Span:
        first, end = spans[span]
        return Span(
            label=ontology.entity_types[label].label,
            start=tokens.starts[first],
            end=min(tokens.ends[end - 1], len(row.text)),
            confidence=_confidence(logits[span, label]),
        )

    def likely() -> Iterator[Span]:
        for span, label in types.items():
            if ontology.entity_types[label].catch_all:
                best_first = np.argsort(-logits[span])[: np.count_nonzero(logits[span] >= 0)]
                yield from (mention(span, each) for each in best_first.tolist())

    position = {span: number for number, span in enumerate(sorted(types))}
    relations = sorted(
        (position[link.head], position[link.tail], ontology.relation_types[link.relation].label, link.logit)
        for link in chosen
    )
    extraction = Extraction(
        entities=tuple(mention(span, types[span]) for span in position),
        relations=tuple(
            Relation(head=head, tail=tail, label=label, confidence=_confidence(logit))
            for head, tail, label, logit in relations
        ),
    )
    return narrowed(extraction, likely(), ontology)


def _confidence(logit: float) -> float:
    return round(0.5 + math.tanh(logit / 2) / 2, 4)
