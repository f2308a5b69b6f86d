"""Builds a user's graph afresh in a workspace, with the ordinary writer and a batch at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hygm_procedures.api.export_format import ArchivedSession
from hygm_procedures.core import schema
from hygm_procedures.core.schema import KEY, KeyKind, UserNames
from hygm_procedures.core.settings import Settings
from hygm_procedures.facts.superseding.paged_lines import FIRST_PAGE, starts_a_page
from hygm_procedures.facts.turn_facts import build_facts
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store import archive
from hygm_procedures.store.check.recovery import Salvage
from hygm_procedures.store.check.sqlite_graph import SqliteGraph
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.search_terms import FoundByQuery
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import is_derived
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.memory.superseding import Timelines
from hygm_procedures.store.memory.timeline_nodes import TRACKS, page_key, read_timeline
from hygm_procedures.store.versions.versions import Versions
from hygm_procedures.store.writer import Writer

BATCH_TURNS = 100
BATCH_FACTS = 1000
_TIMELINE_KEY = re.compile(KeyKind.TIMELINE + "[0-9a-f]{24}")


class FreshBuild:
    """Each batch opens the memory anew, because a `Memory` and a `Writer` keep all that they have read."""

    def __init__(self, graph: SqliteGraph, settings: Settings, names: UserNames, salvage: Salvage) -> None:
        self.graph = graph
        self._settings = settings.model_copy(update={"recall_index": False})
        self.user = graph.create_node(
            (schema.HYGM_LABEL, names.label(USER)), {"user_id": names.user_id, KEY: names.key(KeyKind.USER)}
        )
        self._located = FoundByQuery(names.user_id, (self.user,))
        memory = self._open()
        archive.restore_header(memory, salvage.header)
        self._located = FoundByQuery(names.user_id, (self.user, memory.node))
        self._vocabulary = Versions(memory).vocabulary()
        self._corrections = memory.corrections(self._vocabulary)
        recent = memory.get("recent")
        for batch in _in_batches(salvage.sessions(BATCH_TURNS)):
            self._write(batch)
        memory.set(recent=recent)
        self._settle_facts()

    def leave_unsplit(self, stored: Node) -> None:
        """If this stored timeline has the right lines but no pages, as in format 1, give ours the same shape."""
        if any(stored.get(starts) is not None for starts in TRACKS.values()):
            return
        lines = {track: str(stored.get(track) or "").split() for track in TRACKS}
        if not any(starts_a_page(line) for track in TRACKS for line in lines[track]):
            return
        memory, key = self._open(), stored.get(KEY)
        head = memory.find(key) if _TIMELINE_KEY.fullmatch(str(key)) else None
        if head is None:
            return
        timeline = read_timeline(memory, key)
        ours = {"said": timeline.said.lines, "echoed": timeline.echoed.lines}
        if all(list(ours[track].lines_from(FIRST_PAGE)) == lines[track] for track in TRACKS):
            for track, starts in TRACKS.items():
                head.set({track: "\n".join(lines[track]) or None, starts: None})
                for start in ours[track].starts:
                    if page := memory.find(page_key(memory, key, track, start)):
                        memory.release(page)
                        self.graph.delete_node(page)

    def _open(self) -> Memory:
        return Memory(self.graph, self._settings, self._located)

    def _write(self, parts: list[ArchivedSession]) -> None:
        memory = self._open()
        writer = Writer(memory, Trash())
        for part in parts:
            for node, turn in archive.restore_turns(Session(memory, part.session_id), part):
                writer.write(node, turn, build_facts(turn, self._vocabulary, self._corrections))
        writer.timelines.save()

    def _settle_facts(self) -> None:
        """Set `superseded_at` once, when the timelines are whole. After every batch, it would revisit old facts."""
        edges = (edge for node in self.graph.nodes() for edge in node.out_edges())
        facts = (edge for edge in edges if edge.type != schema.MENTIONED_IN and is_derived(edge))
        while batch := list(islice(facts, BATCH_FACTS)):
            self.graph.check_abort()
            Timelines(self._open(), Trash()).settle(batch)


def _in_batches(parts: Iterable[ArchivedSession]) -> Iterator[list[ArchivedSession]]:
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += 1 + len(part.turns)
        if size >= BATCH_TURNS:
            yield batch
            batch, size = [], 0
    yield batch
