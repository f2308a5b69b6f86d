"""Asks the sidecar for named entities and for embeddings, for any number of texts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.api.model_answers import embed_all, split_into_requests
from hygm_procedures.api.sidecar_client import Embedder, Extractor
from hygm_procedures.ontology.sources import starting_catalog

Vector = NDArray[np.float32]


class EntitySpan(NamedTuple):
    """Where the model found a named entity in a text."""

    label: str
    start: int
    end: int
    confidence: float


def find_entities(extractor: Extractor, texts: Iterable[str]) -> dict[str, list[EntitySpan]]:
    """Return the entity spans of each text that is not blank.

    It uses the whole default ontology, whose other types keep a product or a place from passing for an organisation.
    """
    ontology = starting_catalog("default").active
    distinct_texts = dict.fromkeys(text for text in texts if text.strip())
    spans_by_text = {}
    for request in split_into_requests(distinct_texts):
        for text, extraction in zip(request, extractor.extract(ontology, request).extractions, strict=True):
            spans_by_text[text] = [
                EntitySpan(span.label, span.start, span.end, span.confidence) for span in extraction.entities
            ]
    return spans_by_text


def embed(embedder: Embedder, texts: Iterable[str]) -> dict[str, Vector]:
    """Return each text's embedding."""
    _model_name, bytes_by_text = embed_all(embedder, sorted(texts))
    return {text: np.frombuffer(vector_bytes, "<f4") for text, vector_bytes in bytes_by_text.items()}
