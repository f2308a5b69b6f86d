"""Finds the facts for a page: those on some entities, those of a session, or a user's next ones."""

from collections.abc import Iterable, Iterator

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.facts.superseding.timeline import moment_of, sortable
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.entities import mentions_in
from hygm_procedures.store.memory.fact_reader import FactReader, Stretch
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.page import Page
from hygm_procedures.store.memory.sessions import Session, turns_of

LEAST_TURNS = 1000
TURNS_PER_ROW = 5
"""A page is looked for in this many of the next turns, before all the user's entities are read for it."""


class FactSearch:
    """Fills a page. It holds that page and the edges of one entity at a time."""

    def __init__(self, memory: Memory, reader: FactReader, page: Page[Stretch]) -> None:
        self._memory = memory
        self._reader = reader
        self._page = page
        self._read_entities: set[int] = set()

    def on_entities(self, entities: list[Node]) -> None:
        ids = {entity.id for entity in entities}
        for entity in entities:
            self._offer(self._reader.with_tail(entity))
            self._offer(stretch for stretch in self._reader.with_head(entity) if stretch.edges[0].end.id not in ids)

    def in_session(self, session: Session) -> None:
        for turn in session.turns():
            self._read_turn(turn)

    def in_everything(self) -> None:
        if self._page.limit is not None and self._fill_from_next_turns(self._page.limit):
            return
        for _, entity in self._memory.nodes.walk(KeyKind.ENTITY):
            if entity.id not in self._read_entities:
                self._offer(self._reader.owned_by(entity))

    def _fill_from_next_turns(self, rows: int) -> bool:
        """Say whether the turns that follow the cursor were enough to settle the page.

        Nothing is stored in the order of time. But a fact's position starts with the moment of a turn that mentions its
        ends, and the time of every turn is far cheaper to read than the edges of every entity.
        """
        turns = Page[int](max(LEAST_TURNS, TURNS_PER_ROW * rows))
        after = self._page.after
        for turn in self._all_turns():
            at = turn.get("at")
            time = sortable(at)
            if time >= after[: len(time)] and not turns.ends_before(time):
                moment = moment_of(at, turn.get("session_id"), turn.get("position"))
                if moment >= after[: len(moment)]:
                    turns.offer(moment, turn.id)
        for moment, turn_id in turns:
            if self._page.ends_before(moment):
                return True
            if node := self._memory.graph.node(turn_id):
                self._read_turn(node)
        return not turns.full

    def _all_turns(self) -> Iterator[Node]:
        for _, session in self._memory.nodes.walk(KeyKind.SESSION):
            for turn in turns_of(self._memory, session):
                self._memory.graph.check_abort()
                yield turn

    def _read_turn(self, turn: Node) -> None:
        self._memory.graph.check_abort()
        for mention in mentions_in(turn):
            entity = mention.start
            if entity.id not in self._read_entities:
                self._read_entities.add(entity.id)
                self._offer(self._reader.owned_by(entity))

    def _offer(self, stretches: Iterable[Stretch]) -> None:
        for stretch in stretches:
            self._page.offer(stretch.position, stretch)
