"""The job queue: claiming jobs, and recording how they ended.

It is written in Cypher, because a query can use indexes and a procedure cannot. All times come from the server's clock.

One index holds the queued jobs by lane and then by place, so a claim reads only the front of one lane.

The meaning of `due` depends on the state. For a queued job it is the earliest next attempt, for a running job the end
of its lease, and for a done job the time when it ended.
"""

from collections.abc import Iterator, Sequence
from uuid import uuid4

from neo4j import Transaction

from hygm_client.client import Client
from hygm_client.worker.claim_order import WaitingJob, ready_job_ids
from hygm_client.worker.claimed_job import MOVED, ClaimedJob
from hygm_procedures.api.jobs import JOIN_LANE, REMOVED_WHEN_DONE, MessagePayload, tag_by_id
from hygm_procedures.core.job_states import UNFINISHED
from hygm_procedures.core.schema import JOB, LANE, MESSAGE, PLACE
from hygm_procedures.core.settings import Settings

LOOK_AHEAD = 500
"""How many jobs of a lane a claim reads when those at the very front must wait."""
KEEP_DONE_SECONDS = 24 * 3600
LONGEST_BACKOFF_SECONDS = 300
PLACED_PER_TRANSACTION = 20_000
PRUNED_PER_TRANSACTION = 100_000

_MATCH_BY_IDS = "UNWIND $ids AS id MATCH (j) WHERE id(j) = id"
_MATCH_IF_STILL_LEASED = f"{_MATCH_BY_IDS} AND j:{JOB} AND j.lease = $lease"
_MATCH_UNFINISHED = f"UNWIND {list(UNFINISHED)} AS state MATCH (j:{JOB} {{state: state}})"
_USING_LANE_INDEX = f"USING INDEX :{JOB}(state, {LANE}, {PLACE})"
_REJOIN_LANE = f"SET j.{MOVED} = CASE WHEN j.{PLACE} <> id(j) THEN true ELSE j.{MOVED} END {JOIN_LANE}"

ANY_UNFINISHED = f"{_MATCH_UNFINISHED} RETURN id(j) LIMIT 1"
RUNNING = f"MATCH (j:{JOB} {{state: 'running'}}) RETURN id(j) AS id, j.{LANE} AS lane, j.due > timestamp() AS leased"
NEXT_LANE = f"{_USING_LANE_INDEX} MATCH (j:{JOB} {{state: 'queued'}}) WHERE j.{LANE} >= $first RETURN j.{LANE} LIMIT 1"
# The first MATCH is quick because the index is in order. The second makes the result right even if it were not.
FRONT_OF_LANE = f"""
{_USING_LANE_INDEX} MATCH (j:{JOB} {{state: 'queued', {LANE}: $lane}}) WITH j LIMIT $most WITH max(j.{PLACE}) AS last
MATCH (j:{JOB} {{state: 'queued', {LANE}: $lane}}) WHERE j.{PLACE} <= last
RETURN id(j) AS vertex_id, j.kind AS kind, j.session_id AS session_id, j.{MESSAGE} AS message, j.turn_id AS turn_id,
       coalesce(j.due, 0) <= timestamp() AS is_due ORDER BY vertex_id LIMIT $most
"""
OF_MESSAGES = f"""
UNWIND $messages AS message MATCH (j:{JOB} {{{MESSAGE}: message}}) WITH message, j WHERE j.state IN {list(UNFINISHED)}
RETURN message, collect(id(j)) AS ids
"""


class LeaseLostError(Exception):
    """The worker no longer holds the job. Another worker has it now, or its turns have been forgotten."""


