"""`enqueue`, `derive` and `jobs`."""

import json
from itertools import islice

from pydantic import Field

from hygm_procedures.api.turns import parse_turns
from hygm_procedures.calls.context import Context, Options, Row, session_id_of
from hygm_procedures.calls.placing import IngestOptions
from hygm_procedures.core.errors import DeriveOffError
from hygm_procedures.core.ids import GivenId, anonymous_user
from hygm_procedures.core.job_states import JobState
from hygm_procedures.core.times import parse_time
from hygm_procedures.store.jobs.job_nodes import Jobs, add_job, find_jobs
from hygm_procedures.store.memory.users import is_anonymous, user_id_of

_SHOWN = ("job_id", "kind", "state", "user_id", "session_id", "error")


class DeriveOptions(Options):
    """There are none."""


class JobsOptions(Options):
    job_id: str | None = None
    user_id: GivenId | None = None
    state: JobState | None = None
    limit: int = Field(default=1000, ge=1)


def enqueue(context: Context, user: object, session_id: object, turns: object, options: object = None) -> list[Row]:
    session_id, given, chosen = session_id_of(session_id), parse_turns(turns), IngestOptions.of(options)
    # Under `append`, a turn with no id gets one only when the worker sees what the session holds by then.
    payload = [turn.as_given(turn_id if chosen.append is None else turn.id) for turn_id, turn in given.items()]
    job_id = add_job(
        context.graph,
        "ingest",
        user_id_of(anonymous_user(session_id) if is_anonymous(user) else user),
        anonymous=is_anonymous(user) or None,
        session_id=session_id,
        turns=json.dumps(payload, ensure_ascii=False),
        started_at=chosen.started_at,
        append=chosen.append,
    )
    return [{"job_id": job_id}]


def derive(context: Context, user: object, options: object = None) -> list[Row]:
    DeriveOptions.of(options)
    memory, versions = context.open(user)
    if versions.adopted.catalog.known.derive == "off":
        raise DeriveOffError("this user's ontology says `derive: off`; load it with `extend`, or use hygm.propose")
    return [{"job_id": add_job(context.graph, "derive", memory.names.user_id)}]


def jobs(context: Context, options: object = None, among: Jobs = None) -> list[Row]:
    chosen = JobsOptions.of(options)
    found = find_jobs(context.graph, among, **chosen.model_dump(exclude={"limit"}))
    shown = (job for job in found if chosen.job_id or chosen.state or job.get("state") != "done")
    return [
        {name: job.get(name) for name in _SHOWN}
        | {"attempts": job.get("attempts") or 0, "created_at": parse_time(job.get("created_at"))}
        for job in islice(shown, chosen.limit)
    ]
