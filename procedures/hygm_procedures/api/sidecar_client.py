"""Asking the sidecar from inside Memgraph, where a waiting call holds a Bolt worker."""

import json
import selectors
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from hygm_procedures.api.sidecar_messages import Cleared, EmbedResponse, ExtractResponse, ModelInfo
from hygm_procedures.api.values import Value, ValuesResponse, Wording
from hygm_procedures.api.waiting_room import waiting_room
from hygm_procedures.core import limits
from hygm_procedures.core.errors import (
    HygmError,
    SidecarBusyError,
    SidecarFailedError,
    SidecarTimeoutError,
    SidecarUnauthorizedError,
    SidecarUnavailableError,
)
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.types import Ontology

QUESTION_HEADER = "Hygm-Question"
"""Marks a small request that someone is waiting for, which the sidecar answers ahead of bulk work."""

_CONNECT_SECONDS = 5.0
_POLL_SECONDS = 0.1
_LONGEST_ANSWER = 500_000_000

Reply = TypeVar("Reply", bound=BaseModel)


class Extractor(Protocol):
    def extract(self, ontology: Ontology, texts: Sequence[str]) -> ExtractResponse: ...


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> EmbedResponse: ...


class Model(Extractor, Protocol):
    def info(self) -> ModelInfo: ...


class SidecarCalls(Extractor, Embedder, Protocol):
    """All that the procedures ask of the sidecar."""

    def values(self, spans: Sequence[Wording]) -> list[Value | None]: ...

    def clear_cache(self) -> int: ...


class Sidecar:
    """`check_abort` is called while waiting, and raises to end the call.

    With `questions`, its calls to `embed` and `values` do not wait behind bulk work, either here or in the sidecar.
    """

    def __init__(
        self, settings: Settings, check_abort: Callable[[], None] = lambda: None, *, questions: bool = False
    ) -> None:
        self._questions = questions
        self._settings = settings
        self._check_abort = check_abort
        self._url = urlsplit(str(settings.sidecar_url))
        self._name = f"the sidecar at {self._url.netloc}"

    def extract(self, ontology: Ontology, texts: Sequence[str]) -> ExtractResponse:
        body = json.dumps({"ontology": ontology.as_document(), "texts": texts})
        reply = self._ask("v1/extract", body, ExtractResponse)
        if len(reply.extractions) != len(texts) or any(
            any(extraction.misfits(text)) for extraction, text in zip(reply.extractions, texts, strict=True)
        ):
            raise SidecarFailedError(f"{self._name} answered with spans that do not fit the turns; see its log")
        return reply

    def embed(self, texts: Sequence[str]) -> EmbedResponse:
        reply = self._ask("v1/embed", json.dumps({"texts": texts}), EmbedResponse)
        sizes = set(map(len, reply.vectors))
        if len(reply.vectors) != len(texts) or len(sizes) > 1 or any(not size or size % 4 for size in sizes):
            raise SidecarFailedError(f"{self._name} answered with vectors that do not fit the texts; see its log")
        return reply

    def values(self, spans: Sequence[Wording]) -> list[Value | None]:
        body = json.dumps({"spans": [each.model_dump(mode="json") for each in spans]})
        reply = self._ask("v1/values", body, ValuesResponse)
        if len(reply.values) != len(spans):
            raise SidecarFailedError(f"{self._name} answered with values that do not fit the spans; see its log")
        return reply.values

    def info(self) -> ModelInfo:
        return self._ask("v1/model", None, ModelInfo, quick=True)

    def clear_cache(self) -> int:
        """Makes the sidecar drop the results that it remembers, and gives their number."""
        return self._ask("v1/cache/clear", "{}", Cleared, quick=True).results

    def _ask(self, route: str, body: str | None, shape: type[Reply], *, quick: bool = False) -> Reply:
        """A `quick` route does not need the model, so it is waited for briefly, and never behind bulk work."""
        seconds = self._settings.sidecar_timeout
        if quick:
            seconds = min(_CONNECT_SECONDS, seconds)
        deadline = time.monotonic() + seconds
        room = waiting_room(self._settings.sidecar_waiters)
        with room.question_place(deadline, self._check_abort) if quick or self._questions else room.bulk_place():
            try:
                status, answer = self._exchange(route, body, deadline)
            except TimeoutError:
                raise SidecarTimeoutError(
                    f"{self._name} did not answer within {seconds:g} s; "
                    "send fewer turns a call, or raise HYGM_SIDECAR_TIMEOUT"
                ) from None
            except (OSError, HTTPException) as error:
                raise SidecarUnavailableError(f"{self._name} hung up ({type(error).__name__}); see its log") from None
        if status != HTTPStatus.OK:
            raise self._refusal(status, answer.decode(errors="replace")[:500])
        try:
            return shape.model_validate_json(answer)
        except ValidationError:
            raise SidecarFailedError(f"{self._name} does not answer like one; check HYGM_SIDECAR_URL") from None

    def _exchange(self, route: str, body: str | None, deadline: float) -> tuple[int, bytes]:
        limits.check(len(body or ""), limits.REQUEST_BYTES, "the request to the sidecar", "send fewer turns a call")
        seconds = max(deadline - time.monotonic(), _POLL_SECONDS)
        headers = {"Content-Type": "application/json"}
        if self._questions:
            headers[QUESTION_HEADER] = "true"
        if token := self._settings.sidecar_token:
            headers["Authorization"] = f"Bearer {token.get_secret_value()}"
        with closing(self._connect(min(_CONNECT_SECONDS, seconds))) as connection:
            connection.sock.settimeout(seconds)
            connection.request("POST" if body else "GET", f"{self._url.path.rstrip('/')}/{route}", body, headers)
            self._wait(connection.sock, deadline)
            response = connection.getresponse()
            return response.status, self._read(response, deadline)

    def _read(self, response: HTTPResponse, deadline: float) -> bytes:
        """An answer that trickles, or never ends, is held to the deadline and to a size."""
        answer = bytearray()
        while piece := response.read1(1 << 20):
            answer += piece
            self._check_abort()
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(answer) > _LONGEST_ANSWER:
                raise SidecarFailedError(f"{self._name} answers without end; check HYGM_SIDECAR_URL")
        if response.length:
            raise IncompleteRead(b"")
        return bytes(answer)

    def _connect(self, seconds: float) -> HTTPConnection:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        connection = kind(self._url.netloc, timeout=seconds)
        try:
            connection.connect()
        except OSError as error:
            raise SidecarUnavailableError(
                f"cannot reach {self._name} ({error.strerror or error}); "
                "start it with `hygm serve`, or set HYGM_SIDECAR_URL for Memgraph"
            ) from None
        return connection

    def _wait(self, sock: socket.socket, deadline: float) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(sock, selectors.EVENT_READ)
            while not selector.select(_POLL_SECONDS):
                self._check_abort()
                if time.monotonic() > deadline:
                    raise TimeoutError
        sock.settimeout(max(deadline - time.monotonic(), _POLL_SECONDS))

    def _refusal(self, status: int, detail: str) -> HygmError:
        if status == HTTPStatus.UNAUTHORIZED:
            return SidecarUnauthorizedError(f"{self._name} refused; give it and Memgraph one HYGM_SIDECAR_TOKEN")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return SidecarBusyError(f"{self._name} is overloaded; try again")
        if status == HTTPStatus.SERVICE_UNAVAILABLE:
            return SidecarUnavailableError(f"{self._name} is still loading its model; try again shortly")
        return SidecarFailedError(f"{self._name} answered {status}: {detail!r}")
