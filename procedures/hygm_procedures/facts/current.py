"""The rules for what holds at a given time. `facts` and `recall` both answer by them.

A statement is one turn's word on a fact. `superseding/` works out when each statement ends.
"""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeVar

Statement = TypeVar("Statement")


def was_said(said_at: datetime, as_of: datetime | None) -> bool:
    """Tell whether a statement had been made by the time `as_of`. None means that every statement counts."""
    return as_of is None or said_at <= as_of


def has_ended(ended_at: datetime | None, as_of: datetime | None) -> bool:
    """Tell whether a statement had been superseded by the time `as_of`. None means that every ending counts."""
    return ended_at is not None and was_said(ended_at, as_of)


def is_firm(stance: str) -> bool:
    """Tell whether a stance says what is or is not so. A plan or a question does not."""
    return stance in ("asserted", "negated")


def held_at(time: datetime, start: datetime | None, end: datetime | None) -> bool:
    """Tell whether a fact that held from `start` until `end` held at this time. None leaves that side open."""
    return (start is None or start <= time) and (end is None or time < end)


def is_assistant(role: str) -> bool:
    """Tell whether a role is the assistant's. The word of any other role counts as the user's."""
    return role == "assistant"


def by_the_user(statements: Iterable[Statement], role_of: Callable[[Statement], str]) -> list[Statement]:
    """Return the statements that count as the user's word."""
    return [statement for statement in statements if not is_assistant(role_of(statement))]


def without_echoes(statements: list[Statement], role_of: Callable[[Statement], str]) -> list[Statement]:
    """Return those statements of one fact that are evidence for it.

    Once the user has spoken on a fact, in any stance, whatever the assistant says of it is an echo, and no evidence.
    That holds whichever of them spoke first.

    Pass every statement of one head and relation whose tail has one name and type. Such tails can be separate
    entities in separate sessions.
    """
    return by_the_user(statements, role_of) or statements
