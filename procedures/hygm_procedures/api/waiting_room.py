"""Limits how many calls wait for the sidecar, because each of them occupies one of Memgraph's Bolt workers."""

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
    """The places in which calls wait for the sidecar.

    Bulk work, such as extraction, has `waiters` places. A question is a small request that someone is waiting for.
    Questions have places of their own, which bulk work never takes.
    """

    def __init__(self, waiters: int) -> None:
        self._waiters = waiters
        self._bulk_places = threading.Semaphore(waiters)
        self._question_places = threading.Semaphore(question_places(waiters))
        self._lock = threading.Lock()
        self._open_questions = 0
        self._unanswered_since: float | None = None

    @contextmanager
    def bulk_place(self) -> Iterator[None]:
        """Hold a place for bulk work. Those can be held for minutes, so if none is free, raise at once."""
        self._take_bulk_place()
        try:
            yield
        finally:
            self._bulk_places.release()

    @contextmanager
    def question_place(self, deadline: float, check_abort: Callable[[], None]) -> Iterator[None]:
        """Hold a place for a question. Those are held for milliseconds, so if none is free, wait for one.

        If the sidecar has stalled or the deadline passes, take a place for bulk work instead, or raise if none is free.
        """
        held = self._take_question_or_bulk_place(deadline, check_abort)
        try:
            with self._tracking_question():
                yield
        finally:
            held.release()

    def _take_question_or_bulk_place(self, deadline: float, check_abort: Callable[[], None]) -> threading.Semaphore:
        """Take a place, and return the semaphore that it came from."""
        while True:
            seconds_to_wait = 0 if self._is_stalled() else _POLL_SECONDS
            if self._question_places.acquire(timeout=seconds_to_wait):
                return self._question_places
            check_abort()
            if self._is_stalled() or time.monotonic() > deadline:
                self._take_bulk_place()
                return self._bulk_places

    def _take_bulk_place(self) -> None:
        if not self._bulk_places.acquire(blocking=False):
            raise SidecarBusyError(
                f"{self._waiters} calls are already waiting for the sidecar; "
                "try again, or raise HYGM_SIDECAR_WAITERS along with Memgraph's --bolt-num-workers"
            )

    def _is_stalled(self) -> bool:
        since = self._unanswered_since
        return since is not None and time.monotonic() - since > STALL_SECONDS

    @contextmanager
    def _tracking_question(self) -> Iterator[None]:
        """Record that a question is open, so that a stall is noticed. A timeout does not end a stall."""
        with self._lock:
            self._open_questions += 1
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
                self._open_questions -= 1
                if not timed_out:
                    self._unanswered_since = time.monotonic() if self._open_questions else None


@cache
def waiting_room(waiters: int) -> WaitingRoom:
    """Return the room that all of this process's calls share."""
    return WaitingRoom(waiters)
