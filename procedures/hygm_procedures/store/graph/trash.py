"""The nodes and edges that a call has decided to delete."""

from collections.abc import Iterable

from hygm_procedures.store.graph.protocol import Edge, Graph, Node


class Trash:
    """Collects nodes and edges, by id, to delete them together at the end of a call.

    Deleting one edge from Python takes time in proportion to the degree of its ends, and Cypher can delete many in
    that time. So a large job hands the trash to its query instead of calling `empty`.
    """

    def __init__(self) -> None:
        self.edges: dict[int, Edge] = {}
        self.nodes: dict[int, Node] = {}

    def discard(self, edges: Iterable[Edge]) -> None:
        """Put these edges in the trash."""
        self.edges.update((edge.id, edge) for edge in edges)

    def kept(self, edges: Iterable[Edge]) -> list[Edge]:
        """Return those of the edges that are not in the trash."""
        return [edge for edge in edges if edge.id not in self.edges]

    def empty(self, graph: Graph) -> None:
        """Delete everything in the trash from the graph."""
        for edge in self.edges.values():
            graph.check_abort()
            graph.delete_edge(edge)
        for node in self.nodes.values():
            graph.delete_node(node)
        self.edges.clear()
        self.nodes.clear()
