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
    field_path,
    field_problem,
)
from hygm_procedures.core.text import storable
from hygm_sidecar import metrics, priority, values
from hygm_sidecar.request_size import SizeLimit

if TYPE_CHECKING:
    from hygm_sidecar.extractors.gliner2.engine import Engine, Job

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
IsQuestion = Annotated[bool, Header(alias=QUESTION_HEADER)]
Result = TypeVar("Result")

# Any other error of ours is the caller's, and gets 422.
_STATUSES: dict[type[HygmError], int] = {
    SidecarBusyError: HTTPStatus.TOO_MANY_REQUESTS,
    SidecarFailedError: HTTPStatus.INTERNAL_SERVER_ERROR,
}


def create_app(loading: "Future[Engine]", embedder: Embedder, token: str | None = None) -> FastAPI:
    """Create the application. `loading` resolves to the engine, and `token` guards all routes but the two probes.

    The routes answer while the model loads, so that a slow start is not mistaken for a dead process.
    """
    app = FastAPI(title="hygm sidecar", version=__version__, docs_url=None, redoc_url=None)

    def loaded_engine() -> "Engine":
        """Return the engine, or answer 503 if it is not loaded."""
        if not loading.done() or loading.exception():
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "[sidecar_unavailable] the model is not loaded yet")
        return loading.result()

    async def authorise(credentials: Credentials) -> None:
        sent_token = credentials.credentials if credentials else ""
        if token and not secrets.compare_digest(sent_token.encode(), token.encode()):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED, "[sidecar_unauthorized] send HYGM_SIDECAR_TOKEN as a bearer token"
            )

    @app.get("/health")
    async def health() -> dict[str, bool]:
        return {"ok": True}

    @app.get("/ready")
    async def ready() -> dict[str, bool]:
        loaded_engine()
        return {"ok": True}

    @app.get("/metrics", dependencies=[Depends(authorise)])
    def read_metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    api = APIRouter(prefix="/v1", dependencies=[Depends(authorise)])

    @api.get("/model")
    async def model() -> ModelInfo:
        return loaded_engine().info()

    @api.post("/extract", response_model_exclude_none=True)
    async def extract(request: ExtractRequest, connection: Request) -> ExtractResponse:
        return await _extract(loaded_engine(), request, connection)

    @api.post("/cache/clear")
    async def clear_cache() -> Cleared:
        if not loading.done():
            return Cleared(results=0)
        return Cleared(results=loaded_engine().clear_cache())

    @api.post("/embed")
    async def embed(request: EmbedRequest, is_question: IsQuestion = False) -> EmbedResponse:
        # Refuse until the engine has loaded: two threads that import transformers at once can each see half of it.
        loaded_engine()
        return await _run_in_thread(partial(embedder.embed, request.texts), is_question)

    @api.post("/values")
    async def read_values(request: ValuesRequest, is_question: IsQuestion = False) -> ValuesResponse:
        return await _run_in_thread(partial(_read_values, request), is_question)

    _add_error_handlers(app)
    app.add_middleware(SizeLimit)
    app.include_router(api)
    return app


def _add_error_handlers(app: FastAPI) -> None:
    """Make the application answer our errors, and bodies that it cannot read, with a coded `detail`."""

    @app.exception_handler(HygmError)
    async def on_hygm_error(_: Request, error: HygmError) -> JSONResponse:
        return _error_response(error)

    @app.exception_handler(RequestValidationError)
    async def on_invalid_body(_: Request, error: RequestValidationError) -> JSONResponse:
        problems = [f"{field_path(problem['loc'])} {field_problem(problem)}" for problem in error.errors()]
        return _error_response(InvalidArgumentError(*problems))

    @app.exception_handler(HTTPStatus.BAD_REQUEST)
    async def on_unreadable_body(_: Request, __: Exception) -> JSONResponse:
        return _error_response(InvalidArgumentError("the body is not JSON in UTF-8, or is nested too deeply"))


def _error_response(error: HygmError) -> JSONResponse:
    status = _STATUSES.get(type(error), HTTPStatus.UNPROCESSABLE_ENTITY)
    return JSONResponse({"detail": storable(str(error))}, status)


async def _run_in_thread(work: Callable[[], Result], is_question: bool) -> Result:
    """Run blocking work on one of the threads kept for questions if it is a question, or else on the shared pool."""
    if is_question:
        return await priority.answer_first(work)
    return await run_in_threadpool(work)


def _read_values(request: ValuesRequest) -> ValuesResponse:
    parsed = []
    for wording in request.spans:
        priority.pause_for_questions()
        parsed.append(values.read(wording))
    return ValuesResponse(values=parsed)


async def _extract(engine: "Engine", request: ExtractRequest, connection: Request) -> ExtractResponse:
    """Queue the request's texts, wait for their extractions, and count how the request ended."""
    started = time.perf_counter()
    outcome = "abandoned"
    try:
        job = await run_in_threadpool(engine.submit, request.ontology, request.texts)
        await _wait_unless_disconnected(job, connection)
        response = await run_in_threadpool(job.response)
        outcome = "answered"
        metrics.REQUEST_SECONDS.observe(time.perf_counter() - started)
        return response
    except HygmError as error:
        outcome = error.code
        raise
    finally:
        metrics.REQUESTS.labels(outcome).inc()


async def _wait_unless_disconnected(job: "Job", connection: Request) -> None:
    """Wait for the job, and raise its error if it has one. If the caller disconnects first, cancel the job."""
    done = asyncio.wrap_future(job.done)
    # The body has been read, so all that is left to receive is the end of the connection.
    disconnected = asyncio.ensure_future(connection.receive())
    either: list[asyncio.Future[Any]] = [done, disconnected]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    finally:
        disconnected.cancel()
        was_cancelled = done.cancel()  # False if the job has already finished.
    if was_cancelled:
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT)
    done.result()
