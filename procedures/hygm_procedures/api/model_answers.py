"""Asks the models before the transaction that needs their answers, because they are slow."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pydantic import BaseModel

from hygm_procedures.api.sidecar_client import Embedder, SidecarCalls, Verifier
from hygm_procedures.api.sidecar_messages import EmbedResponse, ExtractResponse, Pair, Score, VerifyResponse
from hygm_procedures.api.spans import Extraction, Place
from hygm_procedures.api.values import Value, Wording
from hygm_procedures.core.errors import SidecarFailedError, SidecarUnavailableError, StaleOutputError
from hygm_procedures.core.text import short_hash
from hygm_procedures.ontology.types import Ontology

REQUEST_CHARACTERS = 30_000


class RecordedScores(BaseModel):
    """The verifier's answers, under a hash of each pair. `model` is None if the verifier is off."""

    model: str | None
    threshold: float
    scores: dict[str, Score] = {}


class Answers(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """The models' answers: each text's extraction under this ontology, the verifier's scores, and embeddings."""

    ontology: Ontology | None = None
    model: str = ""
    extractions: dict[str, Extraction] = {}
    verification: RecordedScores | None = None
    embedding_model: str = ""
    vectors: dict[str, bytes] = {}

    def as_text(self) -> str:
        """Return the answers as JSON."""
        return self.model_dump_json(exclude_defaults=True)

    def subset(self, texts: Iterable[str], passages: Iterable[str]) -> "Answers":
        """Return a copy that has only the extractions and embeddings for these texts and passages."""
        extractions = {text: self.extractions[text] for text in texts}
        vectors = {passage: self.vectors[passage] for passage in passages if passage in self.vectors}
        return self.model_copy(update={"extractions": extractions, "vectors": vectors})


def gather_answers(sidecar: SidecarCalls, ontology: Ontology, texts: Iterable[str], passages: Iterable[str]) -> Answers:
    """Extract from the texts and embed the passages. If embedding fails, the extractions are still returned."""
    answers = Answers(ontology=ontology)
    for request in split_into_requests(dict.fromkeys(texts)):
        reply = sidecar.extract(ontology, request)
        answers.model = reply.model
        answers.extractions |= dict(zip(request, reply.extractions, strict=True))
    with suppress(SidecarFailedError, SidecarUnavailableError):
        answers.embedding_model, answers.vectors = embed_all(sidecar, passages)
    return answers


def embed_all(embedder: Embedder, texts: Iterable[str]) -> tuple[str, dict[str, bytes]]:
    """Return the embedding model's name, and the vector of each distinct text."""
    model = ""
    vectors: dict[str, bytes] = {}
    for request in split_into_requests(dict.fromkeys(texts)):
        reply = embedder.embed(request)
        model = reply.model
        vectors.update(zip(request, reply.vectors, strict=True))
    return model, vectors


class RecordingVerifier:
    """Asks a verifier, and adds what it says to some answers."""

    def __init__(self, verifier: Verifier, answers: Answers) -> None:
        self._verifier = verifier
        self._answers = answers

    def verify(self, pairs: Sequence[Pair]) -> VerifyResponse:
        reply = self._verifier.verify(pairs)
        if self._answers.verification is None:
            self._answers.verification = RecordedScores(model=reply.model, threshold=reply.threshold)
        self._answers.verification.scores.update(zip(map(_key_of, pairs), reply.scores, strict=False))
        return reply


def _key_of(pair: Pair) -> str:
    return short_hash(pair.premise, pair.hypothesis)


class AnsweredSidecar:
    """Replaces the sidecar with answers that were gathered earlier. Anything else goes to the real sidecar."""

    def __init__(self, answers: Answers, sidecar: SidecarCalls) -> None:
        self._answers = answers
        self._sidecar = sidecar

    def extract(self, ontology: Ontology, texts: Sequence[str]) -> ExtractResponse:
        """Return the gathered extractions. Raise `StaleOutputError` if they are for other texts or another ontology."""
        extractions = self._answers.extractions
        if self._answers.ontology != ontology or any(text not in extractions for text in texts):
            raise StaleOutputError("the ontology or the session changed during extraction; run the extraction again")
        return ExtractResponse(model=self._answers.model, extractions=[extractions[text] for text in texts])

    def verify(self, pairs: Sequence[Pair]) -> VerifyResponse:
        recorded = self._answers.verification
        if recorded is None:
            return self._sidecar.verify(pairs)
        keys = [] if recorded.model is None else [_key_of(pair) for pair in pairs]
        if any(key not in recorded.scores for key in keys):
            return self._sidecar.verify(pairs)
        scores = [recorded.scores[key] for key in keys]
        return VerifyResponse(model=recorded.model, threshold=recorded.threshold, scores=scores)

    def embed(self, texts: Sequence[str]) -> EmbedResponse:
        vectors = self._answers.vectors
        if any(text not in vectors for text in texts):
            return self._sidecar.embed(texts)
        return EmbedResponse(model=self._answers.embedding_model, vectors=[vectors[text] for text in texts])

    def values(self, spans: Sequence[Wording]) -> list[Value | None]:
        return self._sidecar.values(spans)

    def places(self, names: Sequence[str]) -> list[tuple[Place, ...]]:
        return self._sidecar.places(names)

    def clear_cache(self) -> int:
        return self._sidecar.clear_cache()


def split_into_requests(texts: Iterable[str], characters: int = REQUEST_CHARACTERS) -> list[list[str]]:
    """Split the texts, in order, into lists of about `characters` each, so that no request times out."""
    requests: list[list[str]] = []
    size = 0
    for text in texts:
        if not requests or size + len(text) > characters:
            requests.append([])
            size = 0
        requests[-1].append(text)
        size += len(text)
    return requests
