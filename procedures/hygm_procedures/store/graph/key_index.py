"""The index from key to node that each user and each corpus has.

It is stored in the graph, because procedures cannot use Memgraph's indexes. It is a trie on the keys' hex digits, and
its nodes are called buckets. A lookup reads a few small buckets however many keys there are, a write rolls back with
its transaction, and keys come out in order, so a long walk can be resumed.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from hygm_procedures.core.schema import BUCKET, HAS_BUCKET, HYGM_LABEL, KEY, REQUEST, KeyKind
from hygm_procedures.store.graph.protocol import Graph, Node, Properties, targets

LEAF_CAPACITY = 128
"""A leaf that gets more keys than this becomes a branch."""

ENTRIES = "entries"
"""On a leaf: its keys and their vertex ids, as one string in which a space follows each key and each id."""
CHILDREN = "children"
"""On a branch: for each hex digit, the vertex id of a child or None."""
BUCKET_PROPERTIES = (ENTRIES, CHILDREN)
"""The properties of the index. The root has them too, because it is the first bucket."""

_CACHED_BUCKETS = 32
_HEX_DIGITS = "0123456789abcdef"
_ROOT_PATH = ""


class StaleIdError(Exception):
    """A stored vertex id leads to the wrong node or to none, as happens after a restore."""


def entries_for(nodes: Iterable[Node]) -> Iterator[tuple[str, int]]:
    """Yield each key that these nodes have, with its node's vertex id. A turn's request is a second key."""
    for node in nodes:
        for key in (node.get(KEY), node.get(REQUEST)):
            if key:
                yield str(key), node.id


class _Bucket:
    """One node of the trie. `path` is the digits that all of its keys start with.

    It is either a branch, which has `children`, or a leaf, which has `entries`.
    """

    def __init__(self, node: Node, path: str) -> None:
        self.node = node
        self.path = path
        self.children: tuple[int | None, ...] | None = node.get(CHILDREN)
        self.entries: str = node.get(ENTRIES) or ""

    def find(self, key: str) -> int | None:
        """Return the vertex id that this bucket has for a key, without parsing its other entries."""
        _, match, text_after_key = self.entries.partition(key)
        if not match:
            return None
        return int(text_after_key.split(maxsplit=1)[0])

    def store(self, entries: str, children: tuple[int | None, ...] | None = None) -> None:
        """Replace the bucket's content, here and on its node."""
        self.entries = entries
        self.children = children
        self.node.set({ENTRIES: entries or None, CHILDREN: children})


