"""The sidecar's HTTP routes."""

import asyncio
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from hygm_procedures import __version__
from hygm_procedures.api.sidecar_client import QUESTION_HEADER, Embedder
from hygm_procedures.api.sidecar_messages import (
    Cleared,
    EmbedRequest,
    EmbedResponse,
    ExtractRequest,
    ExtractResponse,
    ModelInfo,
)
from hygm_procedures.api.values import ValuesRequest, ValuesResponse
from hygm_procedures.core.errors import (
    HygmError,
    InvalidArgumentError,
    SidecarBusyError,
    SidecarFailedError,
    path,
    reason,
)
from hygm_procedures.core.text import storable
from hygm_sidecar import metrics, priority, values
from hygm_sidecar.request_size import SizeLimit

if TYPE_CHECKING:
    from hygm_sidecar.extractors.gliner2.engine import Engine

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
IsQuestion = Annotated[bool, Header(alias=QUESTION_HEADER)]
Result = TypeVar("Result")

_STATUSES: dict[type[HygmError], int] = {
    SidecarBusyError: HTTPStatus.TOO_MANY_REQUESTS,
    SidecarFailedError: HTTPStatus.INTERNAL_SERVER_ERROR,
}


def create_app(loading: "Future[Engine]", embedder: Embedder, token: str | None = None) -> FastAPI:
    """The routes answer while the model loads, so that a slow start is not taken for a dead process."""
    app = FastAPI(title="hygm sidecar", version=__version__, docs_url=None, redoc_url=None)

    def engine() -> "Engine":
        if not loading.done() or loading.exception():
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "[sidecar_unavailable] the model is not loaded yet")
        return loading.result()

    async def authorise(credentials: Credentials) -> None:
        given = credentials.credentials if credentials else ""
        if token and not secrets.compare_digest(given.encode(), token.encode()):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED, "[sidecar_unauthorized] send HYGM_SIDECAR_TOKEN as a bearer token"
            )

    @app.get("/health")
    async def health() -> dict[str, bool]:
        return {"ok": True}

    @app.get("/ready")
    async def ready() -> dict[str, bool]:
        engine()
        return {"ok": True}

    @app.get("/metrics", dependencies=[Depends(authorise)])
    def measurements() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    guarded = APIRouter(prefix="/v1", dependencies=[Depends(authorise)])

    @guarded.get("/model")
    async def model() -> ModelInfo:
        return engine().info()

    @guarded.post("/extract", response_model_exclude_none=True)
    async def extract(request: ExtractRequest, connection: Request) -> ExtractResponse:
        return await _extract(engine(), request, connection)

    @guarded.post("/cache/clear")
    async def clear_cache() -> Cleared:
        return Cleared(results=engine().clear_cache() if loading.done() else 0)

    @guarded.post("/embed")
    async def embed(request: EmbedRequest, is_question: IsQuestion = False) -> EmbedResponse:
        engine()  # Two threads that import transformers at once can each see half of it.
        return await _run(partial(embedder.embed, request.texts), is_question)

    @guarded.post("/values")
    async def read_values(request: ValuesRequest, is_question: IsQuestion = False) -> ValuesResponse:
        return await _run(partial(_read_values, request), is_question)

    @app.exception_handler(HygmError)
    async def refuse(_: Request, error: HygmError) -> JSONResponse:
        return JSONResponse({"detail": storable(str(error))}, _STATUSES.get(type(error), 422))

    @app.exception_handler(RequestValidationError)
    async def refuse_body(request: Request, error: RequestValidationError) -> JSONResponse:
        return await refuse(request, InvalidArgumentError(*(f"{path(e['loc'])} {reason(e)}" for e in error.errors())))

    @app.exception_handler(HTTPStatus.BAD_REQUEST)
    async def refuse_bytes(request: Request, _: Exception) -> JSONResponse:
        return await refuse(request, InvalidArgumentError("the body is not JSON in UTF-8, or is nested too deeply"))

    app.add_middleware(SizeLimit)
    app.include_router(guarded)
    return app


async def _run(work: Callable[[], Result], is_question: bool) -> Result:
    if is_question:
        return await priority.answer_first(work)
    return await run_in_threadpool(work)


def _read_values(request: ValuesRequest) -> ValuesResponse:
    found = []
    for wording in request.spans:
        priority.give_way()
        found.append(values.read(wording))
    return ValuesResponse(values=found)


async def _extract(engine: "Engine", request: ExtractRequest, connection: Request) -> ExtractResponse:
    """A caller that hangs up takes its windows out of the queue."""
    started, outcome = time.perf_counter(), "abandoned"
    try:
        job = await run_in_threadpool(engine.submit, request.ontology, request.texts)
        # The body has been read, so all that is left to receive is the end of the connection.
        done, hung_up = asyncio.wrap_future(job.done), asyncio.ensure_future(connection.receive())
        either: list[asyncio.Future[Any]] = [done, hung_up]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            hung_up.cancel()
            abandoned = done.cancel()
        if abandoned:
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT)
        done.result()
        response = await run_in_threadpool(job.response)
        outcome = "answered"
        metrics.REQUEST_SECONDS.observe(time.perf_counter() - started)
        return response
    except HygmError as error:
        outcome = error.code
        raise
    finally:
        metrics.REQUESTS.labels(outcome).inc()
