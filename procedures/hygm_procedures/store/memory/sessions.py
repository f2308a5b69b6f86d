"""Sessions and their turns in the graph."""

from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import (
    HAD_SESSION,
    HAS_TURN,
    HYGM_LABEL,
    REQUEST,
    REVISION,
    SESSION,
    TURN,
    WRITTEN,
    KeyKind,
    make_key,
)
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology.types import Ref
from hygm_procedures.store.graph.protocol import Node, targets, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory import recent_sessions
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.recall import recall_index

_PLAIN = ("session_id", "turn_id", "position", "role", "speaker", "text", "at", "ontology_version", "model")


def read_extraction(node: Node) -> Extraction:
    return Extraction.model_validate_json(node.get("extraction"))


def read_turn(node: Node) -> Turn:
    return Turn(**{name: node.get(name) for name in _PLAIN}, extraction=read_extraction(node))


def own_turns(memory: Memory, session: Node) -> Iterator[Node]:
    """Yield a session's turns in any order, and no node that the application has linked to it in the same way."""
    return _turns_with_id(memory, session, session.get("session_id"))


def _turns_with_id(memory: Memory, session: Node, session_id: Id) -> Iterator[Node]:
    for node in targets(session, HAS_TURN):
        in_session = (node.get("user_id"), node.get("session_id")) == (memory.names.user_id, session_id)
        if in_session and HYGM_LABEL in node.labels():
            yield node


def labels_in_use(memory: Memory) -> set[Ref]:
    """Every label that this user's extractions have ever had."""
    return {Ref(*ref) for ref in memory.get_json("labels", ())}


class _Tally(BaseModel):
    """Sums over a session's turns, kept on it so that nothing has to walk a long one."""

    versions: dict[int, int] = {}
    user_turns: int = 0
    characters: int = 0
    next_position: int = 0
    substantial: bool = False

    def count(self, turn: Node, sign: int) -> None:
        self.versions = dict(Counter(self.versions) - Counter({turn.get("ontology_version"): -sign}))
        self.user_turns += sign * (turn.get("role") == "user")
        self.characters += sign * len(turn.get("text"))
        self.next_position = max(self.next_position, turn.get("position") + 1)


class Session:
    def __init__(self, memory: Memory, session_id: Id) -> None:
        self._memory = memory
        self.session_id = session_id
        self._key = memory.names.key(KeyKind.SESSION, session_id)
        self.node = memory.find(self._key)
        self._tally = _Tally.model_validate_json(self.node.get("hygm_tally")) if self.node else _Tally()

    @property
    def next_position(self) -> int:
        return self._tally.next_position

    @property
    def substantial(self) -> bool:
        return self._tally.substantial

    def resume(self, next_position: int, substantial: bool) -> None:
        """Takes over what an imported session's turns do not show."""
        assert self.node is not None
        self._tally.next_position, self._tally.substantial = max(self.next_position, next_position), substantial
        self._save(self.node)

    def turn(self, turn_id: Id) -> Node | None:
        return self._memory.find(self._turn_key(turn_id))

    def turns(self) -> list[Node]:
        """Return the turns in order, and no node that the application has linked to the session in the same way."""
        turns = _turns_with_id(self._memory, self.node, self.session_id) if self.node else ()
        return sorted(turns, key=lambda turn: turn.get("position"))

    def request_key(self, request_id: Id) -> str:
        """It leaves the user out, so that it still holds after an import under another id."""
        return make_key(KeyKind.REQUEST, self.session_id, request_id)

    def has_request(self, key: str) -> bool:
        return self._memory.find(key) is not None

    def note_sending(self, turn_id: Id, sent_at: int, request_id: Id | None) -> None:
        """Record when a turn that has just been stored was sent, and the id of its `append`, if it had one."""
        turn = self.turn(turn_id)
        assert turn is not None
        turn.set({WRITTEN: sent_at})
        if request_id is not None:
            self.note_request(turn, self.request_key(request_id))

    def note_request(self, turn: Node, key: str) -> None:
        """Record that an `append` has been stored, for as long as this turn of it is."""
        if not self.has_request(key):
            turn.set({REQUEST: key})
            self._memory.key_index.add(key, turn)

    def store(self, turns: list[Turn], version: int) -> list[Node]:
        """Adds or overwrites turns, creating the session under `version` if it is new."""
        memory, arrivals = self._memory, self.next_position
        if self.node is None:
            self.node = memory.create(
                [SESSION], self._key, {"session_id": self.session_id, "ontology_version": version}
            )
            memory.graph.create_edge(memory.user, HAD_SESSION, self.node, {})
        nodes = []
        for turn in turns:
            properties = {name: getattr(turn, name) for name in _PLAIN}
            properties["extraction"] = turn.extraction.model_dump_json(exclude_none=True)
            if node := self.turn(turn.turn_id):
                self._tally.count(node, -1)
                node.set(properties)
            else:
                node = memory.create(
                    [TURN], self._turn_key(turn.turn_id), properties | {REVISION: memory.get("revision")}
                )
                memory.graph.create_edge(self.node, HAS_TURN, node, {})
            self._tally.count(node, 1)
            nodes.append(node)
        self._save(self.node)
        recall_index.put(memory, nodes)
        memory.set_json(labels=sorted(labels_in_use(memory).union(*(turn.extraction.refs() for turn in turns))))
        if self.next_position > arrivals:
            recent_sessions.enter(memory, self._key)
        return nodes

    def remove(self, turns: list[Node], trash: Trash) -> None:
        """The session goes too, if these are its last."""
        assert self.node is not None
        for node in turns:
            self._tally.count(node, -1)
            if (request := node.get(REQUEST)) and self.has_request(request):
                self._memory.key_index.remove(request)
        self._save(self.node)
        recall_index.take_off(self._memory, turns, trash)
        if not self._tally.versions:
            recent_sessions.leave(self._memory, self._key)
            turns, self.node = [*turns, self.node], None
        for node in turns:
            self._memory.release(node)
            trash.nodes[node.id] = node

    def gains_substance(self, bounds: Bounds) -> bool:
        """True once: the first time that the session is long enough to count towards a run."""
        tally = self._tally
        if (
            tally.substantial
            or tally.user_turns < bounds.substance_turns
            or tally.characters < bounds.substance_characters
        ):
            return False
        assert self.node is not None
        tally.substantial = True
        self._save(self.node)
        return True

    def _save(self, node: Node) -> None:
        versions = self._tally.versions
        self._memory.set(turns=self._memory.get("turns", 0) + sum(versions.values()) - (node.get("turns") or 0))
        oldest = min(versions, default=node.get("ontology_version"))
        update(
            node,
            {"turns": sum(versions.values()), "ontology_version": oldest, "hygm_tally": self._tally.model_dump_json()},
        )

    def _turn_key(self, turn_id: Id) -> str:
        return self._memory.names.key(KeyKind.TURN, self.session_id, turn_id)
