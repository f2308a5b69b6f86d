"""Job nodes. They have no edges and touch no memory, so that adding one can conflict with nothing."""

import time
from collections.abc import Iterable, Iterator
from typing import Literal
from uuid import uuid4

from hygm_procedures.extraction.values import Id
from hygm_procedures.store.graph import Graph, Node
from hygm_procedures.store.schema import JOB, OURS

JobKind = Literal["ingest", "message", "reextract", "relabel", "derive"]
State = Literal["queued", "running", "done", "dead"]
UNFINISHED: tuple[State, ...] = ("queued", "running")
NOT_DONE: tuple[State, ...] = (*UNFINISHED, "dead")
STATES: tuple[State, ...] = (*NOT_DONE, "done")
Jobs = Iterable[object] | None
"""The job nodes that a query has found by index, if it has."""

MESSAGE_FIELDS = ("text", "role", "speaker", "at")
"""What a message's job has in its list `fields`. If it has no `turn_id`, the message's tag serves as one."""

PAYLOAD = ("turns", "started_at", "fields")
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
    graph.create_node((OURS, JOB), header | properties)
    return job_id


def find_jobs(graph: Graph, among: Jobs, **wanted: object) -> Iterator[Node]:
    """A procedure has no index, so it scans the database unless its query has found the jobs for it."""
    for position, node in enumerate(graph.nodes() if among is None else among):
        if position % 10_000 == 0:
            graph.check_abort()
        if (
            isinstance(node, Node)
            and node.get("job_id") is not None
            and JOB in node.labels()
            and all(node.get(name) == value for name, value in wanted.items() if value is not None)
        ):
            yield node
