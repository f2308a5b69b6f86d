"""The interface through which the store reads and writes a graph, and a few helpers on top of it.

Its hosts are Memgraph (`memgraph_host`) and a graph in this process (`in_memory`).

It is as small as Memgraph's Python API: no queries, no indexes, no filter by edge type.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import chain
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

Properties = Mapping[str, Any]
Item = TypeVar("Item")

_ITEMS_BETWEEN_PAUSES = 500
_PAUSE_SECONDS = 0.0005


class Term(NamedTuple):
    """A kind of node to search for, and the value that identifies it.

    A `root` is a memory's or a corpus's node, and its value is its key. For the other kinds, the value is a user id.
    A `job` with the value None matches the jobs of all users.
    """

    kind: Literal["root", "user", "orphan", "job"]
    value: str | int | None


class Element(Protocol):
    """A node or an edge."""

    @property
    def id(self) -> int: ...

    def get(self, name: str) -> Any:
        """Return a property's value, or None if it is absent. A list comes back as a tuple."""

    def properties(self) -> dict[str, Any]: ...

    def set(self, properties: Properties) -> None:
        """Set these properties and keep the others. A value of None removes its property."""


@runtime_checkable
class Node(Element, Protocol):
    """A node, with its labels and its edges."""

    def labels(self) -> frozenset[str]: ...

    def add_label(self, label: str) -> None: ...

    def remove_label(self, label: str) -> None: ...

    def out_edges(self) -> Iterator["Edge"]: ...

    def in_edges(self) -> Iterator["Edge"]: ...


class Edge(Element, Protocol):
    """A directed edge that has one type."""

    @property
    def type(self) -> str: ...

    @property
    def start(self) -> Node: ...

    @property
    def end(self) -> Node: ...


class Graph(Protocol):
    """One database, as one transaction sees it."""

    @property
    def writable(self) -> bool: ...

    def node(self, node_id: int) -> Node | None:
        """Return the node with this vertex id, or None. A deleted node's id can be reused, so check what comes back."""

    def nodes(self) -> Iterator[Node]:
        """Yield every node, by scanning the whole database."""

    def search(self, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        """Yield the nodes that have this term. Without `catch_up`, it may miss new ones that Cypher made."""

    def remember(self, *nodes: Node) -> None:
        """Let searches find a memory, a user or a corpus that is being written to."""

    def create_node(self, labels: Iterable[str], properties: Properties) -> Node: ...

    def create_edge(self, start: Node, edge_type: str, end: Node, properties: Properties) -> Edge: ...

    def delete_node(self, node: Node) -> None:
        """Delete a node and its edges."""

    def delete_edge(self, edge: Edge) -> None:
        """Delete an edge. This takes time in proportion to the number of edges that its two ends have."""

    def check_abort(self) -> None:
        """Raise an error if the transaction has been terminated or has timed out."""


def yielding(graph: Graph, items: Iterable[Item]) -> Iterator[Item]:
    """Pass the items on, and pause now and then, so that a long loop can be terminated and lets other calls run."""
    for number, item in enumerate(items, 1):
        if number % _ITEMS_BETWEEN_PAUSES == 0:
            graph.check_abort()
            time.sleep(_PAUSE_SECONDS)
        yield item


def targets(node: Node, edge_type: str) -> Iterator[Node]:
    """Return the nodes that a node's outgoing edges of this type lead to."""
    return (edge.end for edge in node.out_edges() if edge.type == edge_type)


def incoming(node: Node, edge_type: str) -> Iterator[Edge]:
    """Return a node's incoming edges of this type."""
    return (edge for edge in node.in_edges() if edge.type == edge_type)


def all_edges(node: Node) -> list[Edge]:
    """Return a node's outgoing and incoming edges. An edge from the node to itself is listed once."""
    edges_by_id = {edge.id: edge for edge in chain(node.out_edges(), node.in_edges())}
    return list(edges_by_id.values())


def update(element: Element, properties: Properties) -> None:
    """Set only the properties whose values differ, because every write can conflict with another transaction."""
    changed = {name: value for name, value in properties.items() if element.get(name) != value}
    if changed:
        element.set(changed)


def safe_duration(value: timedelta) -> timedelta | str:
    """Return a duration unchanged if Memgraph stores it correctly, and as ISO 8601 text if it does not.

    Memgraph misreads a negative duration from Python, and overflows when it converts the seconds to microseconds.
    We store a duration only when we copy one of the application's properties.
    """
    overflows = value.seconds * 10**6 >= 2**31
    if value.days < 0 or overflows:
        return f"PT{value.total_seconds():f}S"
    return value
