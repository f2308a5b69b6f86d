"""Sums up a survey as it goes, in memory that follows the number of labels and not the size of the user."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hygm_procedures.ontology.labels import UNTYPED, USER, Kind
from hygm_procedures.store.versions.survey import Finding
from hygm_procedures.store.versions.violations import SEEN_USER, SeenEntity


class Violation(NamedTuple):
    kind: Kind
    reason: str


class SurveyTotals:
    """`limit` bounds `top_entities` and each list of `samples`.

    `relation_sets` has the number of pairs of ends that each set of relations links.
    """

    def __init__(self, findings: Iterable[Finding] = (), limit: int = 0) -> None:
        self.entities: Counter[str] = Counter()
        self.relations: Counter[str] = Counter()
        self.violations: Counter[Violation] = Counter()
        self.samples: dict[Violation, list[str]] = defaultdict(list)
        self.top_entities: list[tuple[int, SeenEntity]] = []
        self.relation_sets: Counter[frozenset[str]] = Counter()
        self._limit = limit
        for finding in findings:
            self.add(finding)

    def add(self, finding: Finding) -> None:
        if finding.entity is not SEEN_USER:
            self._add_entity(finding.entity, finding.degree)
        self._add_facts(finding)

    def nonconformant(self) -> dict[str, int]:
        by_kind: Counter[Kind] = Counter()
        for violation, count in self.violations.items():
            by_kind[violation.kind] += count
        return {"nonconformant_entities": by_kind["node"], "nonconformant_relations": by_kind["relation"]}

    def _add_entity(self, entity: SeenEntity, degree: int) -> None:
        self.entities[entity.label] += 1
        if entity.violation:
            self._add_violation(Violation("node", entity.violation), entity.text)
        if degree and entity.label != USER:
            insort(self.top_entities, (degree, entity), key=_rank)
            del self.top_entities[self._limit :]

    def _add_facts(self, finding: Finding) -> None:
        relations_by_head = defaultdict(set)
        for fact in finding.facts:
            self.relations[fact.relation] += 1
            if fact.violation:
                wording = f"{fact.head.text} {fact.relation} {fact.tail.text}"
                self._add_violation(Violation("relation", fact.violation), wording)
            if fact.relation != UNTYPED:
                relations_by_head[fact.head.key].add(fact.relation)
        self.relation_sets.update(map(frozenset, relations_by_head.values()))

    def _add_violation(self, violation: Violation, text: str) -> None:
        self.violations[violation] += 1
        samples = self.samples[violation]
        place = bisect_left(samples, text)
        if samples[place : place + 1] != [text]:
            samples.insert(place, text)
            del samples[self._limit :]


def _rank(candidate: tuple[int, SeenEntity]) -> tuple[int, str, str]:
    """Of namesakes with one degree, the oldest comes first."""
    degree, entity = candidate
    return -degree, entity.text, entity.entity_id or ""
