"""The model's slow work, done ahead of the transaction that needs it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pydantic import BaseModel

from hygm_procedures.api.sidecar_client import Embedder, SidecarCalls
from hygm_procedures.api.sidecar_messages import EmbedResponse, ExtractResponse
from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.values import Value, Wording
from hygm_procedures.core.errors import SidecarFailedError, SidecarUnavailableError, StaleOutputError
from hygm_procedures.ontology.types import Ontology

REQUEST_CHARACTERS = 30_000


class Answers(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """Extractions by text and embeddings by passage, and what they were made under."""

    ontology: Ontology | None = None
    model: str = ""
    extractions: dict[str, Extraction] = {}
    embedding_model: str = ""
    vectors: dict[str, bytes] = {}

    def as_text(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def only(self, texts: Iterable[str], passages: Iterable[str]) -> "Answers":
        extractions = {text: self.extractions[text] for text in texts}
        vectors = {passage: self.vectors[passage] for passage in passages if passage in self.vectors}
        return self.model_copy(update={"extractions": extractions, "vectors": vectors})


def gather_answers(sidecar: SidecarCalls, ontology: Ontology, texts: Iterable[str], passages: Iterable[str]) -> Answers:
    """Embeddings that cannot be had do not hold up the facts."""
    answers = Answers(ontology=ontology)
    for request in split_into_requests(dict.fromkeys(texts)):
        reply = sidecar.extract(ontology, request)
        answers.model = reply.model
        answers.extractions |= zip(request, reply.extractions, strict=True)
    with suppress(SidecarFailedError, SidecarUnavailableError):
        answers.embedding_model, answers.vectors = embed_all(sidecar, passages)
    return answers


def embed_all(embedder: Embedder, texts: Iterable[str]) -> tuple[str, dict[str, bytes]]:
    """With the model's name."""
    model, vectors = "", dict[str, bytes]()
    for request in split_into_requests(dict.fromkeys(texts)):
        reply = embedder.embed(request)
        model = reply.model
        vectors |= zip(request, reply.vectors, strict=True)
    return model, vectors


class AnsweredSidecar:
    """Stands in for the sidecar, which is still asked for what is quick."""

    def __init__(self, answers: Answers, sidecar: SidecarCalls) -> None:
        self._answers = answers
        self._sidecar = sidecar

    def extract(self, ontology: Ontology, texts: Sequence[str]) -> ExtractResponse:
        found = self._answers.extractions
        if self._answers.ontology != ontology or not found.keys() >= set(texts):
            raise StaleOutputError("the ontology or the session changed while the model was reading; ask it again")
        return ExtractResponse(model=self._answers.model, extractions=[found[text] for text in texts])

    def embed(self, texts: Sequence[str]) -> EmbedResponse:
        found = self._answers.vectors
        if not found.keys() >= set(texts):
            return self._sidecar.embed(texts)
        return EmbedResponse(model=self._answers.embedding_model, vectors=[found[text] for text in texts])

    def values(self, spans: Sequence[Wording]) -> list[Value | None]:
        return self._sidecar.values(spans)

    def clear_cache(self) -> int:
        return self._sidecar.clear_cache()


def split_into_requests(texts: Iterable[str], characters: int = REQUEST_CHARACTERS) -> list[list[str]]:
    """In order, in lists of about this size, so that none outlasts the sidecar's deadline."""
    requests: list[list[str]] = []
    size = 0
    for text in texts:
        if not requests or size + len(text) > characters:
            requests.append([])
            size = 0
        requests[-1].append(text)
        size += len(text)
    return requests
