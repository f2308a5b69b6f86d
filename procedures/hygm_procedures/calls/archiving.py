"""The pages in which `hygm export` reads a user, and `hygm import` writes one. Each uses one transaction."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import TypeAdapter, ValidationError

from hygm_procedures.api.export_format import PAGE_TURNS, ArchivedSession, ArchivedTurn, Header
from hygm_procedures.calls.context import Context, Row
from hygm_procedures.core.errors import InvalidFileError, UserExistsError, validation_problems
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.store import archive
from hygm_procedures.store.jobs.job_nodes import Jobs, find_jobs

_SESSIONS = TypeAdapter(list[ArchivedSession])


def export_header(context: Context, user: object, jobs: Jobs = None) -> list[Row]:
    memory, versions = context.open(user)
    header = archive.header_of(memory, versions, find_jobs(context.graph, jobs, user_id=memory.names.user_id))
    return [{"page": json.dumps(header.model_dump(), default=_as_text), "after": None}]


def export_sessions(context: Context, user: object, after: str) -> list[Row]:
    """`after` comes back null with the last page."""
    memory, _ = context.open(user)
    sessions, turns, last = [], 0, None
    for key, node in memory.walk(KeyKind.SESSION, after):
        sessions.append(archive.session_of(memory, node))
        if (turns := turns + len(sessions[-1].turns)) >= PAGE_TURNS:
            last = key
            break
    pages = [each.model_dump(exclude={"turns"}) | {"turns": list(map(_turn, each.turns))} for each in sessions]
    return [{"page": json.dumps(pages, default=_as_text), "after": last}]


def import_header(context: Context, user: object, page: str, jobs: Jobs = None) -> list[Row]:
    memory, _ = context.open(user)
    if memory.exists or any(
        job.get("state") != "done" for job in find_jobs(context.graph, jobs, user_id=memory.names.user_id)
    ):
        raise UserExistsError("this user already has a memory; forget them first, or import under another id")
    with _checking():
        header = Header.model_validate_json(page)
        if header.user_id != memory.names.user_id:
            header.jobs = list(filter(None, map(archive.job_of_a_copy, header.jobs)))
        archive.restore_header(memory, header)
    return [{"turns": 0}]


def import_sessions(context: Context, user: object, page: str, is_copy: bool = False) -> list[Row]:
    """The turns of a copy, which is an import under another id, do not mirror the original's watched messages."""
    memory, versions = context.open(user)
    if not memory.exists:
        raise InvalidFileError("it has sessions, but no ontology version")
    with _checking():
        sessions = _SESSIONS.validate_json(page)
    for turn in (turn for session in sessions for turn in session.turns if is_copy):
        turn.message = None
    archive.restore_sessions(memory, versions, sessions, context.trash)
    return [{"turns": sum(len(each.turns) for each in sessions)}]


@contextmanager
def _checking() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InvalidFileError("this is not as `hygm export` wrote it", *validation_problems(error)[:5]) from None
    except (RecursionError, TypeError, ValueError) as error:
        raise InvalidFileError(f"this is not as `hygm export` wrote it ({error})") from None


def _turn(turn: ArchivedTurn) -> Row:
    fields = {name: value for name, value in turn if value is not None or name not in ("written", "request")}
    return fields | {"extraction": turn.extraction.model_dump(mode="json", exclude_none=True)}


def _as_text(value: object) -> str:
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
