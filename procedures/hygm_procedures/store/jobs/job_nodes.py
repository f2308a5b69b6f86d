"""Job nodes. They have no edges and touch no memory, so that adding one can conflict with nothing."""

import time
from collections.abc import Iterable, Iterator
from uuid import uuid4

from hygm_procedures.core.ids import Id
from hygm_procedures.core.job_states import JobKind
from hygm_procedures.core.schema import HYGM_LABEL, JOB, LANE, PLACE
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, Term, yielding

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
    job = graph.create_node((HYGM_LABEL, JOB), {**properties, LANE: lane})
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
