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
QUICK_TRIES = 32
"""How many ids without a node a read tries in a row, before it concludes that there is nothing new."""
THOROUGH_TRIES = 2000
"""The same limit for a write, and for a search for jobs."""
RESCAN_FACTOR = 100
"""A process that has never written may be a replica. It scans again after this many times its last scan's length."""

_SAMPLE_NODES = 8
_MAX_DATABASES = 64
_RECENT_IDS = 10_000
_FARTHEST_JUMP = 10_000_000


class _Gap(NamedTuple):
    """Consecutive vertex ids that had no node when they were last read."""

    ids: range
    first_seen: float


class _DatabaseIds:
    """The vertex ids of one database's searchable nodes. Creating it scans the database.

    The ids are kept under the hash of each term, so that nothing of a forgotten user stays here.
    """

    def __init__(self, graph: Graph) -> None:
        started = time.monotonic()
        self._ids_by_term_hash: dict[int, array[int]] = {}
        self._highest_seen_id = -1
        self._last_read_id = -1
        self._gaps: list[_Gap] = []
        self._sample_fingerprints: dict[int, int] = {}
        self._scan(graph)
        scan_seconds = time.monotonic() - started
        self.rescan_at = started + RESCAN_FACTOR * scan_seconds
        self.outdated = False

    def matches(self, graph: Graph) -> bool:
        """Tell whether these are the ids of this graph, by comparing a few long-lived nodes.

        A server can hold several databases, or have one replaced.
        """
        any_sample_exists = False
        for node_id, fingerprint in self._sample_fingerprints.items():
            node = graph.node(node_id)
            if node is None:
                continue
            if _fingerprint(node) != fingerprint:
                return False
            any_sample_exists = True
        return any_sample_exists

    def add(self, node: Node) -> None:
        """Record a node's id under each of its terms."""
        self._highest_seen_id = max(self._highest_seen_id, node.id)
        for term in terms_of(node):
            self._ids_by_term_hash.setdefault(hash(term), array("q")).append(node.id)

    def has(self, node: Node) -> bool:
        """Tell whether a node's id is recorded under all of its terms."""
        return all(node.id in self._ids_for(term) for term in terms_of(node))

    def nodes_for(self, graph: Graph, term: Term, yielded_ids: set[int]) -> Iterator[Node]:
        """Yield the recorded nodes that still have this term. Skip those in `yielded_ids`, and add the others to it."""
        node_ids = sorted(set(self._ids_for(term)) - yielded_ids)
        stale_count = 0
        for node_id in yielding(graph, node_ids):
            node = graph.node(node_id)
            if node is not None and term in terms_of(node):
                yielded_ids.add(node_id)
                yield node
            else:
                stale_count += 1
        # Finished jobs are deleted all the time. In the end a new scan costs less than trying their ids.
        if stale_count > max(_RECENT_IDS, self._highest_seen_id // 2):
            self.outdated = True

    def catch_up(self, graph: Graph, term: Term) -> None:
        """Record the nodes that have appeared since the last time."""
        is_job_search = term.kind == "job"
        tries = THOROUGH_TRIES if graph.writable or is_job_search else QUICK_TRIES
        # An erasure must find every job, however many other ids are missing.
        self._retry_gaps(graph, math.inf if is_job_search else tries)
        if graph.writable:
            self._read_all_new_ids(graph)
        else:
            self._probe_for_new_ids(graph, tries)

    def _ids_for(self, term: Term) -> Iterable[int]:
        return self._ids_by_term_hash.get(hash(term), ())

    def _scan(self, graph: Graph) -> None:
        """Record every node, the gaps among the most recent ids, and the sample that identifies the database."""
        for node in yielding(graph, graph.nodes()):
            if node.id > self._last_read_id + 1:
                self._gaps.append(_Gap(range(self._last_read_id + 1, node.id), time.monotonic()))
            if len(self._gaps) > 2 * _RECENT_IDS:
                del self._gaps[:_RECENT_IDS]
            self._last_read_id = node.id
            self.add(node)
            if len(self._sample_fingerprints) < _SAMPLE_NODES and _is_long_lived(node):
                self._sample_fingerprints[node.id] = _fingerprint(node)
        self._gaps = _gaps_from(self._gaps, self._last_read_id - _RECENT_IDS)
        if not self._sample_fingerprints:
            first_nodes = islice(graph.nodes(), _SAMPLE_NODES)
            self._sample_fingerprints = {node.id: _fingerprint(node) for node in first_nodes}

    def _read_all_new_ids(self, graph: Graph) -> None:
        """Read every id that has been given out since the last time. Only a write can learn the highest one."""
        unused_id = _take_unused_id(graph)
        if unused_id <= self._last_read_id:
            # Ids have gone backwards, so an older snapshot has been recovered.
            self.outdated = True
        self._read_up_to(graph, unused_id - 1)
        self._last_read_id = unused_id

    def _probe_for_new_ids(self, graph: Graph, tries: int) -> None:
        """Read on for as long as a probe finds a node with a higher id."""
        self._read_up_to(graph, self._highest_seen_id)
        while newer_node := _find_node_after(graph, self._last_read_id, tries):
            self._read_up_to(graph, newer_node.id)

    def _read_up_to(self, graph: Graph, last_id: int) -> None:
        unread = _Gap(range(self._last_read_id + 1, last_id + 1), time.monotonic())
        self._gaps += self._read_gap(graph, unread)
        self._last_read_id = max(self._last_read_id, last_id)

    def _retry_gaps(self, graph: Graph, tries: float) -> None:
        """Read the expired gaps one last time, and then the others, newest first, until `tries` ids had no node."""
        expiry = time.monotonic() - GAP_SECONDS
        waiting = []
        for gap in self._gaps:
            if gap.first_seen > expiry:
                waiting.append(gap)
            else:
                self._read_gap(graph, gap)

        retried_newest_first: list[_Gap] = []
        while waiting and tries > 0:
            gap = waiting.pop()
            if len(gap.ids) > tries:
                # Only the gap's newest ids are read now. The others go on waiting.
                split_at = len(gap.ids) - int(tries)
                waiting.append(_Gap(gap.ids[:split_at], gap.first_seen))
                gap = _Gap(gap.ids[split_at:], gap.first_seen)
            still_missing = self._read_gap(graph, gap)
            retried_newest_first += reversed(still_missing)
            tries -= sum(len(part.ids) for part in still_missing)
        self._gaps = _merge_adjacent([*waiting, *reversed(retried_newest_first)])

    def _read_gap(self, graph: Graph, gap: _Gap) -> list[_Gap]:
        """Record the nodes that have appeared in a gap, and return the parts of it that still have none."""
        missing_ranges = []
        first_missing_id = gap.ids.start
        for node_id in yielding(graph, gap.ids):
            node = graph.node(node_id)
            if node is not None:
                self.add(node)
                missing_ranges.append(range(first_missing_id, node_id))
                first_missing_id = node_id + 1
        missing_ranges.append(range(first_missing_id, gap.ids.stop))
        return [_Gap(ids, gap.first_seen) for ids in missing_ranges if ids]


class NodeIdCache:
    """The remembered vertex ids of every database that this server process has searched."""

    def __init__(self) -> None:
        self._databases: list[_DatabaseIds] = []
        self._has_written = False
        self._lock = threading.Lock()

    def search(self, graph: Graph, term: Term, *, catch_up: bool = True) -> Iterator[Node]:
        """Yield the nodes that have this term.

        The remembered ones come first, so that a caller who stops at one of them never waits for the rest.
        """
        yielded_ids: set[int] = set()
        database = self._database_for(graph)
        if database is not None:
            yield from database.nodes_for(graph, term, yielded_ids)
        with self._locked(graph):
            database = self._updated_database(graph, term, catch_up=catch_up)
        yield from database.nodes_for(graph, term, yielded_ids)

    def remember(self, graph: Graph, nodes: Iterable[Node]) -> None:
        """Record the nodes of a user or a corpus that is being written to, so that no read has to probe for them."""
        self._has_written = True
        database = self._database_for(graph)
        if database is None:
            return
        for node in nodes:
            if not database.has(node):
                database.add(node)

    def _database_for(self, graph: Graph) -> _DatabaseIds | None:
        for database in self._databases:
            if database.matches(graph):
                return database
        return None

    def _updated_database(self, graph: Graph, term: Term, *, catch_up: bool) -> _DatabaseIds:
        """Return this graph's ids. They come from a new scan if there are none yet, or if they are outdated."""
        database = self._database_for(graph)
        if database is not None and catch_up and not self._needs_scan(database):
            database.catch_up(graph, term)
        # Catching up can itself show that the ids are outdated.
        if database is None or self._needs_scan(database):
            others = [other for other in self._databases if other is not database]
            database = _DatabaseIds(graph)
            self._databases = [database, *others][:_MAX_DATABASES]
        return database

    def _needs_scan(self, database: _DatabaseIds) -> bool:
        if database.outdated:
            return True
        may_be_replica = not self._has_written
        return may_be_replica and time.monotonic() > database.rescan_at

    @contextmanager
    def _locked(self, graph: Graph) -> Iterator[None]:
        """Hold the cache's lock. A call that is waiting for it can still be terminated."""
        while not self._lock.acquire(timeout=0.1):
            graph.check_abort()
        try:
            yield
        finally:
            self._lock.release()


def _take_unused_id(graph: Graph) -> int:
    """Return an id above all that have been given out, by creating and deleting a node that no one else sees."""
    node = graph.create_node((), {})
    node_id = node.id
    graph.delete_node(node)
    return node_id


def _find_node_after(graph: Graph, node_id: int, tries: int) -> Node | None:
    """Return some node with a higher id, or None if none of the ids that are tried has one."""
    for offset in _probe_offsets(tries):
        node = graph.node(node_id + offset)
        if node is not None:
            return node
    return None


def _probe_offsets(tries: int) -> Iterator[int]:
    """Yield 1 to `tries`, and then as many larger numbers, which grow geometrically up to `_FARTHEST_JUMP`."""
    yield from range(1, tries + 1)
    total_growth = _FARTHEST_JUMP / tries
    for jump in range(1, tries + 1):
        yield int(tries * total_growth ** (jump / tries))


def _gaps_from(gaps: Iterable[_Gap], first_id: int) -> list[_Gap]:
    """Return the gaps without their ids below `first_id`."""
    remaining = []
    for gap in gaps:
        if gap.ids.stop > first_id:
            ids = range(max(gap.ids.start, first_id), gap.ids.stop)
            remaining.append(_Gap(ids, gap.first_seen))
    return remaining


def _merge_adjacent(gaps: Iterable[_Gap]) -> list[_Gap]:
    """Join each gap to the one before it, if they touch and were first seen at the same time."""
    merged: list[_Gap] = []
    for gap in gaps:
        if merged and merged[-1].ids.stop == gap.ids.start and merged[-1].first_seen == gap.first_seen:
            merged[-1] = _Gap(range(merged[-1].ids.start, gap.ids.stop), gap.first_seen)
        else:
            merged.append(gap)
    return merged


def _is_long_lived(node: Node) -> bool:
    """Tell whether a node can identify its database, as an ontology version and the record of `hygm setup` can.

    They are seldom deleted, and have their time of creation to the microsecond.
    """
    labels = node.labels()
    return HYGM_LABEL in labels and JOB not in labels and node.get("created_at") is not None


def _fingerprint(node: Node) -> int:
    return hash((node.labels(), repr(node.get(KEY)), repr(node.get("created_at"))))
