"""Checks and rebuilds the two indexes that a user has in the graph: the directory, and recall's shelves."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from hygm_procedures.core import schema
from hygm_procedures.core.schema import KEY, REQUEST, SHELVED, VECTORS, KeyKind, UserNames
from hygm_procedures.core.settings import Settings
from hygm_procedures.recall import vectors
from hygm_procedures.store.check.inventory import Inventory
from hygm_procedures.store.check.workspace import Table, Workspace
from hygm_procedures.store.graph.key_index import KeyIndex
from hygm_procedures.store.graph.protocol import Graph, Node, targets, update
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_extraction
from hygm_procedures.store.recall import recall_index

_BATCH_KEYS = 1000


class _StaleIdsError(Exception):
    """The directory has a vertex id that leads to the wrong node, as after a restore."""


class _DirectoryAsStored(KeyIndex):
    def _rebuild(self) -> None:
        """The ordinary rebuild would hold all of the user's keys in memory."""
        raise _StaleIdsError


class Indexes:
    """`stored` has the vertex id of each of the user's nodes, by the key that it should have."""

    def __init__(
        self, graph: Graph, settings: Settings, names: UserNames, inventory: Inventory, stored: Mapping[str, int]
    ) -> None:
        self._graph = graph
        self._settings = settings
        self._names = names
        self._inventory = inventory
        self._stored = stored

    def problems(self, user: Node | None, workspace: Workspace) -> Counter[str]:
        problems = Counter({"recall's index is wrong about a turn": self._count_misshelved(workspace)})
        if user is None or not self._directory_is_right(user, workspace):
            problems["the directory is wrong"] = 1
        return +problems

    def rebuild(self, user: Node) -> None:
        root = self._inventory.node(self._stored[self._names.key(KeyKind.MEMORY)])
        old = {node.id for kind in (KeyKind.SHELF, KeyKind.BUCKET) for node in self._inventory.nodes(kind)}
        old |= {node.id for node in targets(root, schema.HAS_BUCKET) if schema.HYGM_LABEL in node.labels()}
        cleared = ("entries", "children", "shelf", "relabel_remaining", "relabel_labels", "relabel_after")
        root.set(dict.fromkeys((*cleared, "reindex_after", "reindex_remaining")))
        user.set({schema.MEMORY_POINTER: root.id})
        memory = Memory(self._graph, self._settings, user)
        memory.lock()
        memory.key_index.reset(dict(self._entries()), map(self._inventory.node, old))
        turns = [turn for _, turn in self._turns()]
        for turn in turns:
            update(turn, {SHELVED: None} | ({} if _has_its_vectors(turn) else {VECTORS: None}))
        recall_index.put(memory, turns)
        memory.set_json(labels=sorted({ref for turn in turns for ref in read_extraction(turn).refs()}))

    def _turns(self) -> Iterator[tuple[str, Node]]:
        return ((key, self._inventory.node(self._stored[key])) for key in self._stored if key.startswith(KeyKind.TURN))

    def _entries(self) -> Iterator[tuple[str, int]]:
        """Yield what the directory should have, apart from the shelves."""
        yield from ((key, node_id) for key, node_id in self._stored.items() if not key.startswith(KeyKind.MEMORY))
        yield from ((str(turn.get(REQUEST)), turn.id) for _, turn in self._turns() if turn.get(REQUEST) is not None)

    def _count_misshelved(self, workspace: Workspace) -> int:
        """A turn on no shelf is no fault, since recall's index can be turned off."""
        unclaimed: Table[str, bool] = Table(workspace)
        for shelf in self._inventory.nodes(KeyKind.SHELF):
            unclaimed.update((f"{shelf.get(KEY)} {key}", True) for key in recall_index.keys_on(shelf))
        wrong = 0
        for key, turn in self._turns():
            if (number := turn.get(SHELVED)) is not None:
                shelf_key = self._names.key(KeyKind.SHELF, number) if type(number) is int else "no shelf"
                if not unclaimed.pop(f"{shelf_key} {key}", False):
                    wrong += 1
            if not _has_its_vectors(turn):
                wrong += 1
        return wrong + len(unclaimed)

    def _directory_is_right(self, user: Node, workspace: Workspace) -> bool:
        """One with stale vertex ids is right if the edges give every key, since the next write rebuilds it so."""
        expected: Table[str, int] = Table(workspace)
        expected.update(self._entries())
        expected.update((str(shelf.get(KEY)), shelf.id) for shelf in self._inventory.nodes(KeyKind.SHELF))
        found: Table[str, int] = Table(workspace)
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            memory = Memory(self._graph, self._settings, user)
            if not memory.exists:
                return False
            try:
                found.update(self._listed(memory))
            except _StaleIdsError:
                for node in memory.reachable():
                    found.update((str(key), node.id) for key in (node.get(KEY), node.get(REQUEST)) if key)
            return len(found) == len(expected) and all(expected.get(key) == found[key] for key in found)
        return False

    def _listed(self, memory: Memory) -> Iterator[tuple[str, int]]:
        """Each batch opens the directory anew, because it keeps the buckets that it has read."""
        after = ""
        while True:
            self._graph.check_abort()
            directory = _DirectoryAsStored(self._graph, memory.node, self._names.key, {}, memory.reachable)
            batch = [(key, node.id) for key, node in islice(directory.walk("", after), _BATCH_KEYS)]
            if not batch:
                return
            yield from batch
            after = batch[-1][0]


def _has_its_vectors(turn: Node) -> bool:
    """Or none at all."""
    return turn.get(VECTORS) is None or vectors.fit(turn.get(VECTORS), turn.get("text"))
