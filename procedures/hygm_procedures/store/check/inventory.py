"""Finds all of one user's nodes, even those that have lost a label or their `user_id`."""

from collections.abc import Iterable, Iterator

from hygm_procedures.core.schema import KeyKind, UserNames
from hygm_procedures.store.check.ownership import JOINING_TYPES, is_our_edge, kind_of
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.protocol import Graph, Node


def existing_node(graph: Graph, node_id: int) -> Node:
    """Return a node that is known to exist."""
    node = graph.node(node_id)
    assert node is not None
    return node


class Inventory:
    """A user's nodes, by kind.

    It has those of `starting_nodes` that are the user's, and all that our edges join to them or to the User node.
    """

    def __init__(
        self, graph: Graph, names: UserNames, user: Node | None, starting_nodes: Iterable[Node], workspace: Workspace
    ) -> None:
        self._graph = graph
        self._names = names
        self._user = user
        self._workspace = workspace
        self._table = workspace.create_table("id INTEGER PRIMARY KEY, kind")
        self._unexplored: Table[int, KeyKind] = Table(workspace)
        for node in starting_nodes:
            kind = self._kind_of(node)
            if kind is not None:
                self._add(node, kind)
        if user is not None:
            self._add(user, KeyKind.USER)
        while self._unexplored:
            for node_id in self._unexplored:
                graph.check_abort()
                self._add_neighbours(self.node(node_id), self._unexplored.pop(node_id))

    def is_empty(self) -> bool:
        """Tell whether there is no node apart from the User node."""
        return not any(self._workspace.rows(self._table, "kind", "kind != ?", KeyKind.USER.value))

    def nodes(self, kind: KeyKind) -> Iterator[Node]:
        """Yield the nodes of one kind, oldest first."""
        for node_id, _ in self._workspace.rows(self._table, "kind", "kind = ?", kind.value):
            self._graph.check_abort()
            yield self.node(node_id)

    def node(self, node_id: int) -> Node:
        """Return a node of the graph that is known to exist."""
        return existing_node(self._graph, node_id)

    def _kind_of(self, node: Node) -> KeyKind | None:
        if self._user is not None and node.id == self._user.id:
            return KeyKind.USER
        return kind_of(self._names, node)

    def _has(self, node: Node) -> bool:
        return any(self._workspace.rows(self._table, "kind", "id = ?", node.id))

    def _add(self, node: Node, kind: KeyKind) -> None:
        self._workspace.run(f"REPLACE INTO {self._table} VALUES (?, ?)", node.id, kind.value)
        self._unexplored[node.id] = kind

    def _add_neighbours(self, node: Node, kind: KeyKind) -> None:
        """Add the user's nodes that one of our edges joins to this node, in either direction."""
        for edge in node.out_edges():
            if edge.type in JOINING_TYPES and not self._has(edge.end):
                end_kind = self._kind_of(edge.end)
                if end_kind is not None and is_our_edge(kind, edge, end_kind):
                    self._add(edge.end, end_kind)
        for edge in node.in_edges():
            if edge.type in JOINING_TYPES and not self._has(edge.start):
                start_kind = self._kind_of(edge.start)
                if start_kind is not None and is_our_edge(start_kind, edge, kind):
                    self._add(edge.start, start_kind)
