"""The sidecar's NER and embeddings, for any number of texts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.api.model_answers import embed_all, split_into_requests
from hygm_procedures.api.sidecar_client import Embedder, Extractor
from hygm_procedures.ontology.sources import starting_catalog

Vector = NDArray[np.float32]


class Named(NamedTuple):
    label: str
    start: int
    end: int
    confidence: float


def recognise(extractor: Extractor, texts: Iterable[str]) -> dict[str, list[Named]]:
    """Under the default ontology, whose other types keep a product or a place from passing for an organisation."""
    ontology, found = starting_catalog("default").active, {}
    for request in split_into_requests(dict.fromkeys(filter(str.strip, texts))):
        for text, extraction in zip(request, extractor.extract(ontology, request).extractions, strict=True):
            found[text] = [Named(each.label, each.start, each.end, each.confidence) for each in extraction.entities]
    return found


def embed(embedder: Embedder, texts: Iterable[str]) -> dict[str, Vector]:
    return {text: np.frombuffer(vector, "<f4") for text, vector in embed_all(embedder, sorted(texts))[1].items()}
