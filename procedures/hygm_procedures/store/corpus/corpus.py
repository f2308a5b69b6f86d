"""One corpus's part of the graph, for the length of one call."""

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
from hygm_procedures.corpus.claims import Place
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.ids import bare
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, Term, targets
from hygm_procedures.store.graph.search_terms import FoundByQuery, search


def read_episode(record: Node) -> Episode:
    return Episode.from_text(record.get("stored"))


class Corpus:
    """Its root node holds its directory. Each episode has a record, which `GIVES` the nodes that its files name.

    A corpus that has never been written to has no root, and reads as empty.
    """

    def __init__(self, graph: Graph, prefix: str, given: object) -> None:
        self.graph = graph
        self.prefix = prefix
        node = given if isinstance(given, Node) and prefix + CORPUS in given.labels() else None
        name = node.get("name") if node else given
        if isinstance(given, FoundByQuery):
            name = given.id
        if not isinstance(name, str) or not name or storable(name) != name:
            raise InvalidArgumentError("corpus must be a name that is not empty and holds no NUL")
        self.name = name
        self._key = self._key_of(KeyKind.CORPUS)
        self._root = node or next(search(graph, given, Term("root", self._key)), None)
        check_format(self._root.get("format") if self._root else None, "corpus")

    @property
    def root(self) -> Node:
        assert self._root is not None
        return self._root

    def open_for_writing(self) -> None:
        """Makes every other transaction that writes to this corpus conflict with this one."""
        self._root = self._root or self.graph.create_node((HYGM_LABEL, self.prefix + CORPUS), {"name": self.name})
        self._root.set({KEY: self._key, "format": FORMAT, "revision": (self._root.get("revision") or 0) + 1})
        self.graph.remember(self._root)

    def key(self, place: Place) -> str:
        return self._key_of(KeyKind.LOCAL if place.episode else KeyKind.SHARED, *place)

    def find(self, key: str) -> Node | None:
        return self._directory.get(key) if self._root else None

    def walk(self, *kinds: KeyKind) -> Iterator[Node]:
        for kind in kinds if self._root else ():
            for _, node in self._directory.walk(kind):
                self.graph.check_abort()
                yield node

    def owns(self, node: Node) -> bool:
        return bool(node.get("corpus") == self.name and HYGM_LABEL in node.labels())

    def record(self, episode_id: str) -> Node | None:
        return self.find(self._key_of(KeyKind.RECORD, bare(episode_id)))

    def create_record(self, episode_id: str) -> Node:
        record = self.create(
            ["HygmEpisode"], self._key_of(KeyKind.RECORD, bare(episode_id)), {"rank": bare(episode_id)}
        )
        self.graph.create_edge(self.root, HAS_RECORD, record, {})
        return record

    def create(self, labels: Iterable[str], key: str, properties: Properties) -> Node:
        """A node for a key that `find` has just missed."""
        node = self.graph.create_node((HYGM_LABEL, *labels), {KEY: key, **properties})
        self._directory.add(key, node)
        return node

    def delete(self, node: Node) -> None:
        if self.find(node.get(KEY)):
            self._directory.remove(node.get(KEY))
        self.graph.delete_node(node)

    def _key_of(self, kind: KeyKind, *parts: object) -> str:
        # No user's id is a list, so no key of theirs can be one of these.
        return make_key(kind, self.prefix, [self.name], *parts)

    @cached_property
    def _directory(self) -> KeyIndex:
        return KeyIndex(self.graph, self.root, self._key_of, {}, self._reachable)

    def _reachable(self) -> Iterator[Node]:
        for record in targets(self.root, HAS_RECORD):
            self.graph.check_abort()
            yield record
            yield from targets(record, GIVES)
