"""Finds a user's node and their memory's node from a procedure's `user` argument.

That argument is a user id, a User node, or a `FoundByQuery` with the nodes that the calling query found by index.
"""

from collections.abc import Iterable

from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.schema import HYGM_LABEL, KEY, MEMORY_OF, MEMORY_POINTER, KeyKind, UserNames
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Graph, Node, Term, incoming, targets
from hygm_procedures.store.graph.search_terms import FoundByQuery, search
from hygm_procedures.store.memory import orphans


def is_anonymous(user: object) -> bool:
    """Tell whether a `user` argument names no user."""
    return user is None or (isinstance(user, FoundByQuery) and user.id is None)


def user_id_of(user: object) -> Id:
    """Return the id in a `user` argument, or raise `InvalidArgumentError`."""
    if isinstance(user, FoundByQuery):
        return checked_id(user.id, "user")
    if not isinstance(user, Node):
        return checked_id(user, "user")
    if HYGM_LABEL in user.labels() and user.get("entity_id") is not None:
        raise InvalidArgumentError("the node given as user is an entity; pass a User, or its user_id")
    return checked_id(user.get("user_id"), "the user_id of the node given as user")


class UserLookup:
    """Searches for the nodes of one user.

    Each method searches only when it is called, so a read for a user with no memory costs one search.
    """

    def __init__(self, graph: Graph, prefix: str, user_argument: object) -> None:
        self.names = UserNames(prefix, user_id_of(user_argument))
        self._graph = graph
        self._argument = user_argument
        self._passed_user: Node | None = None
        if isinstance(user_argument, Node):
            if self._is_this_user(user_argument):
                self._passed_user = user_argument
            elif not prefix:
                raise InvalidArgumentError("the node given as user is not a User; pass that node, or its user_id")

    def user_and_memory(self) -> tuple[Node, Node] | None:
        """Return the user's node and their memory's node, if they have both."""
        if self._passed_user:
            memory_node = self._memory_linked_to(self._passed_user)
            return (self._passed_user, memory_node) if memory_node else None
        memory_node = self.memory()
        if memory_node is None:
            return None
        # The pointer is tried first, because the edges of a memory's node grow with the user.
        if owner := self._user_pointing_to(memory_node) or self.owner_of(memory_node):
            return owner, memory_node
        user = self.user()
        if user and orphans.belongs_to(memory_node, user):
            return user, memory_node
        return None

    def user(self) -> Node | None:
        """Return the User node with this id, whether or not it has a memory."""
        if self._passed_user:
            return self._passed_user
        return self._this_user_among(search(self._graph, self._argument, Term("user", self.names.user_id)))

    def memory(self) -> Node | None:
        """Return the memory that is stored under this id, whether or not a user's node is linked to it."""
        # The search learns of every memory when it is written. So a caller who has the User node need not wait for it
        # to catch up with new nodes.
        term = Term("root", self.names.key(KeyKind.MEMORY))
        return next(search(self._graph, self._argument, term, catch_up=self._passed_user is None), None)

    def owner_of(self, memory_node: Node) -> Node | None:
        """Return the User node with this id that a memory's node has an edge to."""
        return self._this_user_among(targets(memory_node, MEMORY_OF))

    def set_aside_memories(self) -> list[Node]:
        """Return the memories of deleted users who had this id before it was used again."""
        term = Term("orphan", self.names.user_id)
        return list(search(self._graph, self._argument, term, catch_up=self._passed_user is None))

    def _user_pointing_to(self, memory_node: Node) -> Node | None:
        users = search(self._graph, self._argument, Term("user", self.names.user_id), catch_up=False)
        return self._this_user_among(user for user in users if user.get(MEMORY_POINTER) == memory_node.id)

    def _memory_linked_to(self, user: Node) -> Node | None:
        """Return the memory that a User node points to, or else the one that has an edge to it."""
        key = self.names.key(KeyKind.MEMORY)
        pointer = user.get(MEMORY_POINTER)
        node = self._graph.node(pointer) if type(pointer) is int else None
        if node is not None and node.get(KEY) == key:
            return node
        # The user is new, their node was overwritten, or a restore has changed the vertex ids.
        return next((edge.start for edge in incoming(user, MEMORY_OF) if edge.start.get(KEY) == key), None)

    def _this_user_among(self, nodes: Iterable[Node]) -> Node | None:
        return next((node for node in nodes if self._is_this_user(node)), None)

    def _is_this_user(self, node: Node) -> bool:
        user_id = node.get("user_id")
        same_id = type(user_id) is type(self.names.user_id) and user_id == self.names.user_id
        return same_id and self.names.label(USER) in node.labels()


def find_user(graph: Graph, prefix: str, user: object) -> tuple[UserNames, Node | None]:
    """Return a user's labels and keys, and their User node. Of several with the id, the memory's owner is returned."""
    lookup = UserLookup(graph, prefix, user)
    if user_and_memory := lookup.user_and_memory():
        return lookup.names, user_and_memory[0]
    return lookup.names, lookup.user()
