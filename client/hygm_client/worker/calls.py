"""The procedures of `hygm_worker` that only the worker calls."""

from typing import Any, NamedTuple

from hygm_client.call import Call, one_row, session_row, session_rows
from hygm_procedures.api.derivation_runs import RunResult
from hygm_procedures.api.procedures.forget import FORGET, ForgetOptions, Forgotten
from hygm_procedures.api.procedures.ingest import Ingested
from hygm_procedures.api.procedures.worker import (
    COMMIT,
    FINISH_RUN,
    READ,
    START_RUN,
    UNREAD,
    RunFinished,
    RunStarted,
    Unread,
)
from hygm_procedures.api.procedures.worker import Read as Read
from hygm_procedures.api.procedures.worker import RunFinished as Finished
from hygm_procedures.core.ids import Id

__all__ = [
    "Finished",
    "Read",
    "Unread",
    "Writing",
    "commit",
    "finish_run",
    "forget_turn",
    "read",
    "start_run",
    "unread",
]


class Writing(NamedTuple):
    """The arguments of an ingest or, with no turns, of a re-extraction."""

    user: Id | None
    session: Id
    turns: list[dict[str, Any]] | None
    options: dict[str, Any]


def unread(writing: Writing) -> Call[Unread]:
    return session_row(UNREAD, writing.user, writing.session, turns=writing.turns, options=writing.options)


def read(writing: Writing) -> Call[Read]:
    return session_row(READ, writing.user, writing.session, turns=writing.turns, options=writing.options)


def commit(writing: Writing, answers: str) -> Call[list[Ingested]]:
    """Write the turns with the model's answers. A session that no longer exists gives no row."""
    return session_rows(
        COMMIT, writing.user, writing.session, turns=writing.turns, options=writing.options, answers=answers
    )


def start_run(user: Id) -> Call[RunStarted]:
    return one_row(START_RUN, user)


def finish_run(user: Id, finding: RunResult) -> Call[RunFinished]:
    return one_row(FINISH_RUN, user, finding=finding.model_dump_json(exclude_unset=True))


def forget_turn(user: Id, session_id: Id, turn_id: Id) -> Call[Forgotten]:
    """Erase one turn, and cancel no job, because those that follow this one are about what happened later."""
    return one_row(FORGET, user, session=session_id, options=ForgetOptions(turn_ids=[turn_id]), jobs=[])
