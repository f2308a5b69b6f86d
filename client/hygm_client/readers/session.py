"""A session that has been read, and checked as the procedures will check it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hygm_procedures.api.turns import GivenTurn, parse_turns
from hygm_procedures.core.errors import HygmError, InvalidFileError
from hygm_procedures.core.ids import Id, parse_id
from hygm_procedures.core.times import parse_time

CALL_CHARACTERS = 30_000
CALL_TURNS = 1000


@dataclass(frozen=True)
class Session:
    session_id: Id
    started_at: datetime | None
    turns: dict[Id, GivenTurn]

    @classmethod
    def of(
        cls, session_id: object, started_at: object, turns: Iterable[object], seen: Counter[str] | None = None
    ) -> "Session":
        """`seen` carries on from an earlier part of the session, so that a repeated turn is not taken for that one."""
        try:
            checked = parse_id(session_id)
        except ValueError as error:
            raise InvalidFileError(f"its session id {error}") from None
        try:
            start = None if started_at is None else parse_time(started_at)
        except ValueError as error:
            raise InvalidFileError(f"its date: {error}") from None
        seen, given, parsed = Counter() if seen is None else seen, list(turns), dict[Id, GivenTurn]()
        for index, turn in enumerate(given):  # One by one, because a session may be longer than a call.
            try:
                parsed |= parse_turns([turn], seen)
            except HygmError as error:
                whose = f"turn {index + 1}'s " if given[1:] else "its "
                raise InvalidFileError(*(each.replace("turns[0].", whose) for each in error.problems)) from None
        return cls(checked, start, parsed)

    @property
    def characters(self) -> int:
        return sum(len(turn.text) for turn in self.turns.values())

    def calls(self) -> Iterator[list[dict[str, Any]]]:
        """The turns, in lists small enough to finish within the sidecar's deadline."""
        batch: list[dict[str, Any]] = []
        characters = 0
        for turn_id, turn in self.turns.items():
            if batch and (characters + len(turn.text) > CALL_CHARACTERS or len(batch) == CALL_TURNS):
                yield batch
                batch, characters = [], 0
            batch.append(turn.as_given(turn_id))
            characters += len(turn.text)
        yield batch
