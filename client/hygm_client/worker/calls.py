"""Builds the calls to the procedures of `hygm_worker`, which the worker and the bulk load use."""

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
    Read,
    RunFinished,
    RunStarted,
    Unread,
)
from hygm_procedures.core.ids import Id


class Writing(NamedTuple):
    """The arguments of an ingest, or of a re-extraction if `turns` is None."""

    user: Id | None
    session: Id
    turns: list[dict[str, Any]] | None
    options: dict[str, Any]


def unread(request: Writing) -> Call[Unread]:
    """Return the call that lists the texts and passages that the model has to read for the request."""
    return session_row(UNREAD, request.user, request.session, turns=request.turns, options=request.options)


def read(request: Writing) -> Call[Read]:
    """Return the call that has the model read the request's turns, without writing anything."""
    return session_row(READ, request.user, request.session, turns=request.turns, options=request.options)


def commit(request: Writing, answers: str) -> Call[list[Ingested]]:
    """Return the call that writes the turns with the model's answers. It gives no row if the session is gone."""
    return session_rows(
        COMMIT, request.user, request.session, turns=request.turns, options=request.options, answers=answers
    )


def start_run(user: Id) -> Call[RunStarted]:
    """Return the call that starts a derivation run for the user."""
    return one_row(START_RUN, user)


def finish_run(user: Id, result: RunResult) -> Call[RunFinished]:
    """Return the call that stores the result of a derivation run."""
    return one_row(FINISH_RUN, user, finding=result.model_dump_json(exclude_unset=True))


def forget_turn(user: Id, session_id: Id, turn_id: Id) -> Call[Forgotten]:
    """Return the call that erases one turn. It cancels no job, because the jobs still queued are for later events."""
    return one_row(FORGET, user, session=session_id, options=ForgetOptions(turn_ids=[turn_id]), jobs=[])
