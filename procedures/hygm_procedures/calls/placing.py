"""Decides which of a call's turns are to be written, and gives each its id, position and time."""

from bisect import bisect_left
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from hygm_procedures.api.turns import GivenTurn
from hygm_procedures.calls.context import Options
from hygm_procedures.core.ids import GivenId, Id
from hygm_procedures.core.schema import WRITTEN
from hygm_procedures.core.times import Time
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.sessions import Session

TAKEN_FOR_A_RESEND = (
    "nothing was stored, because a turn with no id and no time that repeats an earlier one is taken for a resend; "
    "if it is new, give it an id or a time, or pass the option append"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class IngestOptions(Options):
    started_at: Time | None = None
    append: GivenId | None = None


class QueuedOptions(IngestOptions):
    """`now` is when the job was queued. With `mirror`, a turn also follows edits to its role, speaker and time.

    With `keep_newer`, a turn that was sent after `now` is left as it is.
    """

    now: Time | None = None
    mirror: bool = False
    keep_newer: bool = False


@dataclass
class Placement:
    """`places` has the position and time of each turn that is new or has changed. `sent_at` is in microseconds."""

    turns: dict[Id, GivenTurn]
    sent_at: int
    places: dict[Id, tuple[int, datetime]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def place(session: Session, given: dict[Id, GivenTurn], chosen: QueuedOptions) -> Placement:
    now = chosen.now or datetime.now(UTC)
    placement = Placement(given, sent_at=(now - _EPOCH) // timedelta(microseconds=1))
    if chosen.append is not None:
        if session.has_request(session.request_key(chosen.append)):
            placement.warnings.append(f"nothing was stored, because the request {chosen.append!r} is stored already")
            return placement
        placement.turns = _under_unused_ids(session, given)
    position = session.next_position
    for turn_id, turn in placement.turns.items():
        stored = session.turn(turn_id)
        if stored is None:
            usual = chosen.started_at + timedelta(seconds=position) if chosen.started_at else now
            placement.places[turn_id] = position, turn.at or usual
            position += 1
        elif not _differs(stored, turn, mirror=chosen.mirror):
            continue
        elif chosen.keep_newer and (stored.get(WRITTEN) or 0) > placement.sent_at:
            placement.warnings.append(f"the turn {turn_id!r} was left as it is, because it is newer than this job")
        else:
            placement.places[turn_id] = stored.get("position"), turn.at or stored.get("at")
    if not placement.places and any(turn.id is None and turn.at is None for turn in given.values()):
        placement.warnings.append(TAKEN_FOR_A_RESEND)
    return placement


def _differs(stored: Node, turn: GivenTurn, *, mirror: bool) -> bool:
    if stored.get("text") != turn.text:
        return True
    retimed = turn.at is not None and turn.at != stored.get("at")
    return mirror and (retimed or (stored.get("role"), stored.get("speaker")) != (turn.role, turn.speaker))


def _under_unused_ids(session: Session, given: dict[Id, GivenTurn]) -> dict[Id, GivenTurn]:
    """Give each turn without an id the one that it would have in the whole history, so that a resend skips it."""
    turns: dict[Id, GivenTurn] = {}
    for turn_id, turn in given.items():
        if turn.id is None:
            digest = str(turn_id).rpartition("-")[0]
            turns[_next_occurrence(session, digest, turns)] = turn
        else:
            turns[turn_id] = turn
    return turns


def _next_occurrence(session: Session, digest: str, taken: Container[Id]) -> str:
    """Search by doubling and halving, since one session can hold thousands of "yes"."""

    def is_free(occurrence: int) -> bool:
        turn_id = f"{digest}-{occurrence}"
        return turn_id not in taken and session.turn(turn_id) is None

    free = 1
    while not is_free(free):
        free *= 2
    return f"{digest}-{bisect_left(range(free), True, lo=free // 2 + 1, key=is_free)}"
