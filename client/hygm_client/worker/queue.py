"""The queue, in Cypher, which has the indexes that a procedure lacks. All times are the server's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from uuid import uuid4

from neo4j import Transaction

from hygm_client.client import Client
from hygm_procedures.settings import Settings
from hygm_procedures.store.jobs import PAYLOAD, UNFINISHED, JobKind
from hygm_procedures.store.schema import JOB, MESSAGE, OURS

LOOK_AHEAD = 500
KEEP_DONE_SECONDS = 24 * 3600
LONGEST_BACKOFF_SECONDS = 300

_UNFINISHED = f"j.state IN {list(UNFINISHED)}"
_HELD = f"UNWIND $ids AS id MATCH (j) WHERE id(j) = id AND j:{JOB} AND j.lease = $lease"

# `due` is when a queued job may next be tried, and when a running one's lease ends.
WAITING = f"""
MATCH (j:{JOB}) WHERE {_UNFINISHED}
WITH j.user_id AS user_id, j.kind = 'derive' AS run, min(id(j)) AS first,
     sum(CASE WHEN coalesce(j.due, 0) <= timestamp() THEN 1 ELSE 0 END) AS due,
     sum(CASE WHEN j.state = 'running' AND j.due > timestamp() THEN 1 ELSE 0 END) AS held
RETURN user_id, run, due > 0 AND held = 0 AS free ORDER BY first
"""
_OLDEST = f"""
WITH j ORDER BY id(j) LIMIT {LOOK_AHEAD}
RETURN id(j) AS id, j.kind AS kind, j.session_id AS session_id, j.{MESSAGE} AS message,
       coalesce(j.due, 0) <= timestamp() AS due
