"""The graph protocol. Its hosts are Memgraph (`mgp_host`) and an in-process graph (`embedded`).

It is as small as Memgraph's Python API: no queries, no indexes, no filter by edge type.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

Properties = Mapping[str, Any]
Item = TypeVar("Item")


class Term(NamedTuple):
    """What to search for. A `root`, which is a memory's or a corpus's node, goes by its key, and the rest by user id.

    A `job` with the value None is anyone's.
    """

    kind: Literal["root", "user", "orphan", "job"]
    value: str | int | None


class Element(Protocol):
    @property
    def id(self) -> int: ...

    def get(self, name: str) -> Any:
        """None when absent. A list comes back as a tuple."""

    def properties(self) -> dict[str, Any]: ...

    def set(self, properties: Properties) -> None:
        """None removes a property, and those not named stay."""


@runtime_checkable
class Node(Element, Protocol):
    def labels(self) -> frozenset[str]: ...

    def add_label(self, label: str) -> None: ...

    def remove_label(self, label: str) -> None: ...

    def out_edges(self) -> Iterator["Edge"]: ...

    def in_edges(self) -> Iterator["Edge"]: ...


class Edge(Element, Protocol):
    @property
    def type(self) -> str: ...

    @property
    def start(self) -> Node: ...

    @property
    def end(self) -> Node: ...


class Graph(Protocol):
    @property
    def writable(self) -> bool: ...

    def node(self, node_id: int) -> Node | None:
        """A deleted node's id can be given out again, so check what comes back."""

    def nodes(self) -> Iterator[Node]:
        """A scan of the whole database."""

    def search(self, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        """Yield the nodes that have this term. Without `catch_up`, it may miss new ones that Cypher made."""

    def remember(self, *nodes: Node) -> None:
        """Let searches find a memory, a user or a corpus that is being written to."""

    def create_node(self, labels: Iterable[str], properties: Properties) -> Node: ...

    def create_edge(self, start: Node, edge_type: str, end: Node, properties: Properties) -> Edge: ...

    def delete_node(self, node: Node) -> None:
        """Its edges go with it."""

    def delete_edge(self, edge: Edge) -> None:
        """Costs the degree of both ends."""

    def check_abort(self) -> None:
        """Raises when the transaction has been terminated or has timed out."""


def yielding(graph: Graph, items: Iterable[Item]) -> Iterator[Item]:
    """Pass the items on, and pause now and then, so that a long loop can be terminated and lets other calls run."""
    for number, item in enumerate(items, 1):
        if number % 500 == 0:
            graph.check_abort()
            time.sleep(0.0005)
        yield item


def targets(node: Node, edge_type: str) -> Iterator[Node]:
    return (edge.end for edge in node.out_edges() if edge.type == edge_type)


def incoming(node: Node, edge_type: str) -> Iterator[Edge]:
    return (edge for edge in node.in_edges() if edge.type == edge_type)


def all_edges(node: Node) -> list[Edge]:
    return list({edge.id: edge for edges in (node.out_edges(), node.in_edges()) for edge in edges}.values())


def update(element: Element, properties: Properties) -> None:
    """Writes only what differs, because every write can conflict with another transaction."""
    if changed := {name: value for name, value in properties.items() if element.get(name) != value}:
        element.set(changed)


def safe_duration(value: timedelta) -> timedelta | str:
    """Memgraph overflows on the seconds of a duration from Python, and mistakes a negative one.

    Such a one is written as ISO 8601 text. Only an application's property that we copy can be one.
    """
    return value if value.days >= 0 and value.seconds * 10**6 < 2**31 else f"PT{value.total_seconds():f}S"
