"""The queue, in Cypher, which has the indexes that a procedure lacks. All times are the server's.

One index holds the queued jobs by lane and then by place, so a claim reads only the front of one lane.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any
from uuid import uuid4

from neo4j import Transaction

from hygm_client.client import Client
from hygm_procedures.api.jobs import JOIN_LANE, REMOVED_WHEN_DONE, tag_by_id
from hygm_procedures.core.job_states import UNFINISHED
from hygm_procedures.core.schema import JOB, LANE, MESSAGE, PLACE
from hygm_procedures.core.settings import Settings

LOOK_AHEAD = 500
KEEP_DONE_SECONDS = 24 * 3600
LONGEST_BACKOFF_SECONDS = 300
BATCH = 20_000

_MOVED = "hygm_moved"
_PLACE_AGAIN = f"SET j.{_MOVED} = CASE WHEN j.{PLACE} <> id(j) THEN true ELSE j.{_MOVED} END {JOIN_LANE}"
_HELD = f"UNWIND $ids AS id MATCH (j) WHERE id(j) = id AND j:{JOB} AND j.lease = $lease"
_IN_ORDER = f"USING INDEX :{JOB}(state, {LANE}, {PLACE})"

ANY_UNFINISHED = f"UNWIND {list(UNFINISHED)} AS state MATCH (j:{JOB} {{state: state}}) RETURN id(j) LIMIT 1"
# `due` is when a queued job may next be tried, and when a running one's lease ends.
RUNNING = f"MATCH (j:{JOB} {{state: 'running'}}) RETURN id(j) AS id, j.{LANE} AS lane, j.due > timestamp() AS held"
NEXT_LANE = f"{_IN_ORDER} MATCH (j:{JOB} {{state: 'queued'}}) WHERE j.{LANE} >= $first RETURN j.{LANE} LIMIT 1"
# The index's order only makes this quick. The second MATCH makes it right in any order.
FRONT_OF_LANE = f"""
{_IN_ORDER} MATCH (j:{JOB} {{state: 'queued', {LANE}: $lane}}) WITH j LIMIT $most WITH max(j.{PLACE}) AS last
MATCH (j:{JOB} {{state: 'queued', {LANE}: $lane}}) WHERE j.{PLACE} <= last
RETURN id(j) AS id, j.kind AS kind, j.session_id AS session_id, j.{MESSAGE} AS message, j.turn_id AS turn_id,
       coalesce(j.due, 0) <= timestamp() AS due ORDER BY id LIMIT $most
