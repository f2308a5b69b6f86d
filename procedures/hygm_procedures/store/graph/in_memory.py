"""A graph in this process's memory. It has no Cypher and no persistence, and is as strict as Memgraph."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta, timezone
from itertools import count
from typing import Any

from hygm_procedures.store.graph.protocol import Edge, Node, Properties, Term, safe_duration
from hygm_procedures.store.graph.search_terms import terms_of

_ABSENT = object()
"""Writing this value to a table removes the key."""


def as_stored(value: Any) -> Any:
    """Return a value as it would come back from Memgraph, and raise an error for one that Memgraph refuses."""
    if isinstance(value, str):
        value.encode()  # This raises for a lone surrogate.
        text_before_nul, _, _ = value.partition("\0")
        return text_before_nul
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError("an integer must fit 64 bits")
    if isinstance(value, list | tuple):
        return tuple(map(as_stored, value))
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: as_stored(item) for key, item in value.items()}
    if type(value) is datetime:
        # Memgraph keeps the offset, but not the zone's name.
        offset = value.utcoffset()
        return value if offset is None else value.replace(tzinfo=timezone(offset))
    if type(value) is timedelta:
        return safe_duration(value)
    if value is None or isinstance(value, int | float) or type(value) in (date, time):
        return value
    raise ValueError(f"Memgraph cannot store this {type(value).__name__}")


class InMemoryGraph:
    """Implements the `Graph` protocol with dictionaries. It can be written to only inside `transaction`."""

    def __init__(self, check_abort: Callable[[], None] = lambda: None) -> None:
        self._check_abort = check_abort
        self.writable = False
        self._nodes: dict[int, _Node] = {}
        self._edges: dict[int, _Edge] = {}
        self._edge_ids = count()
        # Each entry is a table, a key and the value that it had before. Plain tuples keep large transactions fast.
        self._undo_log: list[tuple[dict[Any, Any], Any, Any]] = []

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Allow writes inside the block, and undo them all if it raises an exception."""
        self.writable = True
        try:
            yield
        except BaseException:
            for table, key, old_value in reversed(self._undo_log):
                _put(table, key, old_value)
            raise
        finally:
            self.writable = False
            self._undo_log.clear()

    def node(self, node_id: int) -> Node | None:
        return self._nodes.get(node_id)

    def nodes(self) -> Iterator[Node]:
        return iter(list(self._nodes.values()))

    def search(self, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        return (node for node in self._nodes.values() if term in terms_of(node))

    def remember(self, *nodes: Node) -> None:
        """Do nothing, since this graph needs no cache. It usually holds one user, whose nodes a search meets first."""

    def create_node(self, labels: Iterable[str], properties: Properties) -> Node:
        # Starting at the count of nodes gives out ids again after a deletion, as Memgraph can.
        node_id = len(self._nodes)
        while node_id in self._nodes:
            node_id += 1
        node = _Node(self, self._nodes, node_id)
        self.write(self._nodes, node.id, node)
        for label in labels:
            node.add_label(label)
        node.set(properties)
        return node

    def create_edge(self, start: Node, edge_type: str, end: Node, properties: Properties) -> Edge:
        assert isinstance(start, _Node)
        assert isinstance(end, _Node)
        start.check_exists()
        end.check_exists()
        edge = _Edge(self, self._edges, next(self._edge_ids), start, edge_type, end)
        for table in (self._edges, start.outgoing, end.incoming):
            self.write(table, edge.id, edge)
        edge.set(properties)
        return edge

    def delete_node(self, node: Node) -> None:
        for edge in node.out_edges():
            self.delete_edge(edge)
        for edge in node.in_edges():
            self.delete_edge(edge)
        self.write(self._nodes, node.id, _ABSENT)

    def delete_edge(self, edge: Edge) -> None:
        assert isinstance(edge, _Edge)
        for table in (self._edges, edge.start.outgoing, edge.end.incoming):
            self.write(table, edge.id, _ABSENT)

    def check_abort(self) -> None:
        self._check_abort()

    def write(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        """Set or remove one key of a table, and record how to undo that. Every change goes through here."""
        if not self.writable:
            raise RuntimeError("the graph is read-only outside a transaction")
        self._undo_log.append((table, key, table.get(key, _ABSENT)))
        _put(table, key, value)


def _put(table: dict[Any, Any], key: Any, value: Any) -> None:
    if value is _ABSENT:
        table.pop(key, None)
    else:
        table[key] = value


class _Element:
    """A node or an edge. `table` is the graph's dictionary that holds it until it is deleted."""

    def __init__(self, graph: InMemoryGraph, table: dict[int, Any], element_id: int) -> None:
        self.id = element_id
        self._graph = graph
        self._table = table
        self._properties: dict[str, Any] = {}

    def check_exists(self) -> None:
        if self._table.get(self.id) is not self:
            raise RuntimeError("this node or edge has been deleted")

    def get(self, name: str) -> Any:
        self.check_exists()
        return self._properties.get(name)

    def properties(self) -> dict[str, Any]:
        self.check_exists()
        return dict(self._properties)

    def set(self, properties: Properties) -> None:
        self.check_exists()
        for name, value in properties.items():
            self._graph.write(self._properties, name, _ABSENT if value is None else as_stored(value))


class _Node(_Element):
    def __init__(self, graph: InMemoryGraph, table: dict[int, Any], element_id: int) -> None:
        super().__init__(graph, table, element_id)
        # This is a dictionary and not a set, so that `InMemoryGraph.write` can change it.
        self._labels: dict[str, bool] = {}
        self.outgoing: dict[int, _Edge] = {}
        self.incoming: dict[int, _Edge] = {}

    def labels(self) -> frozenset[str]:
        self.check_exists()
        return frozenset(self._labels)

    def add_label(self, label: str) -> None:
        self.check_exists()
        self._graph.write(self._labels, label, True)

    def remove_label(self, label: str) -> None:
        self.check_exists()
        self._graph.write(self._labels, label, _ABSENT)

    def out_edges(self) -> Iterator[Edge]:
        self.check_exists()
        return iter(list(self.outgoing.values()))

    def in_edges(self) -> Iterator[Edge]:
        self.check_exists()
        return iter(list(self.incoming.values()))


class _Edge(_Element):
    def __init__(
        self,
        graph: InMemoryGraph,
        table: dict[int, Any],
        element_id: int,
        start: _Node,
        edge_type: str,
        end: _Node,
    ) -> None:
        super().__init__(graph, table, element_id)
        self.start = start
        self.type = edge_type
        self.end = end
