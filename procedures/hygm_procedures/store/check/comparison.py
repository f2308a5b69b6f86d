"""Sets a user's nodes and edges beside those of a fresh build. On a writable graph it also makes them equal."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hygm_procedures.api import values
from hygm_procedures.core import schema
from hygm_procedures.core.schema import KEY, ORIGIN, KeyKind
from hygm_procedures.store.check.fresh_build import FreshBuild
from hygm_procedures.store.check.inventory import existing_node
from hygm_procedures.store.check.ownership import FACT, edge_noun, is_ours
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.protocol import Edge, Element, Graph, Node, Properties
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import is_derived
from hygm_procedures.store.memory.timeline_nodes import TRACKS

NOUNS = {
    KeyKind.SESSION: "session",
    KeyKind.TURN: "turn",
    KeyKind.ENTITY: "entity",
    KeyKind.VERSION: "version",
    KeyKind.TIMELINE: "timeline",
    KeyKind.MEMORY: "memory",
}
_NOT_COMPARED = {"entity_id", ORIGIN, "delta", "entries", "children", "labels"}
_SOMETIMES_ABSENT = {
    KeyKind.TURN: (schema.EVENTS, "speaker", "model", schema.MESSAGE, schema.WRITTEN, schema.REQUEST),
    KeyKind.ENTITY: (schema.CONFORMANT, schema.SPELLING),
    KeyKind.VERSION: ("based_on", "name", "digest"),
    KeyKind.TIMELINE: (*TRACKS, *TRACKS.values()),
    KeyKind.MEMORY: ("corrections",),
}
_ON_EDGES = ("superseded_at", schema.CONFORMANT, schema.SPELLING)
# A memory gets these when it first needs them.
_UNSET = (0, "{}", "[]")


class _Link(NamedTuple):
    """An edge between two of the user's nodes, with their keys."""

    start: str
    edge: Edge
    end: str

    @property
    def noun(self) -> str | None:
        return edge_noun(KeyKind(self.start[0]), self.edge.type, KeyKind(self.end[0]))

    @property
    def is_ours(self) -> bool:
        return is_ours(KeyKind(self.start[0]), self.edge, KeyKind(self.end[0]))

    @property
    def place(self) -> str:
        """What tells it apart from our other edges."""
        turn = (self.edge.get("session_id"), self.edge.get("turn_id")) if self.noun == FACT else ()
        return repr((self.start, self.edge.type, self.end, *turn))


