"""Copies one user's nodes and edges out of Memgraph, a batch at a time, for a check."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from neo4j import Transaction

from hygm_client.lookups import quoted
from hygm_procedures.core.schema import HYGM_LABEL, KEY, MEMORY, MEMORY_POINTER, ORPHAN_OF, UserNames
from hygm_procedures.core.times import native
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.check.ownership import JOINING_TYPES, labels_by_kind
from hygm_procedures.store.check.sqlite_graph import SqliteGraph
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.protocol import Node

BATCH_NODES = 200
"""Each of Memgraph's threads keeps the memory of the largest batch that it has served."""

# With `n:Hygm` here, Memgraph could start from an index of that label, which has every user's nodes.
_MAY_BE_OURS = f"('{HYGM_LABEL}' IN labels(n) OR n.{KEY} IS NOT NULL)"
_RETURN_NODE = "RETURN id(n), labels(n), properties(n)"
_MATCH_COPIED = "UNWIND $ids AS copied_id MATCH (copied) WHERE id(copied) = copied_id"
_NEIGHBOURS_IN_NO_INDEX = f"""
{_MATCH_COPIED} MATCH (copied)-[:{"|".join(sorted(JOINING_TYPES))}]-(n)
WHERE (n.user_id IS NULL OR (n.user_id = $user AND none(label IN labels(n) WHERE label IN $labels))) AND {_MAY_BE_OURS}
{_RETURN_NODE}
"""
# Memgraph holds a node's edges at once, and users and sessions have far more going out than coming in.
_INCOMING_EDGES = f"""
{_MATCH_COPIED} MATCH (copied)<-[edge]-(n) WHERE {_MAY_BE_OURS} OR n.user_id = $user
RETURN id(edge), id(n), type(edge), copied_id, properties(edge)
"""


class UserCopy:
    """A copy of one user's graph, in a workspace. Creating it does the copying.

    Everything is read in one transaction, so the copy is consistent even while others write.
    `roots` has the User nodes with this id, and the memory's node.
    """

    def __init__(self, transaction: Transaction, names: UserNames, workspace: Workspace) -> None:
        self.graph = SqliteGraph(workspace)
        self.roots: list[Node] = []
        self._transaction = transaction
        self._names = names
        self._labels = list(labels_by_kind(names).values())
        self._unexplored_ids: Table[int, None] = Table(workspace)
        self._copy_indexed_nodes()
        self._copy_damaged_nodes()
        self._copy_edges()
        self._copy_set_aside_memories()

    def _copy_indexed_nodes(self) -> None:
        """Copy the nodes that have one of our labels and this `user_id`. Of a User node, copy only what we use."""
        user_label = quoted(self._names.label(USER))
        our_properties = f"{{user_id: n.user_id, {KEY}: n.{KEY}, {MEMORY_POINTER}: n.{MEMORY_POINTER}}}"
        self._copy_nodes(f"MATCH (n:{user_label} {{user_id: $user}}) RETURN id(n), labels(n), {our_properties}")
        self._copy_nodes(f"MATCH (n:{MEMORY} {{user_id: $user}}) WHERE {_MAY_BE_OURS} {_RETURN_NODE}")
        self.roots = list(self.graph.nodes())
        for label in self._labels:
            if label != MEMORY:
                self._copy_nodes(f"MATCH (n:{quoted(label)} {{user_id: $user}}) WHERE {_MAY_BE_OURS} {_RETURN_NODE}")

    def _copy_damaged_nodes(self) -> None:
        """Follow edges to the nodes that have lost their label or their `user_id`, and copy them."""
        labels = [self._names.label(USER), *self._labels]
        while ids := list(islice(self._unexplored_ids, BATCH_NODES)):
            for node_id in ids:
                del self._unexplored_ids[node_id]
            self._copy_nodes(_NEIGHBOURS_IN_NO_INDEX, ids=ids, labels=labels)

    def _copy_edges(self) -> None:
        """Copy the edges whose two ends have both been copied."""
        node_ids = (node.id for node in self.graph.nodes())
        while ids := list(islice(node_ids, BATCH_NODES)):
            for edge_id, start_id, edge_type, end_id, properties in self._rows(_INCOMING_EDGES, ids=ids):
                if self.graph.node(start_id):
                    self.graph.copy_edge(edge_id, start_id, edge_type, end_id, _to_procedure_types(properties))

    def _copy_set_aside_memories(self) -> None:
        """Copy the memory node of each deleted user who had this id, without the nodes that it leads to."""
        self._copy_nodes(f"MATCH (n:{MEMORY} {{{ORPHAN_OF}: $user}}) {_RETURN_NODE}")

    def _copy_nodes(self, query: str, **parameters: object) -> None:
        """Copy the nodes that a query returns, unless they have been copied already."""
        for node_id, labels, properties in self._rows(query, **parameters):
            if self.graph.node(node_id) is None:
                self.graph.copy_node(node_id, labels, _to_procedure_types(properties))
                self._unexplored_ids[node_id] = None

    def _rows(self, query: str, **parameters: object) -> Iterable[Any]:
        """Run a query in which `$user` is the user's id. The driver fetches its rows a thousand at a time."""
        return self._transaction.run(query, {"user": self._names.user_id, **parameters})


def _to_procedure_types(value: Any) -> Any:
    """Convert a value from the driver to the types that a procedure would read.

    A point or a duration, which only an application stores, becomes a tuple of its numbers.
    """
    if isinstance(value, dict):
        return {name: _to_procedure_types(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_to_procedure_types, value))
    return native(value)
