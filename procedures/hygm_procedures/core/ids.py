"""Validates the ids of users, sessions and turns. 7 and '7' look alike, but they are different ids."""

import re
from numbers import Integral
from typing import Annotated

from pydantic import PlainValidator

from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.limits import NAME_CHARACTERS
from hygm_procedures.core.text import storable

Id = str | int

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


def parse_id(value: object) -> Id:
    """Return the value if it is a usable id, and raise `ValueError` if it is not."""
    if isinstance(value, Integral) and not isinstance(value, bool):  # numpy's integers are ids too.
        if int(value).bit_length() >= 64:
            raise ValueError("must be an integer or a string, and an integer must fit in 64 bits")
        return int(value)
    if isinstance(value, str) and 0 < len(value) <= NAME_CHARACTERS and storable(value) == value:
        return value
    raise ValueError(f"must be an integer, or a string of 1 to {NAME_CHARACTERS:,} characters with no NUL")


GivenId = Annotated[Id, PlainValidator(parse_id)]


def checked_id(value: object, name: str) -> Id:
    """Return the argument called `name` as an id, or raise `InvalidArgumentError`.

    A NUL is refused because Memgraph would cut the id there, and two users could become one.
    """
    try:
        return parse_id(value)
    except ValueError as error:
        raise InvalidArgumentError(f"{name} {error}") from None


def lookalike(given: Id) -> Id | None:
    """Return the id of the other type that is written the same way: '7' for 7, and 7 for '7', but none for '007'."""
    if isinstance(given, int):
        return str(given)
    if _INTEGER.fullmatch(given) and int(given).bit_length() < 64:
        return int(given)
    return None


def anonymous_user(session_id: Id) -> str:
    """Return the user id of a session that was sent without one."""
    return f"anon-{session_id}"


def second_anonymous_user(session_id: Id) -> str:
    """Return the user id for an anonymous session if a session with a lookalike id already has the usual one."""
    return f"anon:{'integer' if isinstance(session_id, int) else 'text'}-{session_id}"
