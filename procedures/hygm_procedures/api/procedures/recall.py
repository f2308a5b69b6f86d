"""The declarations of `recall` and `reindex`."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from hygm_procedures.api.procedures.declaration import NodeField, OneOrMore, Options, Procedure, Result, TimeField
from hygm_procedures.core.ids import GivenId, Id
from hygm_procedures.core.times import Time

__all__ = ["Recalled", "Reindexed"]

Signal = Literal["words", "meaning", "facts"]


class RecallOptions(Options):
    limit: int = Field(default=10, ge=1, le=1000)
    max_chars: int = Field(default=4000, ge=1)
    as_of: Time | None = None
    since: Time | None = None
    until: Time | None = None
    now: Time | None = None
    sessions: Annotated[tuple[GivenId, ...], OneOrMore] | None = None
    roles: Annotated[tuple[str, ...], OneOrMore] | None = None
    signals: Annotated[tuple[Signal, ...], OneOrMore] = Field(default=get_args(Signal), min_length=1)


class _RecalledText(Result):
    kind: Literal["fact", "turn"]
    text: str
    score: float
    valid_at: TimeField
    superseded: bool
    superseded_at: TimeField | None
    session_id: Id
    turn_id: Id
    role: str


class Recalled(_RecalledText):
    """A fact or a passage. The client's query always counts what is `queued`."""

    queued: int
    warnings: list[str]


class RecalledRow(_RecalledText):
    """In Cypher, `queued` is null unless the call was given the user's job nodes."""

    turn: NodeField
    queued: int | None
    warnings: list[str]


RECALL = Procedure("hygm.recall", Recalled, RecallOptions, RecalledRow)


class ReindexOptions(Options):
    limit: int = Field(default=200, ge=1)


class Reindexed(Result):
    turns: int
    remaining: int


REINDEX = Procedure("hygm.reindex", Reindexed, ReindexOptions, writes_memory=True)