class KeyIndex:
    """Finds one user's or one corpus's nodes by key. It rebuilds itself when it meets a stale vertex id.

    `root` is the memory's or the corpus's node, and `make_key` makes the keys of new buckets, which also get
    `bucket_properties`. `reachable` finds the keyed nodes by following edges, for when vertex ids have changed.
    """

    def __init__(
        self,
        graph: Graph,
        root: Node,
        make_key: Callable[[KeyKind, str], str],
        bucket_properties: Properties,
        reachable: Callable[[], Iterable[Node]],
    ) -> None:
        self._graph = graph
        self._root = root
        self._make_key = make_key
        self._bucket_properties = bucket_properties
        self._reachable = reachable
        self._buckets_by_path = {_ROOT_PATH: _Bucket(root, _ROOT_PATH)}
        self._paths_in_load_order: deque[str] = deque()
        # A read-only call cannot store a rebuilt index, so it uses this instead of the trie.
        self._unsaved_entries: dict[str, int] | None = None

    def get(self, key: str) -> Node | None:
        """Return the node that has this key, or None."""
        try:
            return self._get(key)
        except StaleIdError:
            self._rebuild()
            return self._get(key)

    def add(self, key: str, node: Node) -> None:
        """Add a key. Call `get` first, which shows that the key is absent and replaces any stale ids on its path."""
        bucket = self._bucket_for(key)
        if bucket.children is not None:
            self._add_children(bucket, {key: node.id})
            return
        entries = bucket.entries + _format_entry(key, node.id)
        entry_count = entries.count(" ") / 2
        if entry_count <= LEAF_CAPACITY:
            bucket.store(entries)
        else:
            self._fill(bucket, _parse_entries(entries))

    def remove(self, key: str) -> None:
        """Remove a key, if it is there. Call `get` first, which replaces any stale ids on its path."""
        bucket = self._bucket_for(key)
        node_id = bucket.find(key)
        if node_id is not None:
            bucket.store(bucket.entries.replace(_format_entry(key, node_id), ""))

    def walk(self, prefix: str, after: str = "") -> Iterator[tuple[str, Node]]:
        """Yield each key that starts with `prefix` and sorts after `after`, with its node, in order of key."""
        while True:
            try:
                for key, node in self.walk_without_rebuilding(prefix, after):
                    yield key, node
                    after = key
                return
            except StaleIdError:
                self._rebuild()

    def walk_without_rebuilding(self, prefix: str = "", after: str = "") -> Iterator[tuple[str, Node]]:
        """Walk as `walk` does, but raise `StaleIdError` instead of rebuilding, which holds every key in memory."""
        for key, _ in self._entries(prefix, after):
            node = self._get(key)
            if node is not None:
                yield key, node

    def unchecked_ids(self, prefix: str) -> dict[str, int]:
        """Return the vertex id that is listed for each key with this prefix. A stale one leads to any node, or none."""
        try:
            return dict(self._entries(prefix, after=""))
        except StaleIdError:
            self._rebuild()
            return dict(self._entries(prefix, after=""))

    def reset(self, entries: dict[str, int], old_buckets: Iterable[Node]) -> None:
        """Delete the old buckets, and build the index again from these keys and vertex ids."""
        for bucket in old_buckets:
            self._graph.delete_node(bucket)
        root_bucket = self._buckets_by_path[_ROOT_PATH]
        self._buckets_by_path = {_ROOT_PATH: root_bucket}
        root_bucket.store("")
        self._fill(root_bucket, entries)

    def _entries(self, prefix: str, after: str) -> Iterator[tuple[str, int]]:
        """Yield each key that starts with `prefix` and sorts after `after`, with its listed id, in order of key."""
        entries: Iterable[tuple[str, int]]
        if self._unsaved_entries is None:
            entries = self._entries_under(self._buckets_by_path[_ROOT_PATH], prefix, after)
        else:
            entries = sorted(self._unsaved_entries.items())
        return ((key, node_id) for key, node_id in entries if key.startswith(prefix) and key > after)

    def _entries_under(self, bucket: _Bucket, prefix: str, after: str) -> Iterator[tuple[str, int]]:
        """Yield the entries under a bucket in order, skipping buckets that `prefix` or `after` rules out as a whole."""
        if bucket.children is None:
            if prefix in bucket.entries:
                yield from sorted(_parse_entries(bucket.entries).items())
            return
        depth = len(bucket.path)
        digits = prefix[depth] if depth < len(prefix) else _HEX_DIGITS
        for digit in digits:
            if bucket.path + digit < after[: depth + 1]:
                continue
            child = self._child(bucket, digit)
            if child is not None:
                yield from self._entries_under(child, prefix, after)

    def _get(self, key: str) -> Node | None:
        """Look a key up as `get` does, but raise `StaleIdError` instead of rebuilding."""
        unsaved = self._unsaved_entries
        node_id = self._bucket_for(key).find(key) if unsaved is None else unsaved.get(key)
        if node_id is None:
            return None
        return self._node_with_key(node_id, key)

    def _node_with_key(self, node_id: int, key: str) -> Node:
        """Return the node with this vertex id, and raise `StaleIdError` unless it has this key."""
        node = self._graph.node(node_id)
        if node is None or not _has_key(node, key):
            raise StaleIdError
        return node

    def _bucket_for(self, key: str) -> _Bucket:
        """Return the leaf where a key belongs, or the branch that has no child for it yet."""
        bucket = self._buckets_by_path[_ROOT_PATH]
        while bucket.children:
            child = self._child(bucket, key[len(bucket.path)])
            if child is None:
                break
            bucket = child
        return bucket

    def _child(self, branch: _Bucket, digit: str) -> _Bucket | None:
        """Return a branch's child for a hex digit, reading it from the graph unless it is cached."""
        path = branch.path + digit
        if path in self._buckets_by_path:
            return self._buckets_by_path[path]
        node_id = branch.children[int(digit, 16)] if branch.children else None
        if not isinstance(node_id, int):
            return None
        self._evict_oldest_leaf()
        node = self._node_with_key(node_id, self._make_key(KeyKind.BUCKET, path))
        child = _Bucket(node, path)
        self._buckets_by_path[path] = child
        self._paths_in_load_order.append(path)
        return child

    def _evict_oldest_leaf(self) -> None:
        """Drop the leaf that was read longest ago if the cache is full, so that a long walk does not hold the trie.

        Branches stay, because a walk that is under way must see the children that they gain.
        """
        if len(self._paths_in_load_order) < _CACHED_BUCKETS:
            return
        oldest = self._buckets_by_path.get(self._paths_in_load_order.popleft())
        if oldest is not None and oldest.children is None:
            del self._buckets_by_path[oldest.path]

    def _fill(self, leaf: _Bucket, entries: dict[str, int]) -> None:
        """Make these a leaf's entries. If they are too many, it becomes a branch and they go to its children."""
        if len(entries) <= LEAF_CAPACITY:
            leaf.store("".join(_format_entry(key, node_id) for key, node_id in entries.items()))
        else:
            self._add_children(leaf, entries)

    def _add_children(self, bucket: _Bucket, entries: dict[str, int]) -> None:
        """Give a bucket new children that hold these entries. None of its present children may cover their keys."""
        entries_by_path: dict[str, dict[str, int]] = {}
        for key, node_id in entries.items():
            child_path = key[: len(bucket.path) + 1]
            entries_by_path.setdefault(child_path, {})[key] = node_id

        child_ids = list(bucket.children or [None] * len(_HEX_DIGITS))
        for child_path, child_entries in entries_by_path.items():
            child = self._create_bucket(child_path)
            self._fill(child, child_entries)
            child_ids[int(child_path[-1], 16)] = child.node.id
        bucket.store("", tuple(child_ids))

    def _create_bucket(self, path: str) -> _Bucket:
        properties = {**self._bucket_properties, KEY: self._make_key(KeyKind.BUCKET, path)}
        node = self._graph.create_node((HYGM_LABEL, BUCKET), properties)
        self._graph.create_edge(self._root, HAS_BUCKET, node, {})
        bucket = _Bucket(node, path)
        self._buckets_by_path[path] = bucket
        return bucket

    def _rebuild(self) -> None:
        """Build the index again from the entries that are still right, and from the nodes that edges lead to.

        A read-only call, as on a replica, keeps the result in memory instead of storing it.
        """
        buckets = list(targets(self._root, HAS_BUCKET))
        entries = {}
        for bucket in (self._root, *buckets):
            for key, node_id in _parse_entries(bucket.get(ENTRIES)).items():
                node = self._graph.node(node_id)
                if node is not None and _has_key(node, key):
                    entries[key] = node_id
        entries.update(entries_for(self._reachable()))
        if self._graph.writable:
            self.reset(entries, buckets)
        else:
            self._unsaved_entries = entries


def _format_entry(key: str, node_id: int) -> str:
    return f"{key} {node_id} "


def _parse_entries(entries: str | None) -> dict[str, int]:
    """Return the vertex ids in a leaf's string of entries, by key."""
    words = (entries or "").split()
    keys = words[::2]
    node_ids = map(int, words[1::2])
    return dict(zip(keys, node_ids, strict=True))


def _has_key(node: Node, key: str) -> bool:
    property_name = REQUEST if key.startswith(KeyKind.REQUEST) else KEY
    return bool(node.get(property_name) == key)
