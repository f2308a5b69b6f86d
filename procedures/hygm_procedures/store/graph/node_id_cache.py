"""Finds users, corpora and jobs by id, for a call whose query did not look them up by index.

A procedure has no index, so a server process scans each database once and remembers the vertex ids. Memgraph
gives ids out in rising order, so after that only new ids are looked at. Every id is checked before it is used.
"""

import math
import threading
import time
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from hygm_procedures.core.schema import HYGM_LABEL, JOB, KEY
from hygm_procedures.store.graph.protocol import Graph, Node, Term, yielding
from hygm_procedures.store.graph.search_terms import terms_of

GAP_SECONDS = 600
"""An id that has no node may belong to an open transaction, so it is tried again for this long."""
QUICK_TRIES, THOROUGH_TRIES = 32, 2000
"""How many ids without a node a search tries in a row, before it concludes that there is nothing new."""
RESCAN_FACTOR = 100
"""A process that has never written may be a replica. It scans again after this many times its last scan's length."""

_LANDMARKS = 8
_DATABASES = 64
_RECENT_IDS = 10_000
_FARTHEST_JUMP = 10_000_000


class _Gap(NamedTuple):
    ids: range
    first_seen: float


class _DatabaseIds:
    """The ids in one database, by the hash of their terms, so that nothing of a forgotten user stays here."""

    def __init__(self, graph: Graph) -> None:
        started = time.monotonic()
        self.by_term: dict[int, array[int]] = {}
        self.highest_known = self._last_read = -1
        self._gaps: list[_Gap] = []
        self._landmarks: dict[int, object] = {}
        self._scan(graph)
        self.rescan_at = started + RESCAN_FACTOR * (time.monotonic() - started)
        self.outdated = False

    def is_of(self, graph: Graph) -> bool:
        """A server can hold several databases, or have one replaced. A few lasting nodes tell them apart."""
        present = [(node, mark) for node_id, mark in self._landmarks.items() if (node := graph.node(node_id))]
        return bool(present) and all(_mark_of(node) == mark for node, mark in present)

    def add(self, node: Node) -> None:
        self.highest_known = max(self.highest_known, node.id)
        for term in terms_of(node):
            self.by_term.setdefault(hash(term), array("q")).append(node.id)

    def catch_up(self, graph: Graph, term: Term) -> None:
        """Read the nodes that have appeared since the last time."""
        tries = THOROUGH_TRIES if graph.writable or term.kind == "job" else QUICK_TRIES
        # An erasure must find every job, however many other ids are missing.
        self._retry_gaps(graph, math.inf if term.kind == "job" else tries)
        if graph.writable:
            next_id = _next_id(graph)
            self.outdated |= next_id <= self._last_read  # An older snapshot has been recovered.
            self._read_up_to(graph, next_id - 1)
            self._last_read = next_id
            return
        self._read_up_to(graph, self.highest_known)
        while later := _any_node_after(graph, self._last_read, tries):
            self._read_up_to(graph, later.id)

    def _scan(self, graph: Graph) -> None:
        for node in yielding(graph, graph.nodes()):
            if node.id > self._last_read + 1:
                self._gaps.append(_Gap(range(self._last_read + 1, node.id), time.monotonic()))
            if len(self._gaps) > 2 * _RECENT_IDS:
                del self._gaps[:_RECENT_IDS]
            self._last_read = node.id
            self.add(node)
            if len(self._landmarks) < _LANDMARKS and _is_lasting(node):
                self._landmarks[node.id] = _mark_of(node)
        oldest = self._last_read - _RECENT_IDS
        self._gaps = [
            gap._replace(ids=range(max(gap.ids.start, oldest), gap.ids.stop))
            for gap in self._gaps
            if gap.ids.stop > oldest
        ]
        if not self._landmarks:
            self._landmarks = {node.id: _mark_of(node) for node in islice(graph.nodes(), _LANDMARKS)}

    def _read_up_to(self, graph: Graph, last_id: int) -> None:
        self._gaps += self._read(graph, _Gap(range(self._last_read + 1, last_id + 1), time.monotonic()))
        self._last_read = max(self._last_read, last_id)

    def _retry_gaps(self, graph: Graph, tries: float) -> None:
        """Try the old gaps for the last time, and then the newest until this many ids have had no node."""
        expiry = time.monotonic() - GAP_SECONDS
        waiting, retried = [gap for gap in self._gaps if gap.first_seen > expiry], list[_Gap]()
        for gap in self._gaps[: len(self._gaps) - len(waiting)]:
            self._read(graph, gap)
        while waiting and tries > 0:
            gap = waiting.pop()
            if len(gap.ids) > tries:
                waiting.append(gap._replace(ids=gap.ids[: -int(tries)]))
                gap = gap._replace(ids=gap.ids[-int(tries) :])
            still_missing = self._read(graph, gap)
            retried += reversed(still_missing)
            tries -= sum(len(part.ids) for part in still_missing)
        self._gaps = _joined([*waiting, *reversed(retried)])

    def _read(self, graph: Graph, gap: _Gap) -> list[_Gap]:
        """Add the nodes that have these ids, and return the ids that have none."""
        missing, start = [], gap.ids.start
        for node_id in yielding(graph, gap.ids):
            if node := graph.node(node_id):
                self.add(node)
                missing.append(range(start, node_id))
                start = node_id + 1
        missing.append(range(start, gap.ids.stop))
        return [gap._replace(ids=ids) for ids in missing if ids]


