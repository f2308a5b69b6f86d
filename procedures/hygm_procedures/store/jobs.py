"""Job nodes. They have no edges and touch no memory, so that adding one can conflict with nothing."""

import time
from collections.abc import Iterable, Iterator
from typing import Literal
from uuid import uuid4

from hygm_procedures.extraction.values import Id
from hygm_procedures.store.graph import Graph, Node, Properties, Term, yielding
from hygm_procedures.store.schema import JOB, LANE, OURS, PLACE

JobKind = Literal["ingest", "message", "reextract", "relabel", "derive"]
State = Literal["queued", "running", "done", "dead"]
UNFINISHED: tuple[State, ...] = ("queued", "running")
NOT_DONE: tuple[State, ...] = (*UNFINISHED, "dead")
STATES: tuple[State, ...] = (*NOT_DONE, "done")
Jobs = Iterable[object] | None
"""The job nodes that a query has found by index, if it has."""

MESSAGE_FIELDS = ("text", "role", "speaker", "at")
"""What a message's job has in its list `fields`. If it has no `turn_id`, the message's tag serves as one."""

PAYLOAD = ("turns", "started_at", "append", "fields")
"""What a job loses when it is done."""


def add_job(graph: Graph, kind: JobKind, user_id: Id, **properties: object) -> str:
    """`created_at` is in microseconds, like Cypher's `timestamp()`, which costs a trigger least."""
    job_id = str(uuid4())
    header = {
        "job_id": job_id,
        "kind": kind,
        "state": "queued",
        "user_id": user_id,
        "created_at": time.time_ns() // 1000,
    }
    create_job(graph, header | properties)
    return job_id


def create_job(graph: Graph, properties: Properties) -> None:
    """Create a job at the end of its user's lane. The worker's queue does the same in Cypher."""
    user_id = properties["user_id"]
    lane = f"{'integer' if isinstance(user_id, int) else 'text'} {user_id}"
    if properties["kind"] == "derive":
        lane = f"run {lane}"
    job = graph.create_node((OURS, JOB), {**properties, LANE: lane})
    job.set({PLACE: job.id})


def tag_by_id(message: str, turn_id: object) -> str:
    """Turn a job's `Label#vertex id` into its turn's `Label:id`. A job from format 1 has the second form already."""
    label, separator, vertex_id = message.rpartition("#")
    if not (separator and vertex_id.isdecimal()) or message.endswith(f":{turn_id}"):
        return message
    by_vertex = f"{label}:{vertex_id}"
    return by_vertex if turn_id == by_vertex else f"{label}:{turn_id}"


def find_jobs(graph: Graph, among: Jobs, user_id: Id | None = None, **wanted: object) -> Iterator[Node]:
    """Yield the matching jobs among those that the query found or, if it gave none, among those of the database."""
    if among is None:
        among = sorted(graph.search(Term("job", user_id)), key=lambda job: job.id)
    wanted["user_id"] = user_id
    for node in yielding(graph, among):
        if (
            isinstance(node, Node)
            and node.get("job_id") is not None
            and JOB in node.labels()
            and all(node.get(name) == value for name, value in wanted.items() if value is not None)
        ):
            yield node
