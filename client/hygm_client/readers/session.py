"""A session that has been read from a file, and checked as the procedures will check it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hygm_procedures.api.turns import GivenTurn, parse_turns
from hygm_procedures.core.errors import HygmError, InvalidFileError
from hygm_procedures.core.ids import Id, parse_id
from hygm_procedures.core.times import parse_time

# The most that one call of `hygm.ingest` is sent.
CALL_CHARACTERS = 30_000
CALL_TURNS = 1000


@dataclass(frozen=True)
class Session:
    """A session, or one part of a long one, with its turns by id and in order."""

    session_id: Id
    started_at: datetime | None
    turns: dict[Id, GivenTurn]

    @classmethod
    def of(
        cls, session_id: object, started_at: object, turns: Iterable[object], seen: Counter[str] | None = None
    ) -> "Session":
        """Check values from a file, and return them as a session. Raise `InvalidFileError` if any is invalid.

        `seen` counts the turns of the session's earlier parts, and is updated. With it, a turn that repeats an earlier
        one gets an id of its own.
        """
        try:
            checked_id = parse_id(session_id)
        except ValueError as error:
            raise InvalidFileError(f"its session id {error}") from None
        try:
            start = None if started_at is None else parse_time(started_at)
        except ValueError as error:
            raise InvalidFileError(f"its date: {error}") from None
        if seen is None:
            seen = Counter()
        return cls(checked_id, start, _check_turns(list(turns), seen))

    @property
    def characters(self) -> int:
        return sum(len(turn.text) for turn in self.turns.values())

    def calls(self) -> Iterator[list[dict[str, Any]]]:
        """Yield the turns in batches, one for each call, that are small enough to meet the sidecar's deadline."""
        batch: list[dict[str, Any]] = []
        characters = 0
        for turn_id, turn in self.turns.items():
            is_full = characters + len(turn.text) > CALL_CHARACTERS or len(batch) == CALL_TURNS
            if batch and is_full:
                yield batch
                batch = []
                characters = 0
            batch.append(turn.as_given(turn_id))
            characters += len(turn.text)
        yield batch


def _check_turns(turns: list[object], seen: Counter[str]) -> dict[Id, GivenTurn]:
    """Return the turns by id. They are checked one by one, because a session may be longer than one call allows."""
    checked_turns: dict[Id, GivenTurn] = {}
    for number, turn in enumerate(turns, 1):
        try:
            checked_turns |= parse_turns([turn], seen)
        except HygmError as error:
            whose = f"turn {number}'s " if len(turns) > 1 else "its "
            problems = [problem.replace("turns[0].", whose) for problem in error.problems]
            raise InvalidFileError(*problems) from None
    return checked_turns
