"""Creates job nodes, and finds them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from hygm_procedures.api.jobs import (
    JOB_LABELS,
    IngestPayload,
    JobPayload,
    MessagePayload,
    lane_of,
    new_job_properties,
)
from hygm_procedures.core.ids import Id
from hygm_procedures.core.job_states import UNFINISHED, JobKind, JobState
from hygm_procedures.core.schema import JOB, LANE, PLACE
from hygm_procedures.core.times import parse_time
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, Term, yielding

Jobs = Iterable[object] | None
"""The job nodes that the calling query found by index, or None if it passed none."""


@dataclass(frozen=True)
class JobStatus:
    """What `hygm.jobs` shows of a job. A watched message can have any value as its user or its session."""

    job_id: str
    kind: JobKind
    state: JobState
    user_id: object
    session_id: object
    error: str | None
    attempts: int
    created_at: datetime


def queue_job(graph: Graph, user_id: Id, payload: JobPayload) -> str:
    """Create a job at the end of its lane, and return its `job_id`."""
    properties = new_job_properties(user_id, payload)
    create_job(graph, properties)
    return str(properties["job_id"])


def create_job(graph: Graph, properties: Properties) -> None:
    """Create a job node with these properties, at the end of its lane."""
    lane = lane_of(properties["kind"], properties["user_id"])
    job = graph.create_node(JOB_LABELS, {**properties, LANE: lane})
    job.set({PLACE: job.id})


def find_jobs(
    graph: Graph,
    among: Jobs,
    user_id: Id | None = None,
    *,
    session_id: Id | None = None,
    job_id: str | None = None,
    state: JobState | None = None,
) -> Iterator[Node]:
    """Yield the job nodes that match every filter that is not None.

    It looks among the nodes that the query passed. If the query passed none, it searches the database.
    """
    if among is None:
        among = sorted(graph.search(Term("job", user_id)), key=lambda job: job.id)
    filters = {"session_id": session_id, "job_id": job_id, "state": state, "user_id": user_id}
    wanted = {name: value for name, value in filters.items() if value is not None}
    for node in yielding(graph, among):
        if not isinstance(node, Node) or node.get("job_id") is None or JOB not in node.labels():
            continue
        if all(node.get(name) == value for name, value in wanted.items()):
            yield node


def is_pending(job: Node) -> bool:
    """Return whether a job is queued, running or dead. Such a job still has its payload."""
    return bool(job.get("state") != "done")


def has_pending_jobs(graph: Graph, among: Jobs, user_id: Id) -> bool:
    """Return whether the user has any job that is queued, running or dead."""
    return any(is_pending(job) for job in find_jobs(graph, among, user_id))


def count_queued_messages(graph: Graph, among: Jobs, user_id: Id) -> int | None:
    """Count the user's queued and running jobs that bring new turns.

    Return None if the query passed no job nodes, because finding them would cost a scan of the database.
    """
    if among is None:
        return None
    kinds_with_turns = (IngestPayload.kind, MessagePayload.kind)
    jobs = find_jobs(graph, among, user_id)
    return sum(job.get("kind") in kinds_with_turns and job.get("state") in UNFINISHED for job in jobs)


def list_jobs(
    graph: Graph, among: Jobs, *, user_id: Id | None, job_id: str | None, state: JobState | None, limit: int
) -> list[JobStatus]:
    """Return the status of the first `limit` matching jobs. A done job is listed only when asked for by id or state."""
    jobs = find_jobs(graph, among, user_id, job_id=job_id, state=state)
    if not job_id and not state:
        jobs = (job for job in jobs if is_pending(job))
    return [_status_of(job) for job in islice(jobs, limit)]


def _status_of(job: Node) -> JobStatus:
    return JobStatus(
        job_id=job.get("job_id"),
        kind=job.get("kind"),
        state=job.get("state"),
        user_id=job.get("user_id"),
        session_id=job.get("session_id"),
        error=job.get("error"),
        attempts=job.get("attempts") or 0,
        created_at=parse_time(job.get("created_at")),
    )
