"""The queue in front of the model, which fills batches from every request that waits."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

from hygm_procedures.core.errors import HygmError, SidecarBusyError, SidecarFailedError
from hygm_sidecar import metrics

Item = TypeVar("Item", bound=Sized)
Result = TypeVar("Result")

_log = logging.getLogger("uvicorn.error")


@dataclass(eq=False)
class _Request(Generic[Item, Result]):
    """`waiting` has the longest item first."""

    waiting: list[Item]
    on_result: Callable[[Item, Result], None]
    unanswered: int
    done: "Future[None]" = field(default_factory=Future)


class Batcher(Generic[Item, Result]):
    """An item's length is its tokens. Requests take turns, so a short one does not wait for the whole of a long one.

    `read` is called from `lanes` threads, which each call `on_start` first. `padding` is the share of an item's
    place in a batch that may be padding.
    """

    def __init__(
        self,
        read: Callable[[list[Item]], list[Result]],
        *,
        batch_tokens: int,
        queue_tokens: int,
        padding: float,
        lanes: int = 1,
        on_start: Callable[[], None] | None = None,
    ) -> None:
        self._read = read
        self._batch_tokens, self._queue_tokens, self._padding = batch_tokens, queue_tokens, padding
        self._requests: deque[_Request[Item, Result]] = deque()
        self._queued = 0
        self._idle_lanes = lanes
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(lanes, "hygm-model", on_start)

    def submit(self, items: Sequence[Item], on_result: Callable[[Item, Result], None]) -> "Future[None]":
        """Cancel the future to drop what has not been read. A queue with any room takes a request of any size."""
        request = _Request(sorted(items, key=len, reverse=True), on_result, len(items))
        if not items:
            request.done.set_result(None)
            return request.done
        with self._lock:
            if self._queued >= self._queue_tokens:
                raise SidecarBusyError(f"{self._queued} tokens wait for the model; try again later")
            self._requests.append(request)
            self._count(sum(map(len, items)))
            starting, self._idle_lanes = self._idle_lanes, 0
        request.done.add_done_callback(lambda _: self._drop(request))
        for _ in range(starting):
            self._pool.submit(self._work)
        return request.done

    def _work(self) -> None:
        while batch := self._next_batch():
            self._answer(batch)

    def _next_batch(self) -> list[tuple[_Request[Item, Result], Item]]:
        """The longest item of the request whose turn it is, and those nearest to it in length from all requests."""
        with self._lock:
            if not self._requests:
                self._idle_lanes += 1
                return []
            width = len(self._requests[0].waiting[0])
            room, least = max(1, self._batch_tokens // width), width * (1 - self._padding)
            fitting = [
                (request, item)
                for request in self._requests
                for item in islice((each for each in request.waiting if least <= len(each) <= width), room)
            ]
            batch = sorted(fitting, key=lambda each: -len(each[1]))[:room]
            for request, item in batch:
                request.waiting.remove(item)
                self._count(-len(item))
            self._requests.rotate(-1)
            self._requests = deque(request for request in self._requests if request.waiting)
            return batch

    def _answer(self, batch: list[tuple[_Request[Item, Result], Item]]) -> None:
        try:
            for (request, item), result in zip(batch, self._read([item for _, item in batch]), strict=True):
                request.on_result(item, result)
        except Exception as error:
            if len(batch) == 1:
                self._fail(batch[0][0], error)
                return
        else:
            for request, _ in batch:
                self._tick(request)
            return
        # Alone, an item needs less memory, and can fail only its own request.
        for each in batch:
            if not each[0].done.done():
                self._answer([each])

    def _tick(self, request: _Request[Item, Result]) -> None:
        with self._lock:
            request.unanswered -= 1
            if request.unanswered:
                return
        with suppress(InvalidStateError):
            request.done.set_result(None)

    def _fail(self, request: _Request[Item, Result], error: Exception) -> None:
        if not isinstance(error, HygmError):
            _log.error("The model failed on a window", exc_info=error)
            error = SidecarFailedError(f"the model failed on a window ({type(error).__name__}); see the sidecar's log")
        with suppress(InvalidStateError):
            request.done.set_exception(error)

    def _drop(self, request: _Request[Item, Result]) -> None:
        with self._lock:
            if request.waiting:
                self._requests.remove(request)
                self._count(-sum(map(len, request.waiting)))
                request.waiting.clear()

    def _count(self, tokens: int) -> None:
        self._queued += tokens
        metrics.QUEUED_TOKENS.inc(tokens)
