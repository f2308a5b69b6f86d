"""Sums up a survey as it goes. The memory that this takes grows with the number of labels, and not with the user."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hygm_procedures.ontology.labels import UNTYPED, USER, Kind
from hygm_procedures.store.versions.survey import EntityWithFacts
from hygm_procedures.store.versions.violations import CHECKED_USER, CheckedEntity, CheckedFact


class Violation(NamedTuple):
    """One way in which entities (`kind` is "node") or facts (`kind` is "relation") break the ontology."""

    kind: Kind
    reason: str


class SurveyTotals:
    """Counts entities and facts by label, and violations by reason.

    `top_entities` has the entities with the most facts, each after its degree, and `samples` has the first examples of
    each violation in alphabetical order. `limit` bounds the length of these lists.

    `relation_sets` counts, for each set of relations, the pairs of a head and a tail that exactly those relations link.
    """

    def __init__(self, surveyed: Iterable[EntityWithFacts] = (), limit: int = 0) -> None:
        self.entities: Counter[str] = Counter()
        self.relations: Counter[str] = Counter()
        self.violations: Counter[Violation] = Counter()
        self.samples: dict[Violation, list[str]] = defaultdict(list)
        self.top_entities: list[tuple[int, CheckedEntity]] = []
        self.relation_sets: Counter[frozenset[str]] = Counter()
        self._limit = limit
        for entity_with_facts in surveyed:
            self.add(entity_with_facts)

    @property
    def nonconformant_entities(self) -> int:
        return self._count_violations("node")

    @property
    def nonconformant_relations(self) -> int:
        return self._count_violations("relation")

    def add(self, entity_with_facts: EntityWithFacts) -> None:
        entity, facts, degree = entity_with_facts
        if entity is not CHECKED_USER:
            self._add_entity(entity, degree)
        self._add_facts_of_one_tail(facts)

    def _count_violations(self, kind: Kind) -> int:
        return sum(count for violation, count in self.violations.items() if violation.kind == kind)

    def _add_entity(self, entity: CheckedEntity, degree: int) -> None:
        self.entities[entity.label] += 1
        if entity.violation:
            self._add_violation(Violation("node", entity.violation), entity.text)
        if degree and entity.label != USER:
            insort(self.top_entities, (degree, entity), key=_top_entity_order)
            del self.top_entities[self._limit :]

    def _add_facts_of_one_tail(self, facts: list[CheckedFact]) -> None:
        relations_by_head = defaultdict(set)
        for fact in facts:
            self.relations[fact.relation] += 1
            if fact.violation:
                sample = f"{fact.head.text} {fact.relation} {fact.tail.text}"
                self._add_violation(Violation("relation", fact.violation), sample)
            if fact.relation != UNTYPED:
                relations_by_head[fact.head.key].add(fact.relation)
        for relations in relations_by_head.values():
            self.relation_sets[frozenset(relations)] += 1

    def _add_violation(self, violation: Violation, sample: str) -> None:
        self.violations[violation] += 1
        samples = self.samples[violation]
        index = bisect_left(samples, sample)
        already_listed = index < len(samples) and samples[index] == sample
        if not already_listed:
            samples.insert(index, sample)
            del samples[self._limit :]


def _top_entity_order(degree_and_entity: tuple[int, CheckedEntity]) -> tuple[int, str, str]:
    """Sort by degree, highest first, and then by text. Of namesakes with the same degree, the oldest comes first."""
    degree, entity = degree_and_entity
    return -degree, entity.text, entity.entity_id or ""
