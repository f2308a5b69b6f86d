"""Reads a user's entities and facts a few at a time, each with the reason why it breaks the ontology, if it does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hygm_procedures.core.schema import MENTIONED_IN, KeyKind
from hygm_procedures.store.graph.protocol import Edge, Node
from hygm_procedures.store.memory import entity_lookup
from hygm_procedures.store.memory.entities import is_derived
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import turns_of
from hygm_procedures.store.memory.stored_nodes import StoredSession
from hygm_procedures.store.versions.versions import Versions
from hygm_procedures.store.versions.violations import CHECKED_USER, CheckedEntity, CheckedFact, ViolationChecker


class EntityWithFacts(NamedTuple):
    """An entity, or `CHECKED_USER`, with the facts that end at it. `degree` counts those that start at it too."""

    entity: CheckedEntity
    facts: list[CheckedFact]
    degree: int


class Survey:
    """One pass over a user's entities and facts, or over those of some sessions.

    `sessions_by_version` and `turns` count what it has read, so they are complete only when the pass is.
    """

    def __init__(self, memory: Memory, versions: Versions) -> None:
        self.sessions_by_version: Counter[int] = Counter()
        self.turns = 0
        self._memory = memory
        self._catalog = versions.adopted.catalog
        self._checker = ViolationChecker(memory, versions)
        self._fact_end = lru_cache(maxsize=128)(self._read_fact_end)

    def of_sessions(self, sessions: Iterable[Node]) -> Iterator[EntityWithFacts]:
        """Yield what these sessions' turns give. No edge is read: a shared entity's would cost every other session."""
        entities = {CHECKED_USER.key: CHECKED_USER}
        facts_by_tail = defaultdict(list)
        degrees: Counter[str | None] = Counter()
        for turn in self._count_and_yield_turns(sessions):
            checked = self._checker.check_turn(turn)
            for key, entity in checked.entities.items():
                if key not in entities:
                    entities[key] = self._with_stored_text_and_id(entity)
            for (head_key, _, tail_key), fact in checked.facts.items():
                facts_by_tail[tail_key].append(fact._replace(head=entities[head_key], tail=entities[tail_key]))
                degrees.update((head_key, tail_key))
        for key, entity in entities.items():
            yield EntityWithFacts(entity, facts_by_tail[key], degrees[key])

    def of_user(self) -> Iterator[EntityWithFacts]:
        """Yield all of the user's entities and facts, from the nodes and edges that are really in the graph."""
        sessions = (node for _, node in self._memory.nodes.walk(KeyKind.SESSION))
        for turn in self._count_and_yield_turns(sessions):
            self._checker.note_disagreements(turn)
        has_entities = False
        for _, node in self._memory.nodes.walk(KeyKind.ENTITY):
            has_entities = True
            entity = self._checker.check_entity(node)
            facts = self._facts_ending_at(node, entity)
            yield EntityWithFacts(entity, facts, len(facts) + self._count_facts_starting_at(node))
        if has_entities:
            yield EntityWithFacts(CHECKED_USER, self._facts_ending_at(self._memory.user, CHECKED_USER), 0)

    def _count_and_yield_turns(self, sessions: Iterable[Node]) -> Iterator[Node]:
        for session in sessions:
            self.sessions_by_version[StoredSession(session).ontology_version] += 1
            for turn in turns_of(self._memory, session):
                self.turns += 1
                yield turn

    def _with_stored_text_and_id(self, entity: CheckedEntity) -> CheckedEntity:
        node = self._memory.nodes.find(entity.key) if entity.key else None
        if node is None:
            return entity
        return replace(entity, text=node.get("text"), entity_id=node.get("entity_id"))

    def _facts_ending_at(self, node: Node, tail: CheckedEntity) -> list[CheckedFact]:
        facts = []
        for edge in node.in_edges():
            self._memory.graph.check_abort()
            if self._counts_as_fact(edge) and (head := self._fact_end(edge.start.id)):
                facts.append(self._checker.check_fact(head, edge, tail))
        return facts

    def _count_facts_starting_at(self, node: Node) -> int:
        return sum(1 for edge in node.out_edges() if self._counts_as_fact(edge) and self._fact_end(edge.end.id))

    def _read_fact_end(self, node_id: int) -> CheckedEntity | None:
        """Check the node at one end of an edge. Return None if it is neither the user nor one of their entities."""
        if node_id == self._memory.user.id:
            return CHECKED_USER
        node = self._memory.graph.node(node_id)
        if node is None or not entity_lookup.is_entity(self._memory, node):
            return None
        return self._checker.check_entity(node)

    def _counts_as_fact(self, edge: Edge) -> bool:
        """Tell whether an edge is one of hygm's facts, or an application's edge that has a relation of the ontology."""
        relation = edge.type
        if relation == MENTIONED_IN:
            return False
        return self._catalog.find("relation", relation) is not None or is_derived(edge)
