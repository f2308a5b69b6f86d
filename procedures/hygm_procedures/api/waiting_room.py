"""Bounds the calls that wait for the sidecar, since each of them holds one of Memgraph's Bolt workers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from hygm_procedures.core.errors import SidecarBusyError, SidecarTimeoutError

STALL_SECONDS = 1.0
"""A sidecar that has left every question unanswered for this long has stalled."""
_POLL_SECONDS = 0.05


def question_places(waiters: int) -> int:
    """Return how many places are kept for questions, on top of HYGM_SIDECAR_WAITERS."""
    return max(1, waiters // 2)


class WaitingRoom:
    """Bulk work has `waiters` places. Questions have places of their own, which bulk work never takes."""

    def __init__(self, waiters: int) -> None:
        self._waiters = waiters
        self._bulk_places = threading.Semaphore(waiters)
        self._question_places = threading.Semaphore(question_places(waiters))
        self._lock = threading.Lock()
        self._asking = 0
        self._unanswered_since: float | None = None

    @contextmanager
    def bulk_place(self) -> Iterator[None]:
        """Bulk work can hold a place for minutes, so a call that finds none is refused at once."""
        self._take_bulk_place()
        try:
            yield
        finally:
            self._bulk_places.release()

    @contextmanager
    def question_place(self, deadline: float, check_abort: Callable[[], None]) -> Iterator[None]:
        """A question holds a place for milliseconds, so the next one queues, but only while the queue moves.

        Behind a sidecar that has stalled, it takes a free place for bulk work or is refused.
        """
        places = self._question_places
        while not places.acquire(timeout=0 if self._stalled() else _POLL_SECONDS):
            check_abort()
            if self._stalled() or time.monotonic() > deadline:
                self._take_bulk_place()
                places = self._bulk_places
                break
        try:
            with self._awaiting_an_answer():
                yield
        finally:
            places.release()

    def _take_bulk_place(self) -> None:
        if not self._bulk_places.acquire(blocking=False):
            raise SidecarBusyError(
                f"{self._waiters} calls are already waiting for the sidecar; "
                "try again, or raise HYGM_SIDECAR_WAITERS along with Memgraph's --bolt-num-workers"
            )

    def _stalled(self) -> bool:
        since = self._unanswered_since
        return since is not None and time.monotonic() - since > STALL_SECONDS

    @contextmanager
    def _awaiting_an_answer(self) -> Iterator[None]:
        """A question that times out frees its place, but does not end a stall."""
        with self._lock:
            self._asking += 1
            if self._unanswered_since is None:
                self._unanswered_since = time.monotonic()
        timed_out = False
        try:
            yield
        except SidecarTimeoutError:
            timed_out = True
            raise
        finally:
            with self._lock:
                self._asking -= 1
                if not timed_out:
                    self._unanswered_since = time.monotonic() if self._asking else None


@cache
def waiting_room(waiters: int) -> WaitingRoom:
    """Return the room that all of this process's calls share."""
    return WaitingRoom(waiters)
