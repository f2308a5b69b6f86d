"""Handles an orphan, which is a memory whose User node the application has deleted.

An orphan stays until it is erased or repaired. If its user id is used again first, the orphan is set aside, so that the
new user neither sees it nor collides with its keys.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from hygm_procedures.core import schema
from hygm_procedures.core.schema import HAS_BUCKET, HOLDS, HYGM_LABEL, KEY, MEMORY_POINTER, ORPHAN_OF, UserNames
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, all_edges, targets, yielding
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.stored_nodes import StoredMemory, StoredTurn

_USER_EDGE_TYPES = (schema.MEMORY_OF, schema.HAD_SESSION, schema.ADOPTED)


def belongs_to(memory_node: Node, user: Node) -> bool:
    """Tell whether a User node with the memory's id is its owner, and not a new node that was given the same id."""
    return user.get(MEMORY_POINTER) == memory_node.id or has_links_to_a_memory(user)


def has_links_to_a_memory(user: Node) -> bool:
    """Tell whether a User node is linked to a memory, a session or a version that is stored under its id."""
    for edge in all_edges(user):
        if edge.type not in _USER_EDGE_TYPES:
            continue
        for node in (edge.start, edge.end):
            if node.id != user.id and HYGM_LABEL in node.labels() and node.get("user_id") == user.get("user_id"):
                return True
    return False


def set_aside(graph: Graph, names: UserNames, memory_node: Node) -> None:
    """Take the user id and the keys off all of an orphan's nodes, and link each of them to the memory's node.

    Afterwards they can be found only from that node, which has the user id as `hygm_orphan_of`.
    """
    index = KeyIndex(graph, memory_node, names.key, {}, partial(find_by_scan, graph, names, memory_node))
    keyed_nodes = {node.id: node for _, node in index.walk("")}
    linked_nodes = {node.id: node for node in (*targets(memory_node, HOLDS), *targets(memory_node, HAS_BUCKET))}
    for node in yielding(graph, (keyed_nodes | linked_nodes).values()):
        node.set({"user_id": None, KEY: None, schema.MESSAGE: None, schema.SOURCE: None})
        if node.id not in linked_nodes:
            graph.create_edge(memory_node, HOLDS, node, {})
    _unlink_former_user(graph, memory_node)
    memory_node.set({"user_id": None, KEY: None, "entries": None, "children": None, ORPHAN_OF: names.user_id})
    graph.remember(memory_node)


def _unlink_former_user(graph: Graph, memory_node: Node) -> None:
    """Unlink a User node that the application kept, but gave another id or took the label from."""
    edges = [edge for edge in memory_node.out_edges() if edge.type == schema.MEMORY_OF]
    for edge in edges:
        if edge.end.get(MEMORY_POINTER) == memory_node.id:
            edge.end.set({MEMORY_POINTER: None})
        graph.delete_edge(edge)


def erase_set_aside(memory_node: Node, limit: int, trash: Trash) -> int:
    """Put up to `limit` nodes of a set-aside memory in the trash.

    Return 0 if that was all of it. Otherwise return the number of turns that are left, but at least 1.
    """
    linked_nodes = (edge.end for edge in memory_node.out_edges() if edge.type in (HOLDS, HAS_BUCKET))
    batch = list(islice(linked_nodes, limit))
    trash.nodes.update((node.id, node) for node in batch)
    if next(linked_nodes, None) is None:
        trash.nodes[memory_node.id] = memory_node
        return 0
    stored = StoredMemory(memory_node)
    erased_turns = sum(node.get(StoredTurn.turn_id.name) is not None for node in batch)
    stored.turn_count = max(stored.turn_count - erased_turns, 0)
    return max(stored.turn_count, 1)


def find_by_scan(graph: Graph, names: UserNames, memory_node: Node) -> Iterator[Node]:
    """Yield an orphan's keyed nodes by scanning the database.

    This is the only way to find them once a restore has also changed the vertex ids in the key index.
    """
    yield from targets(memory_node, HOLDS)
    data_labels = {names.label(label) for label in schema.PREFIXED}
    for node in yielding(graph, graph.nodes()):
        # Comparing the reprs tells the id 1 from 1.0 and True.
        if repr(node.get("user_id")) != repr(names.user_id):
            continue
        labels = node.labels()
        if HYGM_LABEL in labels and labels & data_labels:
            yield node
