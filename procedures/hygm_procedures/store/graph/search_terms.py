"""The few kinds of node that a call must find without another node to start from."""

from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.core.schema import JOB, KEY, MEMORY, ORPHAN_OF, KeyKind
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Graph, Node, Term


class FoundByQuery(NamedTuple):
    """A user id or a corpus's name, with all that its query found for it by index. So nothing is searched for."""

    id: object
    nodes: tuple[Node, ...]

    def still_in(self, graph: Graph) -> list[Node]:
        """Leave out those that this call has deleted since, as it does with buckets when it rebuilds a directory."""
        return [node for node in self.nodes if graph.node(node.id)]


def terms_of(node: Node) -> list[Term]:
    """Return the terms that find this node. Most nodes have none."""
    labels = node.labels()
    if JOB in labels:
        user_id = node.get("user_id")
        return [Term("job", None), Term("job", user_id)] if _is_id(user_id) else [Term("job", None)]
    if any(label.endswith(USER) for label in labels) and _is_id(user_id := node.get("user_id")):
        return [Term("user", user_id)]
    key = node.get(KEY)
    if isinstance(key, str) and key.startswith((KeyKind.MEMORY, KeyKind.CORPUS)):
        return [Term("root", key)]
    if MEMORY in labels and _is_id(user_id := node.get(ORPHAN_OF)):
        return [Term("orphan", user_id)]
    return []


def search(graph: Graph, given: object, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
    """Yield the nodes that have this term. `given` is the procedure's `user` or `corpus` argument."""
    if isinstance(given, FoundByQuery):
        return (node for node in given.still_in(graph) if term in terms_of(node))
    return graph.search(term, catch_up=catch_up)


def _is_id(value: object) -> bool:
    return type(value) in (str, int)
