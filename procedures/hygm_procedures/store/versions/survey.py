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
from hygm_procedures.store.versions.versions import Versions
from hygm_procedures.store.versions.violations import SEEN_USER, Judge, SeenEntity, SeenFact


class Finding(NamedTuple):
    """An entity, or `SEEN_USER`, with the facts that end at it. `degree` counts those that start at it too."""

    entity: SeenEntity
    facts: list[SeenFact]
    degree: int


class Surveyor:
    """Makes one survey. `sessions_by_version` and `turns` are complete once its findings have been read."""

    def __init__(self, memory: Memory, versions: Versions) -> None:
        self.sessions_by_version: Counter[int] = Counter()
        self.turns = 0
        self._memory = memory
        self._catalog = versions.adopted.catalog
        self._judge = Judge(memory, versions)
        self._end_with_id = lru_cache(maxsize=128)(self._read_end)

    def of_sessions(self, sessions: Iterable[Node]) -> Iterator[Finding]:
        """Survey these sessions' turns alone, since a shared entity's edges would cost every other session."""
        entities = {SEEN_USER.key: SEEN_USER}
        facts = defaultdict(list)
        degrees: Counter[str | None] = Counter()
        for turn in self._turns_of(sessions):
            verdicts = self._judge.build_facts(turn)
            for key, entity in verdicts.entities.items():
                if key not in entities:
                    entities[key] = self._as_stored(entity)
            for (head, _, tail), fact in verdicts.facts.items():
                facts[tail].append(fact._replace(head=entities[head], tail=entities[tail]))
                degrees.update((head, tail))
        for key, entity in entities.items():
            yield Finding(entity, facts[key], degrees[key])

    def of_user(self) -> Iterator[Finding]:
        """Survey the nodes and edges that are really there."""
        for turn in self._turns_of(node for _, node in self._memory.nodes.walk(KeyKind.SESSION)):
            self._judge.compare(turn)
        has_entities = False
        for _, node in self._memory.nodes.walk(KeyKind.ENTITY):
            has_entities = True
            entity = self._judge.entity(node)
            facts = self._facts_ending_at(node, entity)
            starting = sum(1 for edge in node.out_edges() if self._is_fact(edge) and self._end_with_id(edge.end.id))
            yield Finding(entity, facts, len(facts) + starting)
        if has_entities:
            yield Finding(SEEN_USER, self._facts_ending_at(self._memory.user, SEEN_USER), 0)

    def _turns_of(self, sessions: Iterable[Node]) -> Iterator[Node]:
        for session in sessions:
            self.sessions_by_version[session.get("ontology_version")] += 1
            for turn in turns_of(self._memory, session):
                self.turns += 1
                yield turn

    def _as_stored(self, entity: SeenEntity) -> SeenEntity:
        if entity.key and (node := self._memory.nodes.find(entity.key)):
            return replace(entity, text=node.get("text"), entity_id=node.get("entity_id"))
        return entity

    def _facts_ending_at(self, node: Node, tail: SeenEntity) -> list[SeenFact]:
        facts = []
        for edge in node.in_edges():
            self._memory.graph.check_abort()
            if self._is_fact(edge) and (head := self._end_with_id(edge.start.id)):
                facts.append(self._judge.fact(head, edge, tail))
        return facts

    def _read_end(self, node_id: int) -> SeenEntity | None:
        """Return None for a node that is neither the user nor one of their entities."""
        if node_id == self._memory.user.id:
            return SEEN_USER
        node = self._memory.graph.node(node_id)
        return self._judge.entity(node) if node and entity_lookup.is_entity(self._memory, node) else None

    def _is_fact(self, edge: Edge) -> bool:
        """An application's edge counts when it uses a relation of the ontology."""
        relation = edge.type
        return relation != MENTIONED_IN and (self._catalog.find("relation", relation) is not None or is_derived(edge))
