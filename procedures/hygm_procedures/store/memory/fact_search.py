"""Finds the facts for a page: those on some entities, those of a session, or a user's next ones."""

from collections.abc import Iterable, Iterator

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.facts.superseding.timeline import moment_of, sortable
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.entities import mentions_in
from hygm_procedures.store.memory.fact_reader import FactPeriod, FactReader
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.page import Page
from hygm_procedures.store.memory.sessions import Session, turns_of
from hygm_procedures.store.memory.stored_nodes import StoredTurn

# A page is first looked for in the next turns: this many for each of its rows, and at least LEAST_TURNS. Only if they
# do not fill it are all the user's entities read.
TURNS_PER_ROW = 5
LEAST_TURNS = 1000


class FactSearch:
    """Fills a page with facts. It keeps only that page and the edges of one entity in memory at a time."""

    def __init__(self, memory: Memory, reader: FactReader, page: Page[FactPeriod]) -> None:
        self._memory = memory
        self._reader = reader
        self._page = page
        self._read_entity_ids: set[int] = set()

    def on_entities(self, entities: list[Node]) -> None:
        """Fill the page from the facts that start or end at these entities. One between two of them is listed once."""
        node_ids = {entity.id for entity in entities}
        for entity in entities:
            self._offer(self._reader.with_tail(entity))
            self._offer(period for period in self._reader.with_head(entity) if period.edges[0].end.id not in node_ids)

    def in_session(self, session: Session) -> None:
        """Fill the page from the facts of the entities that a session mentions."""
        for turn in session.turns():
            self._read_entities_of(turn)

    def in_everything(self) -> None:
        """Fill the page from all of the user's facts."""
        if self._page.limit is not None and self._fill_from_next_turns(self._page.limit):
            return
        for _, entity in self._memory.nodes.walk(KeyKind.ENTITY):
            if entity.id not in self._read_entity_ids:
                self._offer(self._reader.owned_by(entity))

    def _fill_from_next_turns(self, page_size: int) -> bool:
        """Fill the page from the turns that follow its cursor, and tell whether those turns were enough.

        Nothing is stored in the order of time. But a fact's position starts with the moment of a turn that mentions its
        ends, and the time of every turn is far cheaper to read than the edges of every entity.
        """
        next_turns = self._next_turns(max(LEAST_TURNS, TURNS_PER_ROW * page_size))
        for moment, node_id in next_turns:
            if self._page.ends_before(moment):
                return True
            if turn := self._memory.graph.node(node_id):
                self._read_entities_of(turn)
        has_more_turns = next_turns.full
        return not has_more_turns

    def _next_turns(self, limit: int) -> Page[int]:
        """Return the moments and the node ids of the first turns at or after the page's cursor."""
        next_turns = Page[int](limit)
        cursor = self._page.after
        for node in self._all_turns():
            turn = StoredTurn(node)
            at = turn.at
            # A moment starts with its time, so the time alone rules out most turns.
            time = sortable(at)
            if time < cursor[: len(time)] or next_turns.ends_before(time):
                continue
            moment = moment_of(at, turn.session_id, turn.position)
            if moment >= cursor[: len(moment)]:
                next_turns.offer(moment, node.id)
        return next_turns

    def _all_turns(self) -> Iterator[Node]:
        for _, session in self._memory.nodes.walk(KeyKind.SESSION):
            for turn in turns_of(self._memory, session):
                self._memory.graph.check_abort()
                yield turn

    def _read_entities_of(self, turn: Node) -> None:
        """Offer the page the facts of each entity that a turn mentions, unless that entity has been read."""
        self._memory.graph.check_abort()
        for mention in mentions_in(turn):
            entity = mention.start
            if entity.id not in self._read_entity_ids:
                self._read_entity_ids.add(entity.id)
                self._offer(self._reader.owned_by(entity))

    def _offer(self, periods: Iterable[FactPeriod]) -> None:
        for period in periods:
            self._page.offer(period.position, period)
