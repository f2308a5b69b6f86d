"""Finds, creates and deletes the nodes of one corpus."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.schema import (
    CORPUS,
    FORMAT,
    GIVES,
    HAS_RECORD,
    HYGM_LABEL,
    KEY,
    KeyKind,
    check_format,
    make_key,
)
from hygm_procedures.core.text import storable
from hygm_procedures.corpus.claims import NodeRef
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.ids import bare
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, Term, targets
from hygm_procedures.store.graph.search_terms import FoundByQuery, search


def read_episode(record: Node) -> Episode:
    """Return the episode that a record node stores."""
    return Episode.from_text(record.get("stored"))


class Corpus:
    """One corpus's part of the graph, for the length of one call.

    Its root node holds the index from keys to nodes. Each episode has a record node, which stores the episode's files
    and has a `GIVES` edge to every node that they name. A corpus that has never been written to has no root, and
    reads as empty.
    """

    def __init__(self, graph: Graph, prefix: str, argument: object) -> None:
        """Open the corpus that a procedure's argument names: by its name, its root node, or a client's lookup."""
        self.graph = graph
        self.prefix = prefix
        root = None
        name = argument
        if isinstance(argument, FoundByQuery):
            name = argument.id
        elif isinstance(argument, Node) and prefix + CORPUS in argument.labels():
            root = argument
            name = root.get("name")
        if not isinstance(name, str) or not name or storable(name) != name:
            raise InvalidArgumentError("corpus must be a name that is not empty and has no NUL character")
        self.name = name
        self._root_key = self._make_key(KeyKind.CORPUS)
        self._root = root or next(search(graph, argument, Term("root", self._root_key)), None)
        check_format(self._root.get("format") if self._root else None, "corpus")

    @property
    def root(self) -> Node:
        """The root node, which exists once the corpus has been opened for writing."""
        assert self._root is not None
        return self._root

    def open_for_writing(self) -> None:
        """Create the root if needed, and write to it, so that any other writer of this corpus conflicts with us."""
        if self._root is None:
            self._root = self.graph.create_node((HYGM_LABEL, self.prefix + CORPUS), {"name": self.name})
        revision = self._root.get("revision") or 0
        self._root.set({KEY: self._root_key, "format": FORMAT, "revision": revision + 1})
        self.graph.remember(self._root)

    def key(self, ref: NodeRef) -> str:
        """Return the key that the node has, or would have."""
        kind = KeyKind.LOCAL if ref.episode else KeyKind.SHARED
        return self._make_key(kind, ref.id, ref.episode)

    def find(self, key: str) -> Node | None:
        """Return the node with this key, if there is one."""
        return self._key_index.get(key) if self._root else None

    def walk(self, *kinds: KeyKind) -> Iterator[Node]:
        """Yield every node whose key is of one of these kinds."""
        if self._root is None:
            return
        for kind in kinds:
            for _, node in self._key_index.walk(kind):
                self.graph.check_abort()
                yield node

    def owns(self, node: Node) -> bool:
        """Return whether this corpus's files made the node, and not an application or another corpus."""
        return bool(node.get("corpus") == self.name and HYGM_LABEL in node.labels())

    def record(self, episode_id: str) -> Node | None:
        """Return the episode's record node, if the episode is loaded."""
        return self.find(self._record_key(episode_id))

    def create_record(self, episode_id: str) -> Node:
        """Create an empty record node. Its `rank` decides between episodes that disagree: the lowest wins."""
        record = self.create(["HygmEpisode"], self._record_key(episode_id), {"rank": bare(episode_id)})
        self.graph.create_edge(self.root, HAS_RECORD, record, {})
        return record

    def create(self, labels: Iterable[str], key: str, properties: Properties) -> Node:
        """Create a node and index it. The caller must just have seen `find` return None for the key."""
        node = self.graph.create_node((HYGM_LABEL, *labels), {KEY: key, **properties})
        self._key_index.add(key, node)
        return node

    def delete(self, node: Node) -> None:
        """Delete a node, and remove it from the index."""
        if self.find(node.get(KEY)):
            self._key_index.remove(node.get(KEY))
        self.graph.delete_node(node)

    def _record_key(self, episode_id: str) -> str:
        return self._make_key(KeyKind.RECORD, bare(episode_id))

    def _make_key(self, kind: KeyKind, *parts: object) -> str:
        # The name goes in a list. No user's id is a list, so no user's key can be the same as a corpus's.
        return make_key(kind, self.prefix, [self.name], *parts)

    @cached_property
    def _key_index(self) -> KeyIndex:
        return KeyIndex(self.graph, self.root, self._make_key, {}, self._reachable_nodes)

    def _reachable_nodes(self) -> Iterator[Node]:
        """Yield the corpus's nodes by following edges from the root, so that the index can be rebuilt."""
        for record in targets(self.root, HAS_RECORD):
            self.graph.check_abort()
            yield record
            yield from targets(record, GIVES)