class Queue:
    """One worker's access to the queue."""

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._last_lane = ""

    def is_empty(self) -> bool:
        """Return whether no job is queued or running."""
        return not self._client.query(ANY_UNFINISHED)

    def claim(self) -> list[ClaimedJob]:
        """Take a batch of jobs from the next lane that no other worker is serving, so that users take turns."""
        jobs = self._client.transact(self._claim_from_next_lane)
        if jobs:
            self._last_lane = jobs[0].lane
        return jobs

    def assign_missing_lanes(self) -> int:
        """Give a lane and a place to the jobs from format 1, and to those whose vertex ids a restore has changed.

        Return how many there were. This reads every unfinished job. It places the oldest first, so that another
        worker cannot claim a later job before an earlier one.
        """
        rows = self._client.query(
            f"{_MATCH_UNFINISHED} WITH j WHERE j.{PLACE} IS NULL OR j.{PLACE} <> id(j) RETURN id(j) AS id ORDER BY id"
        )
        vertex_ids = [row["id"] for row in rows]
        placed = 0
        for start in range(0, len(vertex_ids), PLACED_PER_TRANSACTION):
            batch = vertex_ids[start : start + PLACED_PER_TRANSACTION]
            placed += self._client.write(f"{_MATCH_BY_IDS} AND j:{JOB} {_REJOIN_LANE} RETURN count(j)", ids=batch)
        return placed

    def renew(self, jobs: Sequence[ClaimedJob]) -> None:
        """Extend the lease on these jobs."""
        self._update(jobs, "SET j.due = timestamp() + $micros", micros=_microseconds(self._settings.lease_seconds))

    def finish(self, transaction: Transaction, job: ClaimedJob, note: str | None = None) -> None:
        """Mark a job as done, in the transaction that commits its results. The note is stored as its `error`."""
        removed = ", ".join(f"j.{name}" for name in (*REMOVED_WHEN_DONE, "lease"))
        (finished,) = transaction.run(
            f"{_MATCH_IF_STILL_LEASED} SET j.state = 'done', j.due = timestamp(), j.error = $note "
            f"REMOVE {removed} RETURN count(j)",
            ids=[job.vertex_id],
            lease=job.lease,
            note=note,
        ).value()
        if not finished:
            raise LeaseLostError
        if isinstance(job.payload, MessagePayload) and job.payload.hygm_message:
            _delete_outdated_dead_jobs(transaction, job, job.payload)

    def release(self, jobs: Sequence[ClaimedJob], error: str | None = None) -> None:
        """Put jobs back in the queue without counting the attempt, because they were not at fault."""
        change = (
            "SET j.state = 'queued', j.attempts = j.attempts - 1, j.error = coalesce($error, j.error) "
            "REMOVE j.lease, j.due"
        )
        self._update(jobs, change, error=error)

    def fail(self, job: ClaimedJob, error: str, *, permanently: bool = False) -> None:
        """Record a failed attempt. The job is tried again after a pause, or is dead if it has no attempts left."""
        is_dead = permanently or job.attempts >= self._settings.max_attempts
        backoff_seconds = min(2**job.attempts, LONGEST_BACKOFF_SECONDS)
        self._update(
            [job],
            "SET j.state = $state, j.error = $error, j.due = timestamp() + $micros REMOVE j.lease",
            state="dead" if is_dead else "queued",
            error=error,
            micros=_microseconds(backoff_seconds),
        )

    def retry_dead(self, job_id: str | None = None, user_id: object = None) -> int:
        """Queue the dead jobs again, or only one job or one user's jobs. Return how many."""
        cypher = (
            f"MATCH (j:{JOB} {{state: 'dead'}}) WITH j "
            "WHERE ($job IS NULL OR j.job_id = $job) AND ($user IS NULL OR j.user_id = $user) "
            f"SET j.state = 'queued' {_REJOIN_LANE} REMOVE j.attempts, j.due RETURN count(j)"
        )
        return self._client.write(cypher, job=job_id, user=user_id)

    def prune(self) -> int:
        """Delete one batch of the jobs that have been done for a day, and return how many."""
        cypher = (
            f"MATCH (j:{JOB} {{state: 'done'}}) WHERE j.due < timestamp() - $micros "
            f"WITH j LIMIT {PRUNED_PER_TRANSACTION} DELETE j RETURN count(*)"
        )
        return self._client.write(cypher, micros=_microseconds(KEEP_DONE_SECONDS))

    def _claim_from_next_lane(self, transaction: Transaction) -> list[ClaimedJob]:
        busy_lanes = _requeue_expired_and_list_busy_lanes(transaction)
        for lane in _lanes_in_rotation(transaction, self._last_lane):
            if lane in busy_lanes:
                continue
            vertex_ids = self._choose_batch(transaction, lane)
            if vertex_ids:
                return self._lease(transaction, vertex_ids)
        return []

    def _choose_batch(self, transaction: Transaction, lane: str) -> list[int]:
        """Return the vertex ids of a lane's next batch. It reads further than one batch only if all of that waits."""
        batch_size = self._settings.worker_batch
        for depth in (batch_size, max(batch_size, LOOK_AHEAD)):
            waiting_jobs = [WaitingJob(**row) for row in transaction.run(FRONT_OF_LANE, lane=lane, most=depth).data()]
            vertex_ids = ready_job_ids(waiting_jobs, _unfinished_ids_by_message(transaction, waiting_jobs), batch_size)
            read_whole_lane = len(waiting_jobs) < depth
            if vertex_ids or read_whole_lane:
                return vertex_ids
        return []

    def _lease(self, transaction: Transaction, vertex_ids: list[int]) -> list[ClaimedJob]:
        """Mark these jobs as running under a new lease, and count the attempt."""
        result = transaction.run(
            f"{_MATCH_BY_IDS} SET j.state = 'running', j.lease = $lease, j.due = timestamp() + $micros, "
            "j.attempts = coalesce(j.attempts, 0) + 1 RETURN id, properties(j) ORDER BY id",
            ids=vertex_ids,
            lease=str(uuid4()),
            micros=_microseconds(self._settings.lease_seconds),
        )
        return [ClaimedJob.from_node(vertex_id, properties) for vertex_id, properties in result.values()]

    def _update(self, jobs: Sequence[ClaimedJob], change: str, **parameters: object) -> None:
        """Apply a Cypher change to those jobs of one claim that this worker still holds."""
        self._client.write(
            f"{_MATCH_IF_STILL_LEASED} {change} RETURN count(j)",
            ids=[job.vertex_id for job in jobs],
            lease=jobs[0].lease,
            **parameters,
        )


