"""Says why a stored entity or fact breaks the ontology, if it does."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import KEY, MENTIONED_IN
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.turn_facts import build_facts
from hygm_procedures.ontology.labels import UNTYPED, USER
from hygm_procedures.ontology.vocabulary import End
from hygm_procedures.store.graph.protocol import Edge, Node, targets
from hygm_procedures.store.memory.entities import entity_key
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.versions.versions import Versions


@dataclass(frozen=True)
class SeenEntity:
    key: str | None
    label: str
    text: str
    entity_id: str | None = None
    violation: str | None = None
    node: Node | None = field(default=None, compare=False)


SEEN_USER = SeenEntity(None, USER, USER)


class SeenFact(NamedTuple):
    head: SeenEntity
    relation: str
    tail: SeenEntity
    violation: str | None
    edge: Edge | None = None


class TurnVerdicts(NamedTuple):
    """What one turn derives. Entities are listed by their keys, and the user's is None."""

    entities: dict[str | None, SeenEntity]
    facts: dict[tuple[str | None, str, str | None], SeenFact]


class Judge:
    """Only a turn knows which version its labels came from, so a verdict comes from deriving the turn.

    What no turn accounts for was made or changed by hand, and is judged by the adopted version alone. The two ways
    nearly always agree. So `compare` must first be shown every turn, and notes the labels on which they differ. Only
    for those is a turn derived again, and no verdict has to be kept.
    """

    def __init__(self, memory: Memory, versions: Versions) -> None:
        self._memory = memory
        self._vocabulary = versions.vocabulary()
        self._corrections = memory.corrections(self._vocabulary)
        self._version = versions.adopted.number
        self._disputed_types: set[str] = set()
        self._disputed_facts: set[tuple[str, str, str]] = set()
        self._turn_with_ids = lru_cache(maxsize=16)(self._find_and_derive)

    def build_facts(self, node: Node) -> TurnVerdicts:
        """Return a turn's entities, as it spells them, and its facts."""
        self._memory.graph.check_abort()
        derived = build_facts(read_turn(node), self._vocabulary, self._corrections)
        ends = {identity: self._seen(identity, entity.text) for identity, entity in derived.entities.items()}
        verdicts = TurnVerdicts({entity.key: entity for entity in ends.values()}, {})
        ends[THE_USER] = SEEN_USER
        for fact in derived.facts.values():
            head, tail = ends[fact.head], ends[fact.tail]
            verdicts.facts[head.key, fact.relation, tail.key] = SeenFact(head, fact.relation, tail, fact.violation)
        return verdicts

    def compare(self, turn: Node) -> None:
        verdicts = self.build_facts(turn)
        for entity in verdicts.entities.values():
            if entity.violation != self._type_violation(entity.label):
                self._disputed_types.add(entity.label)
        for fact in verdicts.facts.values():
            if fact.violation != self._fact_violation(fact.head, fact.relation, fact.tail):
                self._disputed_facts.add((fact.head.label, fact.relation, fact.tail.label))

    def entity(self, node: Node) -> SeenEntity:
        key, label = node.get(KEY), node.get("entity_type")
        violation = self._type_violation(label)
        if label in self._disputed_types:
            for turn in targets(node, MENTIONED_IN):
                derived = self._turn_of(turn).entities.get(key)
                if derived and derived.label == label:
                    violation = derived.violation
                    break
        return SeenEntity(key, label, node.get("text"), node.get("entity_id"), violation, node)

    def fact(self, head: SeenEntity, edge: Edge, tail: SeenEntity) -> SeenFact:
        relation = edge.type
        if (head.label, relation, tail.label) in self._disputed_facts:
            derived = self._turn_of(edge).facts.get((head.key, relation, tail.key))
            if derived and (derived.head.label, derived.tail.label) == (head.label, tail.label):
                return SeenFact(head, relation, tail, derived.violation, edge)
        return SeenFact(head, relation, tail, self._fact_violation(head, relation, tail), edge)

    def _turn_of(self, element: Node | Edge) -> TurnVerdicts:
        """An application's own node or edge may name no turn."""
        session_id, turn_id = element.get("session_id"), element.get("turn_id")
        if isinstance(session_id, Id) and isinstance(turn_id, Id):
            return self._turn_with_ids(session_id, turn_id)
        return TurnVerdicts({}, {})

    def _find_and_derive(self, session_id: Id, turn_id: Id) -> TurnVerdicts:
        node = Session(self._memory, session_id).turn(turn_id)
        return self.build_facts(node) if node else TurnVerdicts({}, {})

    def _seen(self, identity: Identity, text: str) -> SeenEntity:
        violation = None if identity.declared else _undeclared(identity.label)
        return SeenEntity(entity_key(self._memory.names, identity), identity.label, text, violation=violation)

    def _type_violation(self, label: str) -> str | None:
        return None if self._vocabulary.adopted.find("node", label) else _undeclared(label)

    def _fact_violation(self, head: SeenEntity, relation: str, tail: SeenEntity) -> str | None:
        if relation == UNTYPED:
            return None
        return self._vocabulary.violation(relation, self._end(head), self._end(tail), self._version)

    def _end(self, entity: SeenEntity) -> End:
        known = self._vocabulary.adopted.find("node", entity.label)
        return End((known or entity).label, entity.violation is None)


def _undeclared(label: str) -> str:
    return f"type {label} is not declared"
