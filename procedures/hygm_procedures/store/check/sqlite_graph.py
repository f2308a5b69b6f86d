"""A graph that is stored in a check's workspace. It holds a copy of a user's graph, or their fresh build."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import Any, Literal, NamedTuple

from hygm_procedures.store.check.workspace import Workspace
from hygm_procedures.store.graph.in_memory import as_stored
from hygm_procedures.store.graph.protocol import Edge, Node, Properties, Term
from hygm_procedures.store.graph.search_terms import terms_of

_CACHED_RECORDS = 256


class _Record(NamedTuple):
    """The content of a node or an edge, which is pickled into one column. An edge has no labels."""

    labels: set[str]
    properties: dict[str, Any]


class SqliteGraph:
    """Implements the `Graph` protocol on two tables. Only the most recently used records are kept in memory."""

    def __init__(self, workspace: Workspace, check_abort: Callable[[], None] = lambda: None) -> None:
        self.writable = True
        self._workspace = workspace
        self._check_abort = check_abort
        self._ids = count()
        self._node_table = workspace.create_table("id INTEGER PRIMARY KEY, record")
        self._edge_table = workspace.create_table("id INTEGER PRIMARY KEY, start, type, end, record")
        for column in ("start", "end"):
            workspace.run(f"CREATE INDEX {self._edge_table}_{column} ON {self._edge_table} ({column})")
        # A cached record is changed in place, and then saved.
        self.record = lru_cache(_CACHED_RECORDS)(self._load)

    def node(self, node_id: int) -> Node | None:
        try:
            self.record(self._node_table, node_id)
        except KeyError:
            return None
        return _Node(self, self._node_table, node_id)

    def nodes(self) -> Iterator[Node]:
        return (_Node(self, self._node_table, node_id) for node_id, _ in self._workspace.rows(self._node_table, "NULL"))

    def search(self, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        return (node for node in self.nodes() if term in terms_of(node))

    def remember(self, *nodes: Node) -> None:
        """Do nothing, since this graph keeps no cache for searches."""

    def edge(self, edge_id: int) -> Edge:
        """Return an edge that is known to exist."""
        return next(self.edges("id", edge_id))

    def edges(self, column: Literal["id", "start", "end"], value: int) -> Iterator[Edge]:
        """Yield the edges whose own id, start or end has this value."""
        rows = self._workspace.rows(self._edge_table, "start, type, end", f"{column} = ?", value)
        for edge_id, start_id, edge_type, end_id in rows:
            start = _Node(self, self._node_table, start_id)
            end = _Node(self, self._node_table, end_id)
            yield _Edge(self, self._edge_table, edge_id, edge_type, start, end)

    def copy_node(self, node_id: int, labels: Iterable[str], properties: Properties) -> None:
        """Add a node under the id that it has in another graph."""
        self._workspace.run(
            f"REPLACE INTO {self._node_table} VALUES (?, ?)", node_id, _pickle_record(labels, properties)
        )

    def copy_edge(self, edge_id: int, start_id: int, edge_type: str, end_id: int, properties: Properties) -> None:
        """Add an edge under the id that it has in another graph."""
        row = edge_id, start_id, edge_type, end_id, _pickle_record((), properties)
        self._workspace.run(f"REPLACE INTO {self._edge_table} VALUES (?, ?, ?, ?, ?)", *row)

    def create_node(self, labels: Iterable[str], properties: Properties) -> Node:
        node_id = next(self._ids)
        self.copy_node(node_id, labels, properties)
        return _Node(self, self._node_table, node_id)

    def create_edge(self, start: Node, edge_type: str, end: Node, properties: Properties) -> Edge:
        edge_id = next(self._ids)
        self.copy_edge(edge_id, start.id, edge_type, end.id, properties)
        return _Edge(self, self._edge_table, edge_id, edge_type, start, end)

    def delete_node(self, node: Node) -> None:
        self._workspace.run(f"DELETE FROM {self._edge_table} WHERE start = ? OR end = ?", node.id, node.id)
        self._workspace.run(f"DELETE FROM {self._node_table} WHERE id = ?", node.id)
        self.record.cache_clear()

    def delete_edge(self, edge: Edge) -> None:
        self._workspace.run(f"DELETE FROM {self._edge_table} WHERE id = ?", edge.id)

    def check_abort(self) -> None:
        self._check_abort()

    def save(self, table: str, element_id: int, record: _Record) -> None:
        """Store a record that has been changed."""
        self._workspace.run(f"UPDATE {table} SET record = ? WHERE id = ?", pickle.dumps(tuple(record)), element_id)

    def _load(self, table: str, element_id: int) -> _Record:
        """Read a record, and raise `KeyError` if there is none."""
        row = self._workspace.run(f"SELECT record FROM {table} WHERE id = ?", element_id).fetchone()
        if row is None:
            raise KeyError(element_id)
        return _Record(*pickle.loads(row[0]))


def _pickle_record(labels: Iterable[str], properties: Properties) -> bytes:
    stored = {name: as_stored(value) for name, value in properties.items() if value is not None}
    return pickle.dumps((set(labels), stored))


class _Element:
    """A node or an edge. It holds only its id, and asks the graph for its record each time."""

    def __init__(self, graph: SqliteGraph, table: str, element_id: int) -> None:
        self.id = element_id
        self._graph = graph
        self._table = table

    def get(self, name: str) -> Any:
        return self._record().properties.get(name)

    def properties(self) -> dict[str, Any]:
        return dict(self._record().properties)

    def set(self, properties: Properties) -> None:
        record = self._record()
        for name, value in properties.items():
            if value is None:
                record.properties.pop(name, None)
            else:
                record.properties[name] = as_stored(value)
        self._graph.save(self._table, self.id, record)

    def _record(self) -> _Record:
        return self._graph.record(self._table, self.id)


class _Node(_Element):
    def labels(self) -> frozenset[str]:
        return frozenset(self._record().labels)

    def add_label(self, label: str) -> None:
        self._record().labels.add(label)
        self._graph.save(self._table, self.id, self._record())

    def remove_label(self, label: str) -> None:
        self._record().labels.discard(label)
        self._graph.save(self._table, self.id, self._record())

    def out_edges(self) -> Iterator[Edge]:
        return self._graph.edges("start", self.id)

    def in_edges(self) -> Iterator[Edge]:
        return self._graph.edges("end", self.id)


class _Edge(_Element):
    def __init__(self, graph: SqliteGraph, table: str, edge_id: int, edge_type: str, start: Node, end: Node) -> None:
        super().__init__(graph, table, edge_id)
        self.type = edge_type
        self.start = start
        self.end = end
