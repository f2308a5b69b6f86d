"""Claims jobs, does them, and decides what a failure means."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from neo4j.exceptions import DriverError, Neo4jError

from hygm_client.client import Client
from hygm_client.worker.growth.library import LibraryStrategy
from hygm_client.worker.growth.llm import LlmRecommendationStrategy
from hygm_client.worker.queue import Job, LeaseLostError, Queue
from hygm_client.worker.tasks import Tasks
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core import errors
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.sources import starting_catalog

IDLE_SECONDS = 0.5
OUTAGE_SECONDS = 2.0
PRUNE_SECONDS = 600

_log = logging.getLogger("hygm.worker")

# An outage is no job's fault, and would otherwise kill them all.
_OUTAGES = (
    errors.ModulesMissingError,
    errors.SidecarBusyError,
    errors.SidecarTimeoutError,
    errors.SidecarUnauthorizedError,
    errors.SidecarUnavailableError,
    errors.WriteConflictError,
)
_HOPELESS = (errors.InvalidArgumentError, errors.InvalidTurnError)
_SERVER_TROUBLE = (errors.ServerUnavailableError, errors.WriteConflictError, DriverError, Neo4jError)


class Worker:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._settings = settings
        self._queue = Queue(client, settings)
        proposer = LlmRecommendationStrategy(settings) if settings.llm_url else LibraryStrategy()
        self._sidecar = Sidecar(settings)
        self._tasks = Tasks(client, self._queue, self._sidecar, proposer)
        self._next_look_for_strays = 0.0

    def run(self, *, until_empty: bool = False) -> None:
        """It outlasts a restart of the server. A KeyboardInterrupt ends it, and puts its jobs back."""
        pruned = -float("inf")
        while True:
            try:
                if time.monotonic() - pruned > PRUNE_SECONDS and not self._queue.prune():
                    self._place_strays()
                    pruned = time.monotonic()
                if not self.step():
                    if until_empty and self._queue.is_empty():
                        return
                    time.sleep(IDLE_SECONDS)
            except (*_SERVER_TROUBLE, *_OUTAGES) as error:
                _log.warning("%s", error)
                time.sleep(OUTAGE_SECONDS)

    def step(self) -> int:
        """Claims and works one batch. Gives its size."""
        jobs = self._queue.claim()
        if not jobs and time.monotonic() >= self._next_look_for_strays and self._place_strays():
            jobs = self._queue.claim()
        if not jobs:
            return 0
        with self._holding(jobs):
            try:
                # A batch that fails is taken again a job at a time, to find the one at fault.
                if len(jobs) == 1 or any(map(_suspect, jobs)) or not self._attempt(jobs):
                    all(self._attempt([job]) for job in jobs)
            except _OUTAGES as error:
                self._queue.release(jobs, str(error))
                raise
        return len(jobs)

    def _place_strays(self) -> int:
        """This reads the whole queue, so an idle worker gives it no more than a twentieth of its time."""
        started = time.monotonic()
        placed = self._queue.place_strays()
        self._next_look_for_strays = 0.0 if placed else started + 20 * (time.monotonic() - started)
        return placed

    def _attempt(self, jobs: Sequence[Job]) -> bool:
        """Whether they are done."""
        try:
            if max(job["attempts"] for job in jobs) > self._settings.max_attempts:
                raise errors.WorkerLostError("the workers that took this job all stopped; see their logs")
            self._do(jobs)
        except (errors.ServerUnavailableError, *_OUTAGES):
            raise
        except (LeaseLostError, errors.StaleOutputError):
            return False
        except Exception as error:
            if len(jobs) == 1:
                coded = isinstance(error, errors.HygmError)
                _log.warning("Job %s failed: %s", jobs[0]["job_id"], error, exc_info=not coded)
                message = str(error) if coded else f"{type(error).__name__}; see the worker's log"
                self._queue.fail(jobs[0], message, for_good=isinstance(error, _HOPELESS))
            return False
        return True

    def _do(self, jobs: Sequence[Job]) -> None:
        """A sidecar that worked just before is no outage, or a text that crashes or hangs it would do so for ever."""
        if not _suspect(jobs[0]):
            self._tasks.do(jobs)
            return
        self._probe_the_model()
        try:
            self._tasks.do(jobs)
        except errors.SidecarUnavailableError as error:
            raise errors.SidecarFailedError("the sidecar went down while it read this job; see its log") from error
        except errors.SidecarTimeoutError as error:
            raise errors.SidecarFailedError(
                "the sidecar reads other texts, but not this job's in time; raise HYGM_SIDECAR_TIMEOUT, or see its log"
            ) from error

    def _probe_the_model(self) -> None:
        """Ask for a text that no cache holds, since a sidecar whose model hangs still answers its other routes."""
        try:
            self._sidecar.extract(starting_catalog("default").active, [f"This is test {time.time_ns() % 10**9}."])
        except errors.SidecarFailedError as error:
            raise errors.SidecarUnavailableError(*error.problems) from error

    @contextmanager
    def _holding(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Renews their lease meanwhile, and afterwards puts back those that are still held."""
        done = threading.Event()

        def renew() -> None:
            while not done.wait(self._settings.lease_seconds / 3):
                with suppress(*_SERVER_TROUBLE):
                    self._queue.renew(jobs)

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            done.set()
            with suppress(*_SERVER_TROUBLE):
                self._queue.release(jobs)


def _suspect(job: Job) -> bool:
    """Whether the sidecar was lost, hung or failed when this job was last tried."""
    codes = (errors.SidecarUnavailableError.code, errors.SidecarTimeoutError.code, errors.SidecarFailedError.code)
    return (job["error"] or "").startswith(tuple(f"[{code}]" for code in codes))