def _lanes_in_rotation(transaction: Transaction, last_served: str) -> Iterator[str]:
    """Yield each lane that has queued jobs. It starts after the lane that was served last, and wraps around."""
    yield from _lanes_after(transaction, last_served)
    if not last_served:
        return
    for lane in _lanes_after(transaction, ""):
        if lane > last_served:
            return
        yield lane


def _lanes_after(transaction: Transaction, lane: str) -> Iterator[str]:
    """Yield, in order, the lanes that have queued jobs and whose names sort after this one."""
    while True:
        # With `>`, Memgraph would step over each job of this lane. No name holds a NUL, so this is the next name.
        next_lanes = transaction.run(NEXT_LANE, first=lane + "\x01").value()
        if not next_lanes:
            return
        lane = next_lanes[0]
        yield lane


def _requeue_expired_and_list_busy_lanes(transaction: Transaction) -> set[str]:
    """Put back the running jobs whose lease has ended, and return the lanes that a worker is still serving."""
    running = transaction.run(RUNNING).data()
    expired_ids = [row["id"] for row in running if not row["leased"]]
    if expired_ids:
        transaction.run(f"{_MATCH_BY_IDS} SET j.state = 'queued' REMOVE j.lease, j.due", ids=expired_ids).consume()
    return {row["lane"] for row in running if row["leased"]}


def _unfinished_ids_by_message(transaction: Transaction, jobs: Sequence[WaitingJob]) -> dict[str, list[int]]:
    """Return, for the watched message of each of these jobs, the vertex ids of all its unfinished jobs."""
    # A job from format 1 names its message by the tag, so each message is looked up under both names.
    names_by_message = {job.message: {job.message, tag_by_id(job.message, job.turn_id)} for job in jobs if job.message}
    if not names_by_message:
        return {}
    all_names = set().union(*names_by_message.values())
    ids_by_name = dict(transaction.run(OF_MESSAGES, messages=list(all_names)).values())

    ids_by_message: dict[str, list[int]] = {}
    for message, names in names_by_message.items():
        ids_by_message[message] = []
        for name in names:
            ids_by_message[message] += ids_by_name.get(name, [])
    return ids_by_message


def _delete_outdated_dead_jobs(transaction: Transaction, job: ClaimedJob, payload: MessagePayload) -> None:
    """Delete the earlier dead jobs about the same message, now that a later job about it has succeeded."""
    # A job from format 1 has only the tag, which another user's message may share.
    is_same_message = "(message = $source OR j.user_id IS NULL OR $user IS NULL OR j.user_id = $user)"
    transaction.run(
        f"UNWIND $messages AS message MATCH (j:{JOB} {{{MESSAGE}: message}}) WITH j, message "
        f"WHERE j.state = 'dead' AND id(j) < $id AND {is_same_message} DELETE j",
        messages=list({payload.hygm_message, payload.tag}),
        id=job.vertex_id,
        source=job.source,
        user=job.user_id,
    ).consume()


def _microseconds(seconds: float) -> int:
    return int(seconds * 1e6)
