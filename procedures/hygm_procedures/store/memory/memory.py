"""One user's part of the graph, for the length of one call."""

import json
import secrets
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import Any

from hygm_procedures.api.corrections import CORRECTIONS, Correction
from hygm_procedures.core import schema
from hygm_procedures.core.errors import InvalidArgumentError, UnexpectedError
from hygm_procedures.core.schema import HYGM_LABEL, KEY, MEMORY_POINTER, KeyKind
from hygm_procedures.core.settings import Bounds, Settings
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, incoming, targets, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory import orphans
from hygm_procedures.store.memory.users import UserLookup


class Memory:
    """Its `HygmMemory` node holds the user's bookkeeping, so that none of it is on a node that others write.

    A user who has never been written to has no such node, and reads as empty.
    """

    def __init__(self, graph: Graph, settings: Settings, user: object) -> None:
        self.graph = graph
        self.settings = settings
        self.lookup = UserLookup(graph, settings.label_prefix, user)
        self.names = self.lookup.names
        self._user: Node | None = None
        self._node: Node | None = None
        if found := self.lookup.user_and_memory():
            self._user, self._node = found
        self._ownerless = False
        self._locked = False
        self._serial = count()
        schema.check_format(self.get("format"), "user's graph")

    @property
    def exists(self) -> bool:
        return self._node is not None

    @property
    def user(self) -> Node:
        assert self._user is not None
        return self._user

    @property
    def node(self) -> Node:
        assert self._node is not None
        return self._node

    def get(self, name: str, default: Any = None) -> Any:
        value = self._node and self._node.get(name)
        return default if value is None else value

    def get_json(self, name: str, default: Any) -> Any:
        return json.loads(stored) if (stored := self.get(name)) else default

    def set(self, **properties: Any) -> None:
        update(self.node, properties)

    def set_json(self, **values: Any) -> None:
        self.set(**{name: json.dumps(value) for name, value in values.items()})

    def own_bounds(self) -> dict[str, Any]:
        return dict(self.get_json("bounds", {}))

    def bounds(self) -> Bounds:
        return Bounds(**self.settings.model_dump(include=set(Bounds.model_fields)) | self.own_bounds())

    def corrections(self, vocabulary: Vocabulary) -> Corrections:
        return Corrections(CORRECTIONS.validate_json(self.get("corrections", "[]")), vocabulary)

    def store_corrections(self, made: list[Correction]) -> None:
        self.set(corrections=CORRECTIONS.dump_json(made).decode() if made else None)

    def lock(self) -> None:
        """Make every other transaction that writes for this user conflict with this one.

        This also moves the memory to today's format, so that older modules refuse it from now on.
        """
        if self._node and not self._locked:
            self._node.set({"revision": self.get("revision", 0) + 1, "format": schema.FORMAT})
            self.graph.remember(self._node, self.user)
            self._locked = True

    def open_for_writing(self) -> None:
        """Locks the memory, creating it and the user's node if need be."""
        if self._node is None:
            self._user = self.lookup.user()
            self._set_aside_any_orphan()
        if self._user is None:
            self._user = self._create([self.names.label(USER)], KeyKind.USER, {})
        elif HYGM_LABEL in self._user.labels():
            update(self._user, {KEY: self.names.key(KeyKind.USER)})
        if self._node is None:
            self._node = self._create([schema.MEMORY], KeyKind.MEMORY, {"format": schema.FORMAT})
            self.graph.create_edge(self._node, schema.MEMORY_OF, self._user, {})
        update(self._user, {MEMORY_POINTER: self._node.id})
        self.lock()

    def open_for_erasing(self, trash: Trash) -> None:
        """Open the memory even if the application has deleted its User node. A passing node then stands in for that."""
        if self._node is None and (node := self.lookup.memory()):
            schema.check_format(node.get("format"), "user's graph")
            self._node, self._user = node, next(targets(node, schema.MEMORY_OF), None)
            if self._user is None:
                self._user, self._ownerless = self.graph.create_node((), {}), True
                trash.nodes[self._user.id] = self._user

    def find(self, key: str) -> Node | None:
        return self.key_index.get(key) if self._node else None

    def walk(self, prefix: str, after: str = "") -> Iterator[tuple[str, Node]]:
        for each in self.key_index.walk(prefix, after) if self._node else ():
            self.graph.check_abort()
            yield each

    def create(self, labels: Iterable[str], key: str, properties: Properties) -> Node:
        """A node for a key that `find` has just missed."""
        node = self.graph.create_node(
            (HYGM_LABEL, *map(self.names.label, labels)), {"user_id": self.names.user_id, KEY: key, **properties}
        )
        self.key_index.add(key, node)
        return node

    def hold(self, label: str, key: str) -> Node:
        """A bookkeeping node for a key that `find` has just missed."""
        node = self.graph.create_node((HYGM_LABEL, label), {"user_id": self.names.user_id, KEY: key})
        self.key_index.add(key, node)
        self.graph.create_edge(self.node, schema.HOLDS, node, {})
        return node

    def release(self, node: Node) -> None:
        """Takes a node out of the directory, which frees its key for another."""
        key = node.get(KEY)
        if key and self.find(key):
            self.key_index.remove(key)
        node.set({KEY: None})

    def new_entity_id(self, key: str) -> str:
        """Unique among all users, and sorting by age within one. Its end helps to find the entity."""
        return f"{self.get('revision'):08x}{next(self._serial):06x}{secrets.token_hex(6)}{key[1:9]}"

    @cached_property
    def key_index(self) -> KeyIndex:
        return KeyIndex(self.graph, self.node, self.names.key, {"user_id": self.names.user_id}, self.reachable)

    def _create(self, labels: list[str], kind: KeyKind, properties: Properties) -> Node:
        return self.graph.create_node(
            (HYGM_LABEL, *labels), {"user_id": self.names.user_id, KEY: self.names.key(kind), **properties}
        )

    def _set_aside_any_orphan(self) -> None:
        """Move a deleted user's memory out of the way of a new user who has the same id."""
        if (node := self.lookup.memory()) is None:
            return
        schema.check_format(node.get("format"), "user's graph")
        if self.lookup.owner_of(node):
            raise InvalidArgumentError("another User node has this user_id and holds the memory; pass it, or the id")
        if self._user and orphans.belongs_to(node, self._user):
            raise UnexpectedError("this user's node has lost the link to their memory; run `hygm check --repair`")
        orphans.set_aside(self.graph, self.names, node)

    def reachable(self) -> Iterator[Node]:
        """Yield the user's keyed nodes by following edges, which a restore keeps. It never enters the application's."""
        if self._ownerless:
            yield from orphans.find_by_scan(self.graph, self.names, self.node)
            return
        yield from targets(self.node, schema.HOLDS)
        yield from linked_to(self.graph, self.user)


def linked_to(graph: Graph, user: Node) -> Iterator[Node]:
    """Yield the versions, sessions, turns and entities that our edges lead to from a user's node."""

    def theirs(nodes: Iterable[Node], kind: KeyKind) -> Iterator[Node]:
        return (node for node in nodes if _has_key(node, kind) and node.get("user_id") == user.get("user_id"))

    versions, seen = list(theirs(targets(user, schema.ADOPTED), KeyKind.VERSION)), set()
    while versions:
        if (version := versions.pop()).id not in seen:
            seen.add(version.id)
            yield version
            earlier = (edge.start for edge in incoming(version, schema.NEXT))
            versions += theirs([*earlier, *targets(version, schema.NEXT)], KeyKind.VERSION)
    for session in theirs(targets(user, schema.HAD_SESSION), KeyKind.SESSION):
        graph.check_abort()
        yield session
        for turn in theirs(targets(session, schema.HAS_TURN), KeyKind.TURN):
            yield turn
            yield from theirs((edge.start for edge in incoming(turn, schema.MENTIONED_IN)), KeyKind.ENTITY)


def _has_key(node: Node, kind: KeyKind) -> bool:
    key = node.get(KEY)
    return isinstance(key, str) and key.startswith(kind)
