"""From a procedure's `user` argument to that user's node and their memory's."""

from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.schema import HYGM_LABEL, KEY, MEMORY_OF, MEMORY_POINTER, KeyKind, UserNames
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Graph, Node, Term, incoming, targets
from hygm_procedures.store.graph.search_terms import FoundByQuery, search
from hygm_procedures.store.memory import orphans


def is_anonymous(user: object) -> bool:
    return user is None or (isinstance(user, FoundByQuery) and user.id is None)


def user_id_of(user: object) -> Id:
    if isinstance(user, FoundByQuery):
        return checked_id(user.id, "user")
    if not isinstance(user, Node):
        return checked_id(user, "user")
    if HYGM_LABEL in user.labels() and user.get("entity_id") is not None:
        raise InvalidArgumentError("the node given as user is an entity; pass a User, or its user_id")
    return checked_id(user.get("user_id"), "the user_id of the node given as user")


class UserLookup:
    """Each method searches only when it is called, so a read for a user with no memory costs one search."""

    def __init__(self, graph: Graph, prefix: str, given: object) -> None:
        self.names = UserNames(prefix, user_id_of(given))
        self._graph = graph
        self._given = given
        self._given_node = given if isinstance(given, Node) and self._is_this_user(given) else None
        if isinstance(given, Node) and self._given_node is None and not prefix:
            raise InvalidArgumentError("the node given as user is not a User; pass that node, or its user_id")

    def user_and_memory(self) -> tuple[Node, Node] | None:
        """Return the user's node and their memory's, if they have both."""
        if self._given_node:
            memory = self._memory_linked_to(self._given_node)
            return (self._given_node, memory) if memory else None
        memory = self.memory()
        if memory is None:
            return None
        # The pointer comes first, since the edges of a memory's node grow with the user.
        known = search(self._graph, self._given, Term("user", self.names.user_id), catch_up=False)
        pointing = (user for user in known if user.get(MEMORY_POINTER) == memory.id and self._is_this_user(user))
        if owner := next(pointing, None) or self.owner_of(memory):
            return owner, memory
        user = self.user()
        return (user, memory) if user and orphans.belongs_to(memory, user) else None

    def user(self) -> Node | None:
        if self._given_node:
            return self._given_node
        found = search(self._graph, self._given, Term("user", self.names.user_id))
        return next(filter(self._is_this_user, found), None)

    def memory(self) -> Node | None:
        """Return the memory that is stored under this id, whether or not a user's node is linked to it."""
        # Every memory is noted when it is written, so a caller who has the user's node is spared the catching up.
        term = Term("root", self.names.key(KeyKind.MEMORY))
        return next(search(self._graph, self._given, term, catch_up=self._given_node is None), None)

    def owner_of(self, memory: Node) -> Node | None:
        return next(filter(self._is_this_user, targets(memory, MEMORY_OF)), None)

    def set_aside_memories(self) -> list[Node]:
        """Return the memories of deleted users who had this id before it was used again."""
        term = Term("orphan", self.names.user_id)
        return list(search(self._graph, self._given, term, catch_up=self._given_node is None))

    def _memory_linked_to(self, user: Node) -> Node | None:
        key, pointer = self.names.key(KeyKind.MEMORY), user.get(MEMORY_POINTER)
        if type(pointer) is int and (node := self._graph.node(pointer)) and node.get(KEY) == key:
            return node
        # The user is new, their node was overwritten, or a restore has changed the vertex ids.
        return next((edge.start for edge in incoming(user, MEMORY_OF) if edge.start.get(KEY) == key), None)

    def _is_this_user(self, node: Node) -> bool:
        user_id = node.get("user_id")
        same_id = type(user_id) is type(self.names.user_id) and user_id == self.names.user_id
        return same_id and self.names.label(USER) in node.labels()


def find_user(graph: Graph, prefix: str, user: object) -> tuple[UserNames, Node | None]:
    lookup = UserLookup(graph, prefix, user)
    both = lookup.user_and_memory()
    return lookup.names, both[0] if both else lookup.user()
