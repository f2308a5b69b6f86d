"""Works out whether a 7 on the command line is the number or the text, before anything is erased under it."""

import json
from typing import Literal

from hygm_client.cli import options
from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import HYGM_LABEL, JOB, SESSION, TURN

IdType = Literal["text", "integer"] | None
_PENDING_JOBS = f"MATCH (n:{JOB} {{user_id: $user}}) WITH n WHERE n.state <> 'done'"


def session_id(client: Client, user: Id, given: str, id_type: IdType) -> Id:
    sessions = f"MATCH (n:{quoted(client.label_prefix() + SESSION)} {{user_id: $user, session_id: $id}})"
    jobs = f"{_PENDING_JOBS} AND n.session_id = $id"

    def exists(reading: Id) -> bool:
        patterns = (f"{sessions} WITH n WHERE n:{HYGM_LABEL}", jobs)
        return any(client.query(f"{pattern} RETURN 1 LIMIT 1", user=user, id=reading) for pattern in patterns)

    return _only([reading for reading in _readings(given, id_type) if exists(reading)], given, id_type, "session")


def turn_id(client: Client, user: Id, session: Id, given: str, id_type: IdType) -> Id:
    readings = _readings(given, id_type)
    if len(readings) == 1:
        return readings[0]
    turn = f"(n:{quoted(client.label_prefix() + TURN)} {{user_id: $user, session_id: $session, turn_id: id}})"
    stored = f"UNWIND $ids AS id MATCH {turn} WITH n WHERE n:{HYGM_LABEL} RETURN n.turn_id AS turn_id, null AS turns"
    queued = f"{_PENDING_JOBS} AND n.session_id = $session RETURN n.turn_id AS turn_id, n.turns AS turns"
    rows = [row for query in (stored, queued) for row in client.query(query, user=user, session=session, ids=readings)]
    known = [row["turn_id"] for row in rows] + [turn["id"] for row in rows for turn in json.loads(row["turns"] or "[]")]
    return _only([reading for reading in readings if reading in known], given, id_type, "turn")


def _readings(given: str, id_type: IdType) -> list[Id]:
    possible = options.readings(given)
    if id_type == "text":
        return [given]
    if id_type == "integer":
        numbers: list[Id] = [reading for reading in possible if isinstance(reading, int)]
        if not numbers:
            raise InvalidArgumentError(f"{given!r} is not an integer as Cypher writes one")
        return numbers
    return possible


def _only(found: list[Id], given: str, id_type: IdType, noun: str) -> Id:
    if len(found) > 1:
        raise InvalidArgumentError(
            f"there is a {noun} {found[0]!r} and a {noun} {found[1]!r}, so nothing was erased; "
            f"say which with --{noun}-type text or --{noun}-type integer"
        )
    return found[0] if found else _readings(given, id_type)[0]
