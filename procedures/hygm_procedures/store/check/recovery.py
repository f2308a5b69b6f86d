"""What is not derived, read from nodes that may have been edited or deleted by hand, as an archive."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import Field, NonNegativeInt, TypeAdapter

from hygm_procedures.api.corrections import CORRECTIONS
from hygm_procedures.api.export_format import ArchivedSession, ArchivedTurn, ArchivedVersion, Header
from hygm_procedures.api.spans import Extraction
from hygm_procedures.core.errors import HygmError
from hygm_procedures.core.ids import Id, parse_id
from hygm_procedures.core.schema import FORMAT, HAS_TURN, KEY, MESSAGE, REQUEST, REVISION, WRITTEN, KeyKind, UserNames
from hygm_procedures.core.settings import Bounds, Settings
from hygm_procedures.core.times import parse_time
from hygm_procedures.ontology.catalog import catalog_from_json
from hygm_procedures.store.check.inventory import Inventory
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.protocol import Node, incoming
from hygm_procedures.store.versions.versions import Status, starting_version

_INTEGER, _TEXT = TypeAdapter(int).validate_python, TypeAdapter(str).validate_python
_TALLY = TypeAdapter(dict[str, Any]).validate_json
_WRITTEN = TypeAdapter(NonNegativeInt).validate_python
_REQUEST = TypeAdapter(Annotated[str, Field(pattern=f"^{KeyKind.REQUEST}[0-9a-f]{{24}}$")]).validate_python
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def _read(node: Node | None, name: str, parse: Callable[..., Any], default: object) -> Any:
    with suppress(AttributeError, HygmError, LookupError, TypeError, ValueError):
        if node and (value := node.get(name)) is not None:
            return parse(value)
    return default


class _TurnPlace(NamedTuple):
    session_id: Id
    turn_id: Id
    node_id: int


class Salvage:
    """No turn is given up: what one lacks gets a default, and the session of one whose extraction is lost is `unread`.

    `keys` has the key that each turn and version should have, by vertex id. `unread` is filled as sessions are read.
    """

    def __init__(self, names: UserNames, settings: Settings, inventory: Inventory, workspace: Workspace) -> None:
        self.keys: Table[int, str] = Table(workspace)
        self.unread: Table[str, Id] = Table(workspace)
        self._names = names
        self._inventory = inventory
        self._sessions: Table[str, tuple[Id, int | None]] = Table(workspace)
        self._turns: Table[str, _TurnPlace] = Table(workspace)
        self._latest_revision = 0
        self._versions = self._read_versions(list(inventory.nodes(KeyKind.VERSION)), settings)
        self._place_turns()
        self.header = self._read_header(next(inventory.nodes(KeyKind.MEMORY), None))

    def sessions(self, most_turns: int) -> Iterator[ArchivedSession]:
        """Yield every session. One with more turns than this comes in several parts."""
        for key, (session_id, _) in self._sessions.items():
            places = self._turns.values_under(key)
            yield self._session(session_id, list(map(self._turn, islice(places, most_turns))))
            while turns := list(map(self._turn, islice(places, most_turns))):
                yield self._session(session_id, turns)

    def _read_header(self, memory: Node | None) -> Header:
        clocks = [self._latest_revision, *(version.watermark for version in self._versions)]
        corrections = _read(memory, "corrections", CORRECTIONS.validate_json, [])
        bounds = _read(memory, "bounds", Bounds.model_validate_json, Bounds())
        recent = _read(memory, "recent", TypeAdapter(dict[str, int]).validate_json, {})
        return Header(
            hygm_format=FORMAT,
            user_id=self._names.user_id,
            revision=max(_read(memory, "revision", _INTEGER, 0), *clocks),
            substantial=_read(memory, "substantial", _INTEGER, 0),
            recent=[(self._sessions[key][0], at) for key, at in recent.items() if key in self._sessions],
            bounds=bounds.model_dump(exclude_unset=True),
            versions=self._versions,
            corrections=[
                each for each in corrections if max(each.source.version, each.target.version) < len(self._versions)
            ],
            jobs=[],
        )

    def _read_versions(self, nodes: list[Node], settings: Settings) -> list[ArchivedVersion]:
        """One that is lost becomes a copy of the one before it."""
        by_key = {self._names.key(KeyKind.VERSION, number): number for number in range(len(nodes) + 100)}
        found: dict[int, ArchivedVersion] = {}
        for node in nodes:
            if (
                number := by_key.get(str(node.get(KEY)), node.get("version"))
            ) in by_key.values() and number not in found:
                self.keys[node.id] = self._names.key(KeyKind.VERSION, number)
                with suppress(AttributeError, HygmError, LookupError, TypeError, ValueError):
                    found[number] = _version(node, number)
        blank = dict.fromkeys(ArchivedVersion.model_fields) | {"version": 0, "created_at": _LONG_AGO, "watermark": 0}
        blank |= {"status": "superseded", "changelog": "[]", "report": "{}"}
        versions = [found.get(0) or ArchivedVersion(**blank | starting_version(settings).catalog.to_json())]
        for number in range(1, max((by_key[key] for key in self.keys.values()), default=0) + 1):
            copy = {"version": number, "status": "superseded", "based_on": number - 1, "changelog": "[]"}
            versions.append(found.get(number) or versions[-1].model_copy(update=copy))
        adopted = max(versions, key=lambda each: (each.status == "adopted", each.status == "superseded", each.version))
        for each in versions:
            each.status = "adopted" if each is adopted else "superseded" if each.status == "adopted" else each.status
        return versions

    def _place_turns(self) -> None:
        """Note each session, and each turn's ids under a key that sorts one session's turns together."""
        for node in self._inventory.nodes(KeyKind.SESSION):
            if (session_id := self._session_id(node)) is not None:
                self._sessions[node.get(KEY)] = session_id, node.id
        for node in self._inventory.nodes(KeyKind.TURN):
            session_id, turn_id = self._place(node)
            session_key = self._names.key(KeyKind.SESSION, session_id)
            if session_key + self._names.key(KeyKind.TURN, session_id, turn_id) in self._turns:
                turn_id = f"{turn_id}-{node.id}"
            self.keys[node.id] = key = self._names.key(KeyKind.TURN, session_id, turn_id)
            self._turns[session_key + key] = _TurnPlace(session_id, turn_id, node.id)
            self._sessions.setdefault(session_key, (session_id, None))
            self._latest_revision = max(self._latest_revision, _read(node, REVISION, _INTEGER, 0))

    def _session(self, session_id: Id, turns: list[ArchivedTurn]) -> ArchivedSession:
        _, node_id = self._sessions[self._names.key(KeyKind.SESSION, session_id)]
        node = None if node_id is None else self._inventory.node(node_id)
        tally = _read(node, "hygm_tally", _TALLY, {})
        return ArchivedSession(
            session_id=session_id,
            ontology_version=self._version_of(node),
            next_position=position if type(position := tally.get("next_position")) is int else 0,
            substantial=tally.get("substantial") is True,
            turns=turns,
        )

    def _session_id(self, node: Node) -> Id | None:
        """Unless it has been changed, which its key shows."""
        session_id: Id | None = _read(node, "session_id", parse_id, None)
        return session_id if self._names.key(KeyKind.SESSION, session_id) == node.get(KEY) else None

    def _place(self, node: Node) -> tuple[Id, Id]:
        parents = (self._session_id(edge.start) for edge in incoming(node, HAS_TURN))
        session_id = next((each for each in parents if each is not None), _read(node, "session_id", parse_id, "lost"))
        return session_id, _read(node, "turn_id", parse_id, f"lost-{node.id}")

    def _turn(self, place: _TurnPlace) -> ArchivedTurn:
        node = self._inventory.node(place.node_id)
        text = _read(node, "text", str, "")
        extraction: Extraction | None = _read(node, "extraction", Extraction.model_validate_json, None)
        found = (*extraction.entities, *extraction.relations) if extraction else ()
        known = all(0 <= (each.version or 0) < len(self._versions) for each in found)
        if extraction is None or any(extraction.misfits(text)) or not known:
            self.unread[self._names.key(KeyKind.SESSION, place.session_id)] = place.session_id
            extraction = Extraction()
        return ArchivedTurn(
            turn_id=place.turn_id,
            position=abs(_read(node, "position", _INTEGER, 0)) % 2**32,
            role=_read(node, "role", _TEXT, "user"),
            speaker=_read(node, "speaker", _TEXT, None),
            text=text,
            at=_read(node, "at", parse_time, _LONG_AGO),
            extraction=extraction,
            ontology_version=self._version_of(node),
            model=_read(node, "model", _TEXT, None),
            revision=_read(node, REVISION, _INTEGER, 0),
            message=_read(node, MESSAGE, _TEXT, None),
            written=_read(node, WRITTEN, _WRITTEN, None),
            request=_read(node, REQUEST, _REQUEST, None),
        )

    def _version_of(self, node: Node | None) -> int:
        return min(max(_read(node, "ontology_version", _INTEGER, 0), 0), len(self._versions) - 1)


def _version(node: Node, number: int) -> ArchivedVersion:
    stored = {name: node.get(name) for name in ArchivedVersion.model_fields}
    catalog_from_json(*(stored[name] for name in ("model", "pool", "counts", "learned")))
    mended = {
        "version": number,
        "delta": None,
        "status": _read(node, "status", TypeAdapter(Status).validate_python, "superseded"),
        "created_at": _read(node, "created_at", parse_time, _LONG_AGO),
        "watermark": _read(node, "watermark", _INTEGER, 0),
        "based_on": _read(node, "based_on", _INTEGER, None),
        **{name: _read(node, name, _TEXT, None) for name in ("name", "digest")},
        "changelog": stored["changelog"] if isinstance(_read(node, "changelog", json.loads, None), list) else "[]",
        "report": stored["report"] if isinstance(_read(node, "report", json.loads, None), dict) else "{}",
    }
    return ArchivedVersion(**stored | mended)
