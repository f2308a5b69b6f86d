"""Searches for the few kinds of node that a call must find without another node to start from."""

from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.core.schema import JOB, KEY, MEMORY, ORPHAN_OF, KeyKind
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Graph, Node, Term


class FoundByQuery(NamedTuple):
    """A user id or a corpus's name, with every node that the calling query found for it by index.

    A search then looks only among these nodes.
    """

    id: object
    nodes: tuple[Node, ...]

    def still_in(self, graph: Graph) -> list[Node]:
        """Return the nodes that this call has not deleted since. Rebuilding a key index deletes buckets, for one."""
        return [node for node in self.nodes if graph.node(node.id)]


def terms_of(node: Node) -> list[Term]:
    """Return the terms that find this node. Most nodes have none."""
    labels = node.labels()
    if JOB in labels:
        user_id = node.get("user_id")
        if _is_id(user_id):
            return [Term("job", None), Term("job", user_id)]
        return [Term("job", None)]

    # The label may have any prefix.
    if any(label.endswith(USER) for label in labels):
        user_id = node.get("user_id")
        if _is_id(user_id):
            return [Term("user", user_id)]

    key = node.get(KEY)
    if isinstance(key, str) and key.startswith((KeyKind.MEMORY, KeyKind.CORPUS)):
        return [Term("root", key)]

    if MEMORY in labels:
        deleted_user_id = node.get(ORPHAN_OF)
        if _is_id(deleted_user_id):
            return [Term("orphan", deleted_user_id)]
    return []


def search(graph: Graph, user_or_corpus: object, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
    """Yield the nodes that have this term. `user_or_corpus` is the procedure's argument, as it was passed."""
    if isinstance(user_or_corpus, FoundByQuery):
        return (node for node in user_or_corpus.still_in(graph) if term in terms_of(node))
    return graph.search(term, catch_up=catch_up)


def _is_id(value: object) -> bool:
    return type(value) in (str, int)
