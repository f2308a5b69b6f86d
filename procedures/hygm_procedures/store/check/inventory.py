"""Finds all of one user's nodes, even those that have lost a label or their `user_id`."""

from collections.abc import Iterable, Iterator
from itertools import chain

from hygm_procedures.core.schema import KeyKind, UserNames
from hygm_procedures.store.check.ownership import JOINING_TYPES, is_ours, kind_of
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.protocol import Graph, Node


def existing_node(graph: Graph, node_id: int) -> Node:
    node = graph.node(node_id)
    assert node is not None
    return node


class Inventory:
    """It has the given nodes that are the user's, and all that our edges join to them or to the user's node."""

    def __init__(
        self, graph: Graph, names: UserNames, user: Node | None, given: Iterable[Node], workspace: Workspace
    ) -> None:
        self._graph = graph
        self._names = names
        self._user = user
        self._workspace = workspace
        self._table = workspace.create_table("id INTEGER PRIMARY KEY, kind")
        self._unexplored: Table[int, KeyKind] = Table(workspace)
        for node in chain(given, [user] if user else []):
            if kind := self._kind_of(node):
                self._add(node, kind)
        while self._unexplored:
            for node_id in self._unexplored:
                graph.check_abort()
                self._explore(self.node(node_id), self._unexplored.pop(node_id))

    def is_empty(self) -> bool:
        return not any(self._workspace.rows(self._table, "kind", "kind != ?", KeyKind.USER.value))

    def nodes(self, kind: KeyKind) -> Iterator[Node]:
        """Yield them oldest first."""
        for node_id, _ in self._workspace.rows(self._table, "kind", "kind = ?", kind.value):
            self._graph.check_abort()
            yield self.node(node_id)

    def node(self, node_id: int) -> Node:
        return existing_node(self._graph, node_id)

    def _kind_of(self, node: Node) -> KeyKind | None:
        return KeyKind.USER if self._user and node.id == self._user.id else kind_of(self._names, node)

    def _has(self, node: Node) -> bool:
        return any(self._workspace.rows(self._table, "kind", "id = ?", node.id))

    def _add(self, node: Node, kind: KeyKind) -> None:
        self._workspace.run(f"REPLACE INTO {self._table} VALUES (?, ?)", node.id, kind.value)
        self._unexplored[node.id] = kind

    def _explore(self, node: Node, kind: KeyKind) -> None:
        for edge in node.out_edges():
            if edge.type in JOINING_TYPES and not self._has(edge.end):
                other = self._kind_of(edge.end)
                if other and is_ours(kind, edge, other):
                    self._add(edge.end, other)
        for edge in node.in_edges():
            if edge.type in JOINING_TYPES and not self._has(edge.start):
                other = self._kind_of(edge.start)
                if other and is_ours(other, edge, kind):
                    self._add(edge.start, other)
