"""The queue in front of the model, which fills batches from all waiting requests."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from prometheus_client import Gauge

from hygm_procedures.core.errors import HygmError, SidecarBusyError, SidecarFailedError
from hygm_sidecar import metrics

Item = TypeVar("Item", bound=Sized)
Result = TypeVar("Result")

_log = logging.getLogger("uvicorn.error")


@dataclass(eq=False)
class _Request(Generic[Item, Result]):
    """One caller's items. `waiting` has those that are not in a batch yet, longest first."""

    waiting: list[Item]
    on_result: Callable[[Item, Result], None]
    unanswered: int
    done: "Future[None]" = field(default_factory=Future)


class _Entry(NamedTuple, Generic[Item, Result]):
    """An item in a batch, and the request that it belongs to."""

    request: _Request[Item, Result]
    item: Item


class Batcher(Generic[Item, Result]):
    """Groups the items of many requests into batches of similar length, and passes each batch to `read`.

    An item's `len` is its number of tokens. Requests take turns, so a short one does not wait for all of a long one.

    A batch holds up to `batch_tokens`, padding included, and at most the share `padding` of any row in it is padding.
    New requests are refused while `queue_tokens` are waiting. `read` is called from `concurrent_batches` threads,
    each of which calls `on_start` first. Errors call the model `name`.
    """

    def __init__(
        self,
        read: Callable[[list[Item]], list[Result]],
        *,
        batch_tokens: int,
        queue_tokens: int,
        padding: float,
        concurrent_batches: int = 1,
        on_start: Callable[[], None] | None = None,
        name: str = "the model",
        queue_gauge: Gauge = metrics.QUEUED_TOKENS,
    ) -> None:
        self._name = name
        self._queue_gauge = queue_gauge
        self._read = read
        self._batch_tokens = batch_tokens
        self._max_queued_tokens = queue_tokens
        self._padding = padding
        self._requests: deque[_Request[Item, Result]] = deque()
        self._queued_tokens = 0
        self._idle_threads = concurrent_batches
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(concurrent_batches, "hygm-model", on_start)

    def submit(self, items: Sequence[Item], on_result: Callable[[Item, Result], None]) -> "Future[None]":
        """Queue the items, and return a future that is done when `on_result` has been called for all of them.

        Cancelling the future drops the items that still wait. A queue with any room accepts a request of any size.
        """
        request = _Request(sorted(items, key=len, reverse=True), on_result, len(items))
        if not items:
            request.done.set_result(None)
            return request.done
        with self._lock:
            if self._queued_tokens >= self._max_queued_tokens:
                raise SidecarBusyError(f"{self._queued_tokens} tokens are waiting for {self._name}; try again later")
            self._requests.append(request)
            self._add_queued_tokens(sum(len(item) for item in items))
            threads_to_start = self._idle_threads
            self._idle_threads = 0
        request.done.add_done_callback(lambda _: self._drop_waiting_items(request))
        for _ in range(threads_to_start):
            self._pool.submit(self._run_until_empty)
        return request.done

    def _run_until_empty(self) -> None:
        while batch := self._take_batch():
            self._run_batch(batch)

    def _take_batch(self) -> list[_Entry[Item, Result]]:
        """Remove the next batch from the queue. If the queue is empty, count this thread as idle and return []."""
        with self._lock:
            if not self._requests:
                self._idle_threads += 1
                return []
            batch = self._choose_batch()
            for request, item in batch:
                request.waiting.remove(item)
                self._add_queued_tokens(-len(item))
            self._requests.rotate(-1)  # It is now the next request's turn.
            self._requests = deque(request for request in self._requests if request.waiting)
            return batch

    def _choose_batch(self) -> list[_Entry[Item, Result]]:
        """Return the first request's longest item, and the items of all requests that are nearest to it in length."""
        longest = len(self._requests[0].waiting[0])
        shortest = longest * (1 - self._padding)
        max_items = max(1, self._batch_tokens // longest)
        entries = []
        for request in self._requests:
            fitting_items = (item for item in request.waiting if shortest <= len(item) <= longest)
            entries += [_Entry(request, item) for item in islice(fitting_items, max_items)]
        entries.sort(key=lambda entry: -len(entry.item))
        return entries[:max_items]

    def _run_batch(self, batch: list[_Entry[Item, Result]]) -> None:
        """Read the batch and deliver its results. If a batch of several items fails, retry them one at a time."""
        try:
            results = self._read([entry.item for entry in batch])
            for entry, result in zip(batch, results, strict=True):
                entry.request.on_result(entry.item, result)
        except Exception as error:
            if len(batch) == 1:
                self._fail(batch[0].request, error)
                return
        else:
            for entry in batch:
                self._count_answer(entry.request)
            return
        # Alone, an item needs less memory, and can fail only its own request. The retries are outside the `except`
        # block, so that the traceback no longer holds the failed batch's memory.
        for entry in batch:
            if not entry.request.done.done():
                self._run_batch([entry])

    def _count_answer(self, request: _Request[Item, Result]) -> None:
        """Count one of the request's items as answered, and finish the request if that was the last."""
        with self._lock:
            request.unanswered -= 1
            if request.unanswered:
                return
        with suppress(InvalidStateError):  # The request may have been cancelled.
            request.done.set_result(None)

    def _fail(self, request: _Request[Item, Result], error: Exception) -> None:
        """End the request with the error. An unexpected error is logged, and the caller learns only its type."""
        if not isinstance(error, HygmError):
            _log.error("A text made %s fail", self._name, exc_info=error)
            error = SidecarFailedError(f"{self._name} failed on a text ({type(error).__name__}); see the sidecar's log")
        with suppress(InvalidStateError):  # The request may have been cancelled, or have failed already.
            request.done.set_exception(error)

    def _drop_waiting_items(self, request: _Request[Item, Result]) -> None:
        with self._lock:
            if request.waiting:
                self._requests.remove(request)
                self._add_queued_tokens(-sum(len(item) for item in request.waiting))
                request.waiting.clear()

    def _add_queued_tokens(self, change: int) -> None:
        self._queued_tokens += change
        self._queue_gauge.inc(change)