"""
OF_USER = f"MATCH (j:{JOB} {{user_id: $user}}) WITH j WHERE {_UNFINISHED} AND (j.kind = 'derive') = $run {_OLDEST}"
OF_NOBODY = f"MATCH (j:{JOB}) WHERE {_UNFINISHED} AND j.user_id IS NULL {_OLDEST}"
OF_MESSAGES = f"""
UNWIND $messages AS message MATCH (j:{JOB} {{{MESSAGE}: message}}) WITH message, j WHERE {_UNFINISHED}
RETURN message, collect(id(j)) AS ids
"""


def new_job(kind: JobKind, **expressions: str) -> str:
    """A pattern for CREATE."""
    header = {"job_id": "randomUUID()", "kind": f"'{kind}'", "state": "'queued'", "created_at": "timestamp()"}
    properties = ", ".join(f"{name}: {value}" for name, value in (header | expressions).items())
    return f"(:{OURS}:{JOB} {{{properties}}})"


@dataclass(frozen=True)
class Job:
    """Jobs are in the order of their vertex ids, which no clock can upset."""

    id: int
    lease: str
    properties: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.properties.get(name)

    @property
    def turn_id(self) -> Any:
        return self.properties.get("turn_id", self[MESSAGE])


class LeaseLostError(Exception):
    """Another worker has the job now, or what it was about has been forgotten."""


class Queue:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._served: dict[str, int] = {}
        self._clock = count(1)

    def is_empty(self) -> bool:
        return not self._client.query(WAITING)

    def claim(self) -> list[Job]:
        """Some jobs of the user whom this worker has served least recently, and whom no other is serving.

        A run is claimed apart from its user's other jobs, so that they need not wait for it.
        """
        waiting = {repr((row["user_id"], row["run"])): row for row in self._client.query(WAITING)}
        self._served = {key: turn for key, turn in self._served.items() if key in waiting}
        for key in sorted((key for key in waiting if waiting[key]["free"]), key=lambda key: self._served.get(key, 0)):
            if jobs := self._claim(waiting[key]["user_id"], waiting[key]["run"]):
                self._served[key] = next(self._clock)
                return jobs
        return []

    def renew(self, jobs: Sequence[Job]) -> None:
        self._update(jobs, "SET j.due = timestamp() + $micros", micros=_micros(self._settings.lease_seconds))

    def finish(self, transaction: Transaction, jobs: Sequence[Job], note: str | None = None) -> None:
        """In the transaction that commits their results. A dead job about the same message is now outdated."""
        payload = ", ".join(f"j.{name}" for name in (*PAYLOAD, "lease"))
        done = f"{_HELD} SET j.state = 'done', j.due = timestamp(), j.error = $note REMOVE {payload} RETURN count(j)"
        if transaction.run(done, _held(jobs), note=note).value()[0] < len(jobs):
            raise LeaseLostError
        if messages := [[job[MESSAGE], job.id] for job in jobs if job[MESSAGE]]:
            outdated = f"MATCH (j:{JOB} {{{MESSAGE}: each[0]}}) WITH j, each WHERE j.state = 'dead' AND id(j) < each[1]"
            transaction.run(
                f"UNWIND $messages AS each {outdated} WITH DISTINCT j DELETE j", messages=messages
            ).consume()

    def release(self, jobs: Sequence[Job], error: str | None = None) -> None:
        """Puts jobs back through no fault of theirs, so the attempt does not count."""
        back = "SET j.state = 'queued', j.attempts = j.attempts - 1, j.error = coalesce($error, j.error)"
        self._update(jobs, f"{back} REMOVE j.lease, j.due", error=error)

    def fail(self, job: Job, error: str, *, for_good: bool = False) -> None:
        state = "dead" if for_good or job["attempts"] >= self._settings.max_attempts else "queued"
        micros = _micros(min(2 ** job["attempts"], LONGEST_BACKOFF_SECONDS))
        change = "SET j.state = $state, j.error = $error, j.due = timestamp() + $micros REMOVE j.lease"
        self._update([job], change, state=state, error=error, micros=micros)

    def retry_dead(self, job_id: str | None = None, user_id: object = None) -> int:
        cypher = (
            f"MATCH (j:{JOB} {{state: 'dead'}}) WITH j "
            "WHERE ($job IS NULL OR j.job_id = $job) AND ($user IS NULL OR j.user_id = $user) "
            "SET j.state = 'queued' REMOVE j.attempts, j.due RETURN count(j)"
        )
        return self._client.write(cypher, job=job_id, user=user_id)

    def prune(self) -> int:
        old = f"MATCH (j:{JOB} {{state: 'done'}}) WHERE j.due < timestamp() - $micros WITH j LIMIT 100000"
        return self._client.write(f"{old} DELETE j RETURN count(*)", micros=_micros(KEEP_DONE_SECONDS))

    def _claim(self, user_id: object, run: bool) -> list[Job]:
        lease = str(uuid4())

        def take(transaction: Transaction) -> list[Job]:
            rows = transaction.run(OF_NOBODY if user_id is None else OF_USER, user=user_id, run=run).data()
            messages = list({row["message"] for row in rows if row["message"]})
            rivals = dict(transaction.run(OF_MESSAGES, messages=messages).values()) if messages else {}
            taken = transaction.run(
                "UNWIND $ids AS id MATCH (j) WHERE id(j) = id "
                "SET j.state = 'running', j.lease = $lease, j.due = timestamp() + $micros, "
                "j.attempts = coalesce(j.attempts, 0) + 1 RETURN id, properties(j) ORDER BY id",
                ids=ready(rows, rivals, self._settings.worker_batch),
                lease=lease,
                micros=_micros(self._settings.lease_seconds),
            )
            return [Job(job_id, lease, properties) for job_id, properties in taken.values()]

        return self._client.transact(take)

    def _update(self, jobs: Sequence[Job], change: str, **parameters: object) -> None:
        self._client.write(f"{_HELD} {change} RETURN count(j)", **_held(jobs), **parameters)


def ready(rows: Sequence[dict[str, Any]], rivals: dict[str, list[int]], most: int) -> list[int]:
    """Of a user's jobs, oldest first, those that have nothing before them in their session or for their message.

    `rivals` has each message's unfinished jobs, which can be another user's. A run or a relabel goes alone.
    """
    taken: list[int] = []
    blocked = set()
    for row in rows:
        lane = repr(row["session_id"]) if row["session_id"] is not None else row["message"] or row["kind"]
        alone = row["kind"] in ("derive", "relabel")
        behind = any(other < row["id"] and other not in taken for other in rivals.get(row["message"], ()))
        if lane in blocked or behind or not row["due"] or (alone and taken):
            blocked.add(lane)
            continue
        taken.append(row["id"])
        if alone or len(taken) == most:
            break
    return taken


def _held(jobs: Sequence[Job]) -> dict[str, Any]:
    return {"ids": [job.id for job in jobs], "lease": jobs[0].lease}


def _micros(seconds: float) -> int:
    return int(seconds * 1e6)
