"""Loads many sessions, with the model reading ahead of the writing."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from threading import Thread

from hygm_client.client import Client
from hygm_client.readers import Session
from hygm_client.results import Ingested
from hygm_client.worker import calls
from hygm_client.worker.calls import Writing
from hygm_procedures.core.errors import StaleOutputError
from hygm_procedures.core.ids import Id

AHEAD = 4
"""Calls that wait for the model at once. They fill its batches, and leave half of HYGM_SIDECAR_WAITERS to others."""


def load(client: Client, user: Id, sessions: Iterable[Session]) -> Iterator[Ingested]:
    """A result for each transaction, in order. Stored turns are skipped, so loading again resumes."""
    writings = (
        Writing(user, each.session_id, turns, {"started_at": each.started_at})
        for each in sessions
        for turns in each.calls()
    )
    reading: deque[tuple[Writing, Future[calls.Read]]] = deque()
    for writing in writings:
        if len(reading) < AHEAD:
            reading.append((writing, _start_reading(client, writing)))
            continue
        oldest, read = reading.popleft()
        wait([read])
        reading.append((writing, _start_reading(client, writing)))
        yield _commit(client, oldest, read)
    while reading:
        yield _commit(client, *reading.popleft())


def _start_reading(client: Client, writing: Writing) -> Future[calls.Read]:
    """Read in a daemon thread. Python waits at exit for a pool's threads, and so would wait for a hung sidecar."""
    future: Future[calls.Read] = Future()

    def read() -> None:
        try:
            future.set_result(client.run(calls.read(writing)))
        except Exception as error:
            future.set_exception(error)

    Thread(target=read, daemon=True).start()
    return future


def _commit(client: Client, writing: Writing, read: Future[calls.Read]) -> Ingested:
    try:
        return client.run(calls.commit(writing, read.result().answers))[0]
    except StaleOutputError:
        return _ingest(client, writing)


def _ingest(client: Client, writing: Writing) -> Ingested:
    return client.ingest(writing.user, writing.session, writing.turns or (), **writing.options)
