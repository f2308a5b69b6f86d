"""A memory whose User node the application has deleted.

It stays until it is erased or repaired. If the id is used again first, the old memory is set aside, so that the new
user neither sees it nor collides with its keys.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from hygm_procedures.core import schema
from hygm_procedures.core.schema import HAS_BUCKET, HOLDS, HYGM_LABEL, KEY, MEMORY_POINTER, ORPHAN_OF, UserNames
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, all_edges, targets, yielding
from hygm_procedures.store.graph.trash import Trash

_LINKS_OF_A_USER = (schema.MEMORY_OF, schema.HAD_SESSION, schema.ADOPTED)


def belongs_to(memory: Node, user: Node) -> bool:
    """Tell whether a User node with the memory's id is its owner, and not a new node that was given the same id."""
    return user.get(MEMORY_POINTER) == memory.id or has_links_to_a_memory(user)


def has_links_to_a_memory(user: Node) -> bool:
    """Tell whether a User node is linked to a memory, a session or a version that is stored under its id."""
    ends = (end for edge in all_edges(user) if edge.type in _LINKS_OF_A_USER for end in (edge.start, edge.end))
    return any(
        end.id != user.id and HYGM_LABEL in end.labels() and end.get("user_id") == user.get("user_id") for end in ends
    )


def set_aside(graph: Graph, names: UserNames, memory: Node) -> None:
    """Take the user id and the keys off all of an ownerless memory's nodes, and hang them on the memory's node."""
    directory = KeyIndex(graph, memory, names.key, {}, partial(find_by_scan, graph, names, memory))
    nodes = {node.id: node for _, node in directory.walk("")}
    held = {node.id: node for edge_type in (HOLDS, HAS_BUCKET) for node in targets(memory, edge_type)}
    for node in yielding(graph, (nodes | held).values()):
        node.set(dict.fromkeys(("user_id", KEY, schema.MESSAGE, schema.SOURCE)))
        if node.id not in held:
            graph.create_edge(memory, HOLDS, node, {})
    for edge in [edge for edge in memory.out_edges() if edge.type == schema.MEMORY_OF]:
        # The application kept this node, but gave it another id or took its label away.
        if edge.end.get(MEMORY_POINTER) == memory.id:
            edge.end.set({MEMORY_POINTER: None})
        graph.delete_edge(edge)
    memory.set({"user_id": None, KEY: None, "entries": None, "children": None, ORPHAN_OF: names.user_id})
    graph.remember(memory)


def erase_set_aside(memory: Node, limit: int, trash: Trash) -> int:
    """Put up to `limit` nodes of a set-aside memory in the trash. Return 0 once that is all, or else the turns left."""
    held = (edge.end for edge in memory.out_edges() if edge.type in (HOLDS, HAS_BUCKET))
    nodes = list(islice(held, limit + 1))
    trash.nodes.update((node.id, node) for node in nodes[:limit])
    if len(nodes) <= limit:
        trash.nodes[memory.id] = memory
        return 0
    turns_left = (memory.get("turns") or 0) - sum(node.get("turn_id") is not None for node in nodes[:limit])
    memory.set({"turns": max(turns_left, 0)})
    return max(turns_left, 1)


def find_by_scan(graph: Graph, names: UserNames, memory: Node) -> Iterator[Node]:
    """Yield the keyed nodes of a memory that has lost both its user's edges and its vertex ids. Nothing else can."""
    yield from targets(memory, HOLDS)
    labels = {names.label(label) for label in schema.PREFIXED}
    for node in yielding(graph, graph.nodes()):
        if repr(node.get("user_id")) == repr(names.user_id) and HYGM_LABEL in node.labels() and labels & node.labels():
            yield node