"""
OF_MESSAGES = f"""
UNWIND $messages AS message MATCH (j:{JOB} {{{MESSAGE}: message}}) WITH message, j WHERE j.state IN {list(UNFINISHED)}
RETURN message, collect(id(j)) AS ids
"""


@dataclass(frozen=True)
class Job:
    """Jobs are in the order of their vertex ids, which no clock can upset."""

    id: int
    lease: str
    properties: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.properties.get(name)

    @property
    def tag(self) -> str | None:
        """Its message as `Label:id`, which other messages can share."""
        return tag_by_id(self[MESSAGE], self["turn_id"]) if self[MESSAGE] else None

    @property
    def source(self) -> str | None:
        """Its message as `Label#vertex id`, unless the job is from format 1 or from before a restore."""
        if self[MESSAGE] == self.tag or self[PLACE] != self.id or self[_MOVED]:
            return None
        return str(self[MESSAGE])

    @property
    def turn_id(self) -> Any:
        """A job from format 1 that has none goes by its tag."""
        return self.properties.get("turn_id", self.tag if self[MESSAGE] == self.tag else None)


class LeaseLostError(Exception):
    """Another worker has the job now, or what it was about has been forgotten."""


class Queue:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._last_lane = ""

    def is_empty(self) -> bool:
        return not self._client.query(ANY_UNFINISHED)

    def claim(self) -> list[Job]:
        """Take some jobs from the next lane that no other worker is serving, so that users take turns.

        A run has a lane of its own, so that its user's other jobs need not wait for it.
        """
        jobs = self._client.transact(self._claim_from_the_next_lane)
        if jobs:
            self._last_lane = jobs[0][LANE]
        return jobs

    def place_strays(self) -> int:
        """Put in their lanes the jobs from format 1, and those whose vertex ids a restore has changed.

        This reads every unfinished job. It goes oldest first, so that a rival's claim cannot overtake it.
        """
        strays = (
            f"UNWIND {list(UNFINISHED)} AS state MATCH (j:{JOB} {{state: state}}) "
            f"WITH j WHERE j.{PLACE} IS NULL OR j.{PLACE} <> id(j) RETURN id(j) AS id ORDER BY id"
        )
        ids = [row["id"] for row in self._client.query(strays)]
        place = f"UNWIND $ids AS id MATCH (j) WHERE id(j) = id AND j:{JOB} {_PLACE_AGAIN} RETURN count(j)"
        return sum(self._client.write(place, ids=ids[first : first + BATCH]) for first in range(0, len(ids), BATCH))

    def renew(self, jobs: Sequence[Job]) -> None:
        self._update(jobs, "SET j.due = timestamp() + $micros", micros=_micros(self._settings.lease_seconds))

    def finish(self, transaction: Transaction, job: Job, note: str | None = None) -> None:
        """End a job in the transaction that commits its results. A dead job about the same message is now outdated."""
        payload = ", ".join(f"j.{name}" for name in (*REMOVED_WHEN_DONE, "lease"))
        done = f"{_HELD} SET j.state = 'done', j.due = timestamp(), j.error = $note REMOVE {payload} RETURN count(j)"
        if not transaction.run(done, _held([job]), note=note).value()[0]:
            raise LeaseLostError
        if job[MESSAGE]:
            # Jobs from format 1 have only the tag, which another user's message may share.
            same = "(message = $source OR j.user_id IS NULL OR $user IS NULL OR j.user_id = $user)"
            transaction.run(
                f"UNWIND $messages AS message MATCH (j:{JOB} {{{MESSAGE}: message}}) WITH j, message "
                f"WHERE j.state = 'dead' AND id(j) < $id AND {same} DELETE j",
                messages=list({job[MESSAGE], job.tag}),
                id=job.id,
                source=job.source,
                user=job["user_id"],
            ).consume()

    def release(self, jobs: Sequence[Job], error: str | None = None) -> None:
        """Put jobs back through no fault of theirs, so the attempt does not count."""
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
            f"SET j.state = 'queued' {_PLACE_AGAIN} REMOVE j.attempts, j.due RETURN count(j)"
        )
        return self._client.write(cypher, job=job_id, user=user_id)

    def prune(self) -> int:
        old = f"MATCH (j:{JOB} {{state: 'done'}}) WHERE j.due < timestamp() - $micros WITH j LIMIT 100000"
        return self._client.write(f"{old} DELETE j RETURN count(*)", micros=_micros(KEEP_DONE_SECONDS))

    def _claim_from_the_next_lane(self, transaction: Transaction) -> list[Job]:
        busy = _busy_lanes(transaction)
        for lane in _lanes_after(transaction, self._last_lane):
            if lane not in busy and (ids := self._ready_in(transaction, lane)):
                return self._take(transaction, ids)
        return []

    def _ready_in(self, transaction: Transaction, lane: str) -> list[int]:
        """Look only as far as one batch, unless something holds up the front of the lane."""
        batch, ids = self._settings.worker_batch, list[int]()
        for most in (batch, max(batch, LOOK_AHEAD)):
            rows = transaction.run(FRONT_OF_LANE, lane=lane, most=most).data()
            ids = ready(rows, _rivals(transaction, rows), batch)
            if ids or len(rows) < most:
                break
        return ids

    def _take(self, transaction: Transaction, ids: list[int]) -> list[Job]:
        lease = str(uuid4())
        taken = transaction.run(
            "UNWIND $ids AS id MATCH (j) WHERE id(j) = id "
            "SET j.state = 'running', j.lease = $lease, j.due = timestamp() + $micros, "
            "j.attempts = coalesce(j.attempts, 0) + 1 RETURN id, properties(j) ORDER BY id",
            ids=ids,
            lease=lease,
            micros=_micros(self._settings.lease_seconds),
        )
        return [Job(job_id, lease, properties) for job_id, properties in taken.values()]

    def _update(self, jobs: Sequence[Job], change: str, **parameters: object) -> None:
        self._client.write(f"{_HELD} {change} RETURN count(j)", **_held(jobs), **parameters)


def ready(rows: Sequence[dict[str, Any]], rivals: dict[str, list[int]], most: int) -> list[int]:
    """Of a lane's jobs, oldest first, return those that have nothing before them in their session or for their message.

    `rivals` has each message's unfinished jobs, which can be another user's. A run or a relabel goes alone.
    """
    taken: list[int] = []
    blocked = set()
    for row in rows:
        sequence = repr(row["session_id"]) if row["session_id"] is not None else row["message"] or row["kind"]
        alone = row["kind"] in ("derive", "relabel")
        behind = any(other < row["id"] and other not in taken for other in rivals.get(row["message"], ()))
        if sequence in blocked or behind or not row["due"] or (alone and taken):
            blocked.add(sequence)
            continue
        taken.append(row["id"])
        if alone or len(taken) == most:
            break
    return taken


def _lanes_after(transaction: Transaction, last_served: str) -> Iterator[str]:
    """Yield each lane that has queued jobs, going round from the one after the last that was served."""

    def lanes(after: str) -> Iterator[str]:
        # With `>`, Memgraph would step over each job of the last lane. No lane holds a NUL, so this is the next text.
        while found := transaction.run(NEXT_LANE, first=after + "\x01").value():
            after = found[0]
            yield after

    yield from lanes(last_served)
    if last_served:
        yield from takewhile(lambda lane: lane <= last_served, lanes(""))


def _busy_lanes(transaction: Transaction) -> set[str]:
    """Return the lanes that a worker holds, and put back the jobs of any worker that is lost."""
    running = transaction.run(RUNNING).data()
    if lost := [row["id"] for row in running if not row["held"]]:
        put_back = "UNWIND $ids AS id MATCH (j) WHERE id(j) = id SET j.state = 'queued' REMOVE j.lease, j.due"
        transaction.run(put_back, ids=lost).consume()
    return {row["lane"] for row in running if row["held"]}


def _rivals(transaction: Transaction, rows: Sequence[dict[str, Any]]) -> dict[str, list[int]]:
    """Return each message's unfinished jobs. Those from format 1 name it by its tag."""
    names = {
        row["message"]: {row["message"], tag_by_id(row["message"], row["turn_id"])} for row in rows if row["message"]
    }
    if not names:
        return {}
    found = dict(transaction.run(OF_MESSAGES, messages=list(set().union(*names.values()))).values())
    return {message: [job_id for name in own for job_id in found.get(name, ())] for message, own in names.items()}


def _held(jobs: Sequence[Job]) -> dict[str, Any]:
    return {"ids": [job.id for job in jobs], "lease": jobs[0].lease}


def _micros(seconds: float) -> int:
    return int(seconds * 1e6)
