"""Implements the graph protocol on `mgp`, Memgraph's Python API."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

import _mgp
import mgp

from hygm_procedures.core.errors import EdgePropertiesOffError
from hygm_procedures.store.graph.node_id_cache import NodeIdCache
from hygm_procedures.store.graph.protocol import Edge, Node, Properties, Term, safe_duration

_NODE_ID_CACHE = NodeIdCache()


class MgpElement:
    """A node or an edge. `raw` is the `mgp` object that it wraps."""

    __slots__ = ("raw",)

    def __init__(self, raw: Any) -> None:
        self.raw = raw

    @property
    def id(self) -> int:
        return int(self.raw.id)

    def get(self, name: str) -> Any:
        return self.raw.properties.get(name)

    def properties(self) -> dict[str, Any]:
        return dict(self.raw.properties.items())

    def set(self, properties: Properties) -> None:
        stored = self.raw.properties
        for name, value in properties.items():
            stored[name] = safe_duration(value) if type(value) is timedelta else value


class MgpNode(MgpElement):
    """Implements `Node` on an `mgp.Vertex`."""

    __slots__ = ()

    def labels(self) -> frozenset[str]:
        return frozenset(label.name for label in self.raw.labels)

    def add_label(self, label: str) -> None:
        self.raw.add_label(label)

    def remove_label(self, label: str) -> None:
        self.raw.remove_label(label)

    def out_edges(self) -> Iterator[Edge]:
        return map(MgpEdge, self.raw.out_edges)

    def in_edges(self) -> Iterator[Edge]:
        return map(MgpEdge, self.raw.in_edges)


class MgpEdge(MgpElement):
    """Implements `Edge` on an `mgp.Edge`."""

    __slots__ = ()

    @property
    def type(self) -> str:
        return str(self.raw.type.name)

    @property
    def start(self) -> Node:
        return MgpNode(self.raw.from_vertex)

    @property
    def end(self) -> Node:
        return MgpNode(self.raw.to_vertex)

    def set(self, properties: Properties) -> None:
        try:
            super().set(properties)
        except _mgp.LogicErrorError:
            raise EdgePropertiesOffError(
                "facts are edges with properties; restart Memgraph with --storage-properties-on-edges=true"
            ) from None


class MgpGraph:
    """Implements `Graph` for the length of one procedure call."""

    def __init__(self, context: mgp.ProcCtx) -> None:
        self._context = context
        self._graph = context.graph

    @property
    def writable(self) -> bool:
        return bool(self._graph.is_mutable())

    def node(self, node_id: int) -> Node | None:
        try:
            return MgpNode(self._graph.get_vertex_by_id(node_id))
        except IndexError:
            return None

    def nodes(self) -> Iterator[Node]:
        return map(MgpNode, self._graph.vertices)

    def search(self, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        return _NODE_ID_CACHE.search(self, term, catch_up=catch_up)

    def remember(self, *nodes: Node) -> None:
        _NODE_ID_CACHE.remember(self, nodes)

    def create_node(self, labels: Iterable[str], properties: Properties) -> Node:
        node = MgpNode(self._graph.create_vertex())
        for label in labels:
            node.add_label(label)
        node.set(properties)
        return node

    def create_edge(self, start: Node, edge_type: str, end: Node, properties: Properties) -> Edge:
        edge = MgpEdge(self._graph.create_edge(_raw(start), _raw(end), mgp.EdgeType(edge_type)))
        edge.set(properties)
        return edge

    def delete_node(self, node: Node) -> None:
        self._graph.detach_delete_vertex(_raw(node))

    def delete_edge(self, edge: Edge) -> None:
        self._graph.delete_edge(_raw(edge))

    def check_abort(self) -> None:
        self._context.check_must_abort()


def _raw(element: Node | Edge) -> Any:
    """Return the `mgp` object that a node or an edge wraps."""
    assert isinstance(element, MgpElement)
    return element.raw
