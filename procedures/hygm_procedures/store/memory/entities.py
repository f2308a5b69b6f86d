"""Entity nodes: finding, creating, retyping, fusing and removing them."""

from datetime import datetime

from hygm_procedures.api import values
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import (
    CONFORMANT,
    ENTITY,
    KEY,
    MENTIONED_IN,
    ORIGIN,
    SOURCES,
    SPELLING,
    KeyKind,
    UserNames,
)
from hygm_procedures.facts.identity import Identity
from hygm_procedures.facts.superseding.timeline import TAIL_LENGTH, sortable
from hygm_procedures.facts.turn_facts import Entity
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges, incoming, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_extraction

_OUR_PROPERTIES = {
    "user_id",
    "entity_id",
    "entity_type",
    "text",
    "first_mentioned_at",
    CONFORMANT,
    KEY,
    ORIGIN,
    SPELLING,
}


def is_derived(edge: Edge) -> bool:
    """Whether an edge is a mention or a fact of ours, and not the application's."""
    return edge.get(SOURCES) is not None


def mentions_in(turn: Node) -> list[Edge]:
    return list(filter(is_derived, incoming(turn, MENTIONED_IN)))


def origin(turn: Node, source: int) -> str:
    return f"{turn.get(KEY)}:{source}"


def name_prefix(names: UserNames, name: str) -> str:
    return names.key(KeyKind.ENTITY, name)[:9]


def entity_key(names: UserNames, identity: Identity) -> str:
    """It starts with its name and then its type, so that the directory keeps namesakes together."""
    typed = names.key(KeyKind.ENTITY, identity._replace(scope=""))[9:TAIL_LENGTH]
    return name_prefix(names, identity.name) + typed + names.key(KeyKind.ENTITY, *identity)[-16:]


class Entities:
    def __init__(self, memory: Memory, trash: Trash) -> None:
        self._memory = memory
        self._trash = trash

    def key(self, identity: Identity) -> str:
        return entity_key(self._memory.names, identity)

    def mentions(self, node: Node) -> list[Edge]:
        return self._trash.kept(e for e in node.out_edges() if e.type == MENTIONED_IN and is_derived(e))

    def ensure(self, entity: Entity, turn: Turn, turn_node: Node) -> Node:
        """An entity is spelt as in its earliest mention, so the order of arrival does not matter."""
        key, label, rank = self.key(entity.identity), entity.identity.label, _rank(entity.merged, turn.at)
        node = self._memory.nodes.find(key)
        if node is None:
            birth = {
                "entity_id": self._memory.entity_ids.new_id(self._memory.stored.revision, key),
                ORIGIN: origin(turn_node, entity.sources[0]),
            }
            name = _naming(label, turn.at, rank, entity.text, entity.value)
            known = {
                name: value for name, value in (name | birth | _typing(entity.identity)).items() if value is not None
            }
            return self._memory.nodes.create([ENTITY, label], key, known)
        first = node.get("first_mentioned_at")
        held = node.get(SPELLING) or _rank(False, first)
        if (rank, entity.text) < (held, node.get("text")):
            update(node, _naming(label, min(first, turn.at), rank, entity.text, entity.value))
        elif turn.at < first:
            node.set({"first_mentioned_at": turn.at, SPELLING: held})
        update(node, {CONFORMANT: _typing(entity.identity)[CONFORMANT]})
        return node

    def review(self, node: Node) -> None:
        """After it has lost a mention: spell it as the earliest that is left, or remove it."""
        dated = [(edge.end.get("at"), edge) for edge in self.mentions(node)]
        if not dated:
            self._memory.nodes.remove_key(node)
            self._trash.nodes[node.id] = node
            return
        at, edge = min(dated, key=lambda each: (bool(each[1].get(SPELLING)), each[0], each[1].get("text")))
        label, first = node.get("entity_type"), min(at for at, _ in dated)
        spans = read_extraction(edge.end).entities if label in values.VALUE_TYPES else ()
        value = next((spans[index].value for index in edge.get(SOURCES) if index < len(spans)), None)
        update(node, _naming(label, first, _rank(bool(edge.get(SPELLING)), at), edge.get("text"), value))

    def retype(self, node: Node, identity: Identity) -> None:
        """Gives a released node a free key."""
        label = self._memory.names.label
        node.remove_label(label(node.get("entity_type")))
        node.add_label(label(identity.label))
        node.set({KEY: self.key(identity)} | _typing(identity))
        self._memory.nodes.index.add(self.key(identity), node)

    def absorb(self, survivor: Node, other: Node) -> None:
        """Hands over what the application put on `other`. A property that both have is not changed."""
        ours = _OUR_PROPERTIES.union(values.PROPERTIES * (other.get("entity_type") in values.VALUE_TYPES))
        theirs = other.properties().keys() - ours - survivor.properties().keys()
        survivor.set({name: other.get(name) for name in theirs})
        for label in other.labels() - {self._memory.names.label(other.get("entity_type"))}:
            survivor.add_label(label)
        edges = [edge for edge in self._trash.kept(all_edges(other)) if not is_derived(edge)]
        for edge in edges:
            start, end = (survivor if node.id == other.id else node for node in (edge.start, edge.end))
            self._memory.graph.create_edge(start, edge.type, end, edge.properties())
        self._trash.discard(edges)


def _rank(merged: bool, at: datetime) -> str:
    """A name that was merged into an entity spells it only when there is no other."""
    return f"{merged:d}{sortable(at)}"


def _naming(label: str, first: datetime, rank: str, text: str, value: values.Value | None) -> dict[str, object]:
    named = {"first_mentioned_at": first, "text": text, SPELLING: None if rank == _rank(False, first) else rank}
    return named | (values.as_properties(value) if label in values.VALUE_TYPES else {})


def _typing(identity: Identity) -> dict[str, str | bool | None]:
    return {"entity_type": identity.label, CONFORMANT: None if identity.declared else False}
