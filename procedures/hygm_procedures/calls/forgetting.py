"""`forget` and `forget_user`."""

import json
from collections.abc import Iterable

from pydantic import Field

from hygm_procedures.calls.context import Context, Options, Row, session_id_of
from hygm_procedures.core.ids import GivenId, Id, anonymous_user, lookalike
from hygm_procedures.core.schema import MESSAGE, KeyKind
from hygm_procedures.store.erasure.eraser import Eraser, count_erased, erase_memory, erase_strays
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.search_terms import FoundByQuery
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.jobs.job_nodes import Jobs, find_jobs, tag_by_id
from hygm_procedures.store.memory import orphans
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.memory.users import is_anonymous

_MOST_WARNINGS = 20
_NODES_PER_TURN = 4


class ForgetUserOptions(Options):
    limit: int = Field(default=500, ge=1)
    clear_cache: bool = False


class ForgetOptions(ForgetUserOptions):
    turn_ids: tuple[GivenId, ...] | None = None


def forget(context: Context, user: object, session_id: object, options: object = None, jobs: Jobs = None) -> list[Row]:
    session_id, chosen = session_id_of(session_id), ForgetOptions.of(options)
    if chosen.clear_cache:
        context.sidecar.clear_cache()
    memory, versions = context.open_for_session(user, session_id)
    memory.open_for_erasing(context.trash)
    session = Session(memory, session_id)
    queued_under = anonymous_user(session_id) if is_anonymous(user) else memory.names.user_id
    found_jobs = list(find_jobs(context.graph, jobs, user_id=queued_under, session_id=session_id))
    warnings = _unmatched(memory, session, chosen.turn_ids, found_jobs)
    if chosen.turn_ids is None:
        turns = session.turns()
    else:
        turns = list(filter(None, map(session.turn, dict.fromkeys(chosen.turn_ids))))
    if turns or (session.node and chosen.turn_ids is None):
        memory.lock()
        eraser = Eraser(memory, versions.vocabulary(), context.trash)
        eraser.erase(session, turns[: chosen.limit])
        eraser.finish()
    erased = count_erased(memory, context.trash)
    cancelled = sum(_cancel(job, chosen.turn_ids, context.trash) for job in found_jobs)
    return [erased | {"jobs": cancelled, "remaining": len(turns[chosen.limit :]), "warnings": warnings}]


def forget_user(context: Context, user: object, options: object = None, jobs: Jobs = None) -> list[Row]:
    chosen, trash = ForgetUserOptions.of(options), context.trash
    if chosen.clear_cache:
        context.sidecar.clear_cache()
    memory, versions = context.open(user)
    memory.open_for_erasing(trash)
    memory.lock()
    eraser = Eraser(memory, versions.vocabulary(), trash)
    eraser.erase_sessions(chosen.limit)
    eraser.finish()
    remaining = max(1, memory.get("turns", 0)) if any(memory.walk(KeyKind.SESSION)) else 0
    if not remaining:
        found = user.still_in(context.graph) if isinstance(user, FoundByQuery) else []
        remaining = erase_strays(memory, found, chosen.limit, trash)
    if not remaining:
        erase_memory(memory, trash)
        for old_memory in memory.lookup.set_aside_memories():
            remaining += orphans.erase_set_aside(old_memory, _NODES_PER_TURN * chosen.limit, trash)
    erased = count_erased(memory, trash)
    cancelled = sum(_cancel(job, None, trash) for job in find_jobs(context.graph, jobs, user_id=memory.names.user_id))
    warnings = [] if trash.nodes else [_no_such_user(memory.names.user_id)]
    return [erased | {"jobs": cancelled, "remaining": remaining, "warnings": warnings}]


def _unmatched(memory: Memory, session: Session, turn_ids: tuple[Id, ...] | None, jobs: list[Node]) -> list[str]:
    """Name each id that matches neither a stored turn nor one that is still queued."""
    pending = [job for job in jobs if job.get("state") != "done"]
    if not memory.exists and not pending:
        return [_no_such_user(memory.names.user_id)]
    if session.node is None and not pending:
        other = lookalike(session.session_id)
        hint = f", but has {other!r}" if other is not None and Session(memory, other).node else ""
        return [f"the user {memory.names.user_id!r} has no session {session.session_id!r}{hint}"]
    queued, warnings = {turn_id for job in pending for turn_id in _turn_ids_of(job)}, []
    for turn_id in dict.fromkeys(turn_ids or ()):
        if turn_id not in queued and session.turn(turn_id) is None:
            other = lookalike(turn_id)
            hint = f", but has {other!r}" if other is not None and session.turn(other) else ""
            warnings.append(f"the session {session.session_id!r} has no turn {turn_id!r}{hint}")
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS} more turn ids matched nothing"]
    return warnings


def _no_such_user(user_id: Id) -> str:
    other = lookalike(user_id)
    hint = "" if other is None else f"; {other!r} would be another user"
    return f"hygm holds nothing on the user {user_id!r}{hint}"


def _turn_ids_of(job: Node) -> Iterable[Id]:
    """A message's turn has the message's own id, or its tag. A job's turns under `append` may have none yet."""
    ids = [job.get("turn_id"), *(turn["id"] for turn in json.loads(job.get("turns") or "[]"))]
    if message := job.get(MESSAGE):
        ids.append(tag_by_id(message, job.get("turn_id")))
    return [turn_id for turn_id in ids if isinstance(turn_id, str | int)]


def _cancel(job: Node, turn_ids: tuple[Id, ...] | None, trash: Trash) -> bool:
    """Tell whether the job had any of these turns still to bring. A worker that holds it will find its lease gone."""
    if turn_ids is not None and set(turn_ids).isdisjoint(_turn_ids_of(job)):
        return False
    kept = [] if turn_ids is None else [t for t in json.loads(job.get("turns") or "[]") if t["id"] not in turn_ids]
    if kept:
        job.set({"turns": json.dumps(kept), "lease": None, "state": "dead" if job.get("state") == "dead" else "queued"})
    else:
        trash.nodes[job.id] = job
    return bool(job.get("state") != "done")
