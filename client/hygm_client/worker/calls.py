"""The procedures of `hygm_worker` that only the worker calls."""

from dataclasses import replace
from typing import Any, NamedTuple, cast

from pydantic import BaseModel, Json

from hygm_client.call import Call, in_a_session, one
from hygm_client.results import Ingested
from hygm_procedures.api.derivation_runs import Delta, RunResult
from hygm_procedures.core.ids import Id
from hygm_procedures.ontology.types import Ontology


class Writing(NamedTuple):
    """The arguments of an ingest or, with no turns, of a re-extraction."""

    user: Id | None
    session: Id
    turns: list[dict[str, Any]] | None
    options: dict[str, Any]


class Unread(BaseModel):
    ontology: Json[Ontology]
    texts: list[str]
    passages: list[str]


class Read(BaseModel):
    answers: str


class Erased(BaseModel):
    turns: int


class Started(BaseModel):
    delta: Json[Delta]


class Finished(BaseModel):
    version: int
    status: str


def unread(writing: Writing) -> Call[Unread]:
    user, session, turns, options = writing
    return in_a_session(Unread, "hygm_worker.unread", "read", user, session, turns=turns, options=options)


def read(writing: Writing) -> Call[Read]:
    user, session, turns, options = writing
    return in_a_session(Read, "hygm_worker.read", "read", user, session, turns=turns, options=options)


def commit(writing: Writing, answers: str) -> Call[list[Ingested]]:
    """There is no row for a session that has gone."""
    user, session, turns, options = writing
    arguments = {"turns": turns, "options": options, "answers": answers}
    call = in_a_session(Ingested, "hygm_worker.commit", "write", user, session, **arguments)
    return replace(cast(Call[list[Ingested]], call), parse=lambda rows: list(map(Ingested.model_validate, rows)))


def start_run(user: Id) -> Call[Started]:
    return one(Started, "hygm_worker.start_run", "read", user)


def finish_run(user: Id, finding: RunResult) -> Call[Finished]:
    return one(Finished, "hygm_worker.finish_run", "write", user, finding=finding.model_dump_json(exclude_unset=True))


def forget_turn(user: Id, session_id: Id, turn_id: Id) -> Call[Erased]:
    """With an empty list of jobs, because those that follow this one are about what happened later."""
    return one(Erased, "hygm.forget", "write", user, session=session_id, options={"turn_ids": [turn_id]}, jobs=[])
