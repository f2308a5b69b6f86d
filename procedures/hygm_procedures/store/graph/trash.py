"""What a call has decided to delete."""

from collections.abc import Iterable

from hygm_procedures.store.graph.protocol import Edge, Graph, Node


class Trash:
    """Deleting one edge from Python costs the degree of its ends, and Cypher can delete many for that price.

    So deletions are gathered, and a large job hands them to its query instead of calling `empty`.
    """

    def __init__(self) -> None:
        self.edges: dict[int, Edge] = {}
        self.nodes: dict[int, Node] = {}

    def discard(self, edges: Iterable[Edge]) -> None:
        self.edges.update((edge.id, edge) for edge in edges)

    def kept(self, edges: Iterable[Edge]) -> list[Edge]:
        return [edge for edge in edges if edge.id not in self.edges]

    def empty(self, graph: Graph) -> None:
        for edge in self.edges.values():
            graph.check_abort()
            graph.delete_edge(edge)
        for node in self.nodes.values():
            graph.delete_node(node)
        self.edges.clear()
        self.nodes.clear()