class Comparison:
    """Given a trash, it mends the graph, and puts there what is surplus. What an application added is never touched.

    `stored` has the vertex ids of the graph's nodes, by the key that each should have.
    """

    def __init__(self, graph: Graph, fresh: FreshBuild, workspace: Workspace, trash: Trash | None) -> None:
        self.problems: Counter[str] = Counter()
        self.stored: Table[str, int] = Table(workspace)
        self._graph = graph
        self._fresh = fresh
        self._workspace = workspace
        self._trash = trash
        self._mend = trash is not None

    def add(self, kind: KeyKind, key: object, node: Node) -> None:
        """Take in one of the graph's nodes. Of two with one key, the first stays."""
        if isinstance(key, str) and key.startswith(kind) and key not in self.stored:
            self.stored[key] = node.id
        else:
            self._discard(kind, node)

    def of_nodes(self) -> None:
        wanted: Table[str, int] = Table(self._workspace)
        wanted.update((node.get(KEY), node.id) for node in self._fresh.graph.nodes() if node.get(KEY)[0] in NOUNS)
        for key in self.stored:
            if key not in wanted:
                self._discard(KeyKind(key[0]), existing_node(self._graph, self.stored.pop(key)))
        for key, model_id in wanted.items():
            self._graph.check_abort()
            kind, model = KeyKind(key[0]), existing_node(self._fresh.graph, model_id)
            if (node_id := self.stored.get(key)) is not None:
                self._of_node(kind, existing_node(self._graph, node_id), model)
                continue
            self.problems[f"{NOUNS[kind]} is missing"] += 1
            if self._mend:
                own = {name: value for name, value in model.properties().items() if name not in ("entries", "children")}
                self.stored[key] = self._graph.create_node(model.labels(), own).id

    def of_edges(self, user: Node | None) -> None:
        keys: Table[int, str] = Table(self._workspace)
        keys.update((node_id, key) for key, node_id in self.stored.items())
        if user:
            keys[user.id] = self._fresh.user.get(KEY)
        unmatched: Table[str, int] = Table(self._workspace)
        for node in self._fresh.graph.nodes():
            models = (_model_link(edge) for edge in node.out_edges() if edge.type != schema.HAS_BUCKET)
            unmatched.update((model.place, model.edge.id) for model in models)
        for link in self._links(keys):
            if link.is_ours and not self._match(link, unmatched):
                self.problems[f"{link.noun} that nothing gives"] += 1
                if self._trash is not None:
                    self._trash.edges[link.edge.id] = link.edge
        if unmatched:
            # An edge that has lost its sources looks like the application's, but it is just where ours is missing.
            for link in self._links(keys):
                if not link.is_ours:
                    self._match(link, unmatched)
        for edge_id in unmatched.values():
            model = _model_link(self._fresh.graph.edge(edge_id))
            self.problems[f"{model.noun} is missing"] += 1
            if self._mend and user:
                start, end = (self._end(key, user) for key in (model.start, model.end))
                self._graph.create_edge(start, model.edge.type, end, model.edge.properties())

    def _links(self, keys: Table[int, str]) -> Iterator[_Link]:
        for node_id, start in keys.items():
            self._graph.check_abort()
            for edge in existing_node(self._graph, node_id).out_edges():
                if end := keys.get(edge.end.id):
                    yield _Link(start, edge, end)

    def _match(self, link: _Link, unmatched: Table[str, int]) -> bool:
        """Compare an edge with the fresh one in its place, if that is still unmatched."""
        edge_id = unmatched.pop(link.place, None)
        if edge_id is None:
            return False
        model = self._fresh.graph.edge(edge_id)
        optional = _ON_EDGES if is_derived(model) else ()
        self._of_properties(str(link.noun), link.edge, dict.fromkeys(optional) | model.properties())
        return True

    def _end(self, key: str, user: Node) -> Node:
        return user if key.startswith(KeyKind.USER) else existing_node(self._graph, self.stored[key])

    def _discard(self, kind: KeyKind, node: Node) -> None:
        self.problems[f"{NOUNS[kind]} that nothing gives"] += 1
        if self._trash is not None:
            self._trash.nodes[node.id] = node

    def _of_node(self, kind: KeyKind, node: Node, model: Node) -> None:
        valued = values.PROPERTIES * (model.get("entity_type") in values.VALUE_TYPES)
        wanted = dict.fromkeys((*_SOMETIMES_ABSENT.get(kind, ()), *valued)) | model.properties()
        wanted = {name: value for name, value in wanted.items() if name not in _NOT_COMPARED}
        if kind == KeyKind.MEMORY:
            wanted = {name: value for name, value in wanted.items() if not (node.get(name) is None and value in _UNSET)}
            wanted.pop("revision" if type(node.get("revision")) is int else "", None)
            if type(node.get("format")) is int and node.get("format") >= 1:
                del wanted["format"]
        if kind == KeyKind.ENTITY and not isinstance(node.get("entity_id"), str):
            wanted["entity_id"] = model.get("entity_id")[:14] + secrets.token_hex(6) + model.get("entity_id")[26:]
        self._of_properties(NOUNS[kind], node, wanted)
        for label in model.labels() - node.labels():
            self.problems[f"{NOUNS[kind]} lacks a label"] += 1
            if self._mend:
                node.add_label(label)

    def _of_properties(self, noun: str, element: Element, wanted: Properties) -> None:
        wrong = {name: value for name, value in wanted.items() if not _same(name, element.get(name), value)}
        self.problems.update(f"{noun} has a wrong {name}" for name in wrong)
        if self._mend:
            element.set(wrong)


def _same(name: str, stored: object, wanted: object) -> bool:
    if name in ("hygm_tally", "extraction", "bounds", "recent") and isinstance(stored, str) and isinstance(wanted, str):
        with suppress(ValueError):
            return bool(json.loads(stored) == json.loads(wanted))
    return stored == wanted


def _model_link(edge: Edge) -> _Link:
    return _Link(edge.start.get(KEY), edge, edge.end.get(KEY))
