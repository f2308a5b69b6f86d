"""Turns errors into HTTP responses."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from hygm_procedures.core.errors import (
    HygmError,
    InvalidArgumentError,
    LlmFailedError,
    SidecarBusyError,
    SidecarFailedError,
    field_path,
    field_problem,
)
from hygm_procedures.core.text import storable
from hygm_sidecar.llm_client.endpoint import LlmBusyError, LlmTimeoutError, LlmUnavailableError

# The first that fits counts. Any other error of ours is the caller's, and gets 422.
_STATUSES: dict[type[HygmError], int] = {
    SidecarBusyError: HTTPStatus.TOO_MANY_REQUESTS,
    SidecarFailedError: HTTPStatus.INTERNAL_SERVER_ERROR,
    LlmBusyError: HTTPStatus.TOO_MANY_REQUESTS,
    LlmUnavailableError: HTTPStatus.SERVICE_UNAVAILABLE,
    LlmTimeoutError: HTTPStatus.GATEWAY_TIMEOUT,
    LlmFailedError: HTTPStatus.BAD_GATEWAY,
}


def add_error_handlers(app: FastAPI) -> None:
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
    fitting_statuses = (status for error_type, status in _STATUSES.items() if isinstance(error, error_type))
    status = next(fitting_statuses, HTTPStatus.UNPROCESSABLE_ENTITY)
    return JSONResponse({"detail": storable(str(error))}, status)