class NodeIdCache:
    def __init__(self) -> None:
        self._databases: list[_DatabaseIds] = []
        self._has_written = False
        self._lock = threading.Lock()

    def search(self, graph: Graph, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        """Yield the known nodes first, so that a caller who stops at one of them never waits for the rest."""
        yielded: set[int] = set()
        if database := self._database_of(graph):
            yield from _known_nodes(graph, database, term, yielded)
        with self._one_at_a_time(graph):
            database = self._database_of(graph)
            if database and catch_up and not self._needs_a_scan(database):
                database.catch_up(graph, term)
            if database is None or self._needs_a_scan(database):
                others = [other for other in self._databases if other is not database]
                database = _DatabaseIds(graph)
                self._databases = [database, *others][:_DATABASES]
        yield from _known_nodes(graph, database, term, yielded)

    def remember(self, graph: Graph, nodes: Iterable[Node]) -> None:
        """Note the nodes of a user or a corpus that is being written to, so that no read has to come across them."""
        self._has_written = True
        database = self._database_of(graph)
        for node in nodes:
            if database and any(node.id not in database.by_term.get(hash(term), ()) for term in terms_of(node)):
                database.add(node)

    def _database_of(self, graph: Graph) -> _DatabaseIds | None:
        return next((database for database in self._databases if database.is_of(graph)), None)

    def _needs_a_scan(self, database: _DatabaseIds) -> bool:
        return database.outdated or (not self._has_written and time.monotonic() > database.rescan_at)

    @contextmanager
    def _one_at_a_time(self, graph: Graph) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.1):
            graph.check_abort()
        try:
            yield
        finally:
            self._lock.release()


def _known_nodes(graph: Graph, database: _DatabaseIds, term: Term, yielded: set[int]) -> Iterator[Node]:
    node_ids, gone = sorted(set(database.by_term.get(hash(term), ())) - yielded), 0
    for node_id in yielding(graph, node_ids):
        if (node := graph.node(node_id)) and term in terms_of(node):
            yielded.add(node_id)
            yield node
        else:
            gone += 1
    # Finished jobs are deleted all the time. In the end a new scan costs less than trying their ids.
    database.outdated |= gone > max(_RECENT_IDS, database.highest_known // 2)


def _next_id(graph: Graph) -> int:
    """Return an id above all that have been given out. The node that shows it is seen by no one else."""
    node = graph.create_node((), {})
    node_id = node.id
    graph.delete_node(node)
    return node_id


def _any_node_after(graph: Graph, node_id: int, tries: int) -> Node | None:
    """A read cannot learn the highest id, so it tries the next ones, and then as many again in growing jumps."""
    for step in range(1, 2 * tries + 1):
        offset = step if step <= tries else int(tries * (_FARTHEST_JUMP / tries) ** (step / tries - 1))
        if node := graph.node(node_id + offset):
            return node
    return None


def _joined(gaps: Iterable[_Gap]) -> list[_Gap]:
    joined: list[_Gap] = []
    for gap in gaps:
        if joined and (joined[-1].ids.stop, joined[-1].first_seen) == (gap.ids.start, gap.first_seen):
            joined[-1] = gap._replace(ids=range(joined[-1].ids.start, gap.ids.stop))
        else:
            joined.append(gap)
    return joined


def _is_lasting(node: Node) -> bool:
    """Ontology versions and the record of `hygm setup` are seldom deleted, and have the microsecond of their birth."""
    labels = node.labels()
    return HYGM_LABEL in labels and JOB not in labels and node.get("created_at") is not None


def _mark_of(node: Node) -> object:
    return hash((node.labels(), repr(node.get(KEY)), repr(node.get("created_at"))))
