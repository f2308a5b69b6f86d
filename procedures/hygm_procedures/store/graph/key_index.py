"""A user's or a corpus's index from key to node, in the graph because procedures cannot use Memgraph's.

It is a trie on the keys' hex digits. A lookup reads a few small nodes however much there is, a
write rolls back with its transaction, and keys come out in order, so a long walk can be resumed.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from hygm_procedures.core.schema import BUCKET, HAS_BUCKET, HYGM_LABEL, KEY, REQUEST, KeyKind
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, targets

CAPACITY = 128
_BUCKETS_KEPT = 32
_DIGITS = "0123456789abcdef"


class _StaleError(Exception):
    """A stored vertex id leads to the wrong node, or to none."""


def _parse(entries: str | None) -> dict[str, int]:
    parts = (entries or "").split()
    return dict(zip(parts[::2], map(int, parts[1::2]), strict=True))


def _has_key(node: Node, key: str) -> bool:
    return bool(node.get(REQUEST if key.startswith(KeyKind.REQUEST) else KEY) == key)


def _entry(key: str, node_id: int) -> str:
    return f"{key} {node_id} "


class _Bucket:
    """A branch has 16 `children`, as vertex ids. A leaf has its `entries` in one string."""

    def __init__(self, node: Node, path: str) -> None:
        self.node = node
        self.path = path
        self.children: tuple[int | None, ...] | None = node.get("children")
        self.entries: str = node.get("entries") or ""

    def find(self, key: str) -> int | None:
        _, found, rest = self.entries.partition(key)
        return int(rest.split(maxsplit=1)[0]) if found else None

    def store(self, entries: str, children: tuple[int | None, ...] | None = None) -> None:
        self.entries, self.children = entries, children
        self.node.set({"entries": entries or None, "children": children})


class KeyIndex:
    """`owner` has the properties for its own nodes.

    `reachable` gives the keyed nodes by their edges, for when vertex ids have changed.
    """

    def __init__(
        self,
        graph: Graph,
        root: Node,
        key_of: Callable[[KeyKind, str], str],
        owner: Properties,
        reachable: Callable[[], Iterable[Node]],
    ) -> None:
        self._graph = graph
        self._root = root
        self._key_of = key_of
        self._owner = owner
        self._reachable = reachable
        self._buckets = {"": _Bucket(root, "")}
        self._loaded: deque[str] = deque()
        self._unsaved: dict[str, int] | None = None

    def get(self, key: str) -> Node | None:
        try:
            return self._get(key)
        except _StaleError:
            self._rebuild()
            return self._get(key)

    def add(self, key: str, node: Node) -> None:
        """The key must have been looked up, and found absent."""
        self._insert(self._descend(key), key, node.id)

    def remove(self, key: str) -> None:
        """The key must have been looked up."""
        bucket = self._descend(key)
        if (node_id := bucket.find(key)) is not None:
            bucket.store(bucket.entries.replace(_entry(key, node_id), ""))

    def walk(self, prefix: str, after: str = "") -> Iterator[tuple[str, Node]]:
        """The nodes whose keys start with a kind, or with more, in key order and starting past a key."""
        while True:
            try:
                for key in self._keys(prefix, after):
                    if node := self._get(key):
                        yield key, node
                    after = key
                return
            except _StaleError:
                self._rebuild()

    def _keys(self, prefix: str, after: str) -> Iterator[str]:
        keys = self._keys_under(self._buckets[""], prefix, after) if self._unsaved is None else sorted(self._unsaved)
        return (key for key in keys if key.startswith(prefix) and key > after)

    def _keys_under(self, bucket: _Bucket, prefix: str, after: str) -> Iterator[str]:
        if bucket.children is None:
            yield from sorted(_parse(bucket.entries)) if prefix in bucket.entries else ()
            return
        for digit in prefix[len(bucket.path) :][:1] or _DIGITS:
            if bucket.path + digit >= after[: len(bucket.path) + 1] and (child := self._child(bucket, digit)):
                yield from self._keys_under(child, prefix, after)

    def _get(self, key: str) -> Node | None:
        node_id = self._descend(key).find(key) if self._unsaved is None else self._unsaved.get(key)
        return None if node_id is None else self._checked(node_id, key)

    def _checked(self, node_id: int, key: str) -> Node:
        node = self._graph.node(node_id)
        if node is None or not _has_key(node, key):
            raise _StaleError
        return node

    def _descend(self, key: str) -> _Bucket:
        """The leaf that holds a key, or the branch that lacks the child for it."""
        bucket = self._buckets[""]
        while bucket.children and (child := self._child(bucket, key[len(bucket.path)])):
            bucket = child
        return bucket

    def _child(self, bucket: _Bucket, digit: str) -> _Bucket | None:
        path = bucket.path + digit
        if path not in self._buckets:
            node_id = bucket.children and bucket.children[int(digit, 16)]
            if not isinstance(node_id, int):
                return None
            self._make_room()
            self._buckets[path] = _Bucket(self._checked(node_id, self._key_of(KeyKind.BUCKET, path)), path)
            self._loaded.append(path)
        return self._buckets[path]

    def _make_room(self) -> None:
        """Drop the leaf that was read longest ago, so that a long walk does not hold the whole trie.

        Branches stay, because a walk that is under way must see the children that they gain.
        """
        if len(self._loaded) >= _BUCKETS_KEPT:
            oldest = self._buckets.get(self._loaded.popleft())
            if oldest and oldest.children is None:
                del self._buckets[oldest.path]

    def _insert(self, bucket: _Bucket, key: str, node_id: int) -> None:
        if bucket.children is None:
            entries = bucket.entries + _entry(key, node_id)
            if entries.count(" ") <= 2 * CAPACITY:
                bucket.store(entries)
            else:
                self._fill(bucket, _parse(entries))
        else:
            self._branch(bucket, {key: node_id})

    def _fill(self, bucket: _Bucket, entries: dict[str, int]) -> None:
        if len(entries) <= CAPACITY:
            bucket.store("".join(_entry(*each) for each in entries.items()))
        else:
            self._branch(bucket, entries)

    def _branch(self, bucket: _Bucket, entries: dict[str, int]) -> None:
        """Gives a bucket new children, for keys that none of its children covers."""
        groups: dict[str, dict[str, int]] = {}
        for key, node_id in entries.items():
            groups.setdefault(key[: len(bucket.path) + 1], {})[key] = node_id
        children = list(bucket.children or [None] * len(_DIGITS))
        for path, group in groups.items():
            properties = {**self._owner, KEY: self._key_of(KeyKind.BUCKET, path)}
            node = self._graph.create_node((HYGM_LABEL, BUCKET), properties)
            self._graph.create_edge(self._root, HAS_BUCKET, node, {})
            self._buckets[path] = _Bucket(node, path)
            self._fill(self._buckets[path], group)
            children[int(path[-1], 16)] = node.id
        bucket.store("", tuple(children))

    def reset(self, entries: dict[str, int], buckets: Iterable[Node]) -> None:
        """Starts over with these keys, in place of those buckets."""
        for bucket in buckets:
            self._graph.delete_node(bucket)
        self._buckets = {"": self._buckets[""]}
        self._buckets[""].store("")
        self._fill(self._buckets[""], entries)

    def _rebuild(self) -> None:
        """A read-only call, as on a replica, keeps the result for itself."""
        buckets = list(targets(self._root, HAS_BUCKET))
        entries = {
            key: node_id
            for bucket in (self._root, *buckets)
            for key, node_id in _parse(bucket.get("entries")).items()
            if (node := self._graph.node(node_id)) and _has_key(node, key)
        }
        entries |= {key: node.id for node in self._reachable() for key in (node.get(KEY), node.get(REQUEST)) if key}
        if self._graph.writable:
            self.reset(entries, buckets)
        else:
            self._unsaved = entries
