"""Ids such as 7 and '7', which are written alike but are different users, sessions or turns."""

import re

from hygm_procedures.extraction.values import Id

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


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
    """Return the user id of such a session whose lookalike came first, and has the usual one."""
    return f"anon:{'integer' if isinstance(session_id, int) else 'text'}-{session_id}"
