"""Waits for a model on behalf of an HTTP request, for as long as its caller does."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from http import HTTPStatus
from typing import Any, Protocol, TypeVar

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from prometheus_client import Counter, Histogram

from hygm_procedures.core.errors import HygmError

Result = TypeVar("Result")
Response_co = TypeVar("Response_co", covariant=True)


class Job(Protocol[Response_co]):
    """A request that is waiting for the extractor or for the verifier."""

    @property
    def done(self) -> "Future[None]": ...

    def response(self) -> Response_co: ...


async def run_job(
    submit: Callable[[], Job[Result]], connection: Request, requests: Counter, seconds: Histogram
) -> Result:
    """Queue a job for a model, wait for its response, and count how the request ended."""
    started = time.perf_counter()
    outcome = "abandoned"
    try:
        job = await run_in_threadpool(submit)
        await _wait_unless_disconnected(job, connection)
        response = await run_in_threadpool(job.response)
        outcome = "answered"
        seconds.observe(time.perf_counter() - started)
        return response
    except HygmError as error:
        outcome = error.code
        raise
    finally:
        requests.labels(outcome).inc()


async def _wait_unless_disconnected(job: Job[Any], connection: Request) -> None:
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
