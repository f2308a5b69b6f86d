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
class CheckedEntity:
    """An entity with the reason why it breaks the ontology, if it does. One that was built from a turn has no node."""

    key: str | None
    label: str
    text: str
    entity_id: str | None = None
    violation: str | None = None
    node: Node | None = field(default=None, compare=False)


CHECKED_USER = CheckedEntity(None, USER, USER)
"""The user as the head or the tail of a fact."""


class CheckedFact(NamedTuple):
    """A fact with the reason why it breaks the ontology, if it does. One that was built from a turn has no edge."""

    head: CheckedEntity
    relation: str
    tail: CheckedEntity
    violation: str | None
    edge: Edge | None = None


class CheckedTurn(NamedTuple):
    """A turn's entities by their keys, and its facts by head key, relation and tail key. The user's key is None."""

    entities: dict[str | None, CheckedEntity]
    facts: dict[tuple[str | None, str, str | None], CheckedFact]


class ViolationChecker:
    """Checks a user's entities and facts against their ontology.

    There are two ways to check. The exact way builds the facts of a turn, since only the turn knows which version its
    labels came from. The quick way looks a label up in the adopted version. It is also the only way for what no turn
    accounts for, because it was made or changed by hand.

    The two nearly always agree. So first call `note_disagreements` on every turn. `check_entity` and `check_fact` then
    build a turn again only for the labels on which they did not, and no result has to be kept in memory.
    """

    def __init__(self, memory: Memory, versions: Versions) -> None:
        self._memory = memory
        self._vocabulary = versions.vocabulary()
        self._corrections = memory.corrections(self._vocabulary)
        self._adopted_number = versions.adopted.number
        self._types_needing_turn: set[str] = set()
        self._facts_needing_turn: set[tuple[str, str, str]] = set()
        self._checked_turn_with_ids = lru_cache(maxsize=16)(self._find_and_check_turn)

    def check_turn(self, node: Node) -> CheckedTurn:
        """Build a turn's entities, as it spells them, and its facts, each with its violation."""
        self._memory.graph.check_abort()
        turn_facts = build_facts(read_turn(node), self._vocabulary, self._corrections)
        checked = CheckedTurn({}, {})
        ends = {THE_USER: CHECKED_USER}
        for identity, entity in turn_facts.entities.items():
            checked_entity = self._check_identity(identity, entity.text)
            ends[identity] = checked_entity
            checked.entities[checked_entity.key] = checked_entity
        for fact in turn_facts.facts.values():
            head, tail = ends[fact.head], ends[fact.tail]
            checked.facts[head.key, fact.relation, tail.key] = CheckedFact(head, fact.relation, tail, fact.violation)
        return checked

    def note_disagreements(self, turn: Node) -> None:
        """Note the labels of a turn for which the quick check gives another result than the exact one."""
        checked = self.check_turn(turn)
        for entity in checked.entities.values():
            if entity.violation != self._quick_type_violation(entity.label):
                self._types_needing_turn.add(entity.label)
        for fact in checked.facts.values():
            if fact.violation != self._quick_fact_violation(fact.head, fact.relation, fact.tail):
                self._facts_needing_turn.add((fact.head.label, fact.relation, fact.tail.label))

    def check_entity(self, node: Node) -> CheckedEntity:
        """Check a stored entity."""
        key, label = node.get(KEY), node.get("entity_type")
        violation = self._quick_type_violation(label)
        if label in self._types_needing_turn:
            for turn in targets(node, MENTIONED_IN):
                built = self._checked_turn_of(turn).entities.get(key)
                if built is not None and built.label == label:
                    violation = built.violation
                    break
        return CheckedEntity(key, label, node.get("text"), node.get("entity_id"), violation, node)

    def check_fact(self, head: CheckedEntity, edge: Edge, tail: CheckedEntity) -> CheckedFact:
        """Check a stored fact, whose two ends have been checked."""
        relation = edge.type
        if (head.label, relation, tail.label) in self._facts_needing_turn:
            built = self._checked_turn_of(edge).facts.get((head.key, relation, tail.key))
            if built is not None and (built.head.label, built.tail.label) == (head.label, tail.label):
                return CheckedFact(head, relation, tail, built.violation, edge)
        return CheckedFact(head, relation, tail, self._quick_fact_violation(head, relation, tail), edge)

    def _checked_turn_of(self, element: Node | Edge) -> CheckedTurn:
        """Check the turn whose ids a node or an edge has. One of the application's may have none, or wrong ones."""
        session_id, turn_id = element.get("session_id"), element.get("turn_id")
        if isinstance(session_id, Id) and isinstance(turn_id, Id):
            return self._checked_turn_with_ids(session_id, turn_id)
        return CheckedTurn({}, {})

    def _find_and_check_turn(self, session_id: Id, turn_id: Id) -> CheckedTurn:
        node = Session(self._memory, session_id).turn(turn_id)
        return self.check_turn(node) if node else CheckedTurn({}, {})

    def _check_identity(self, identity: Identity, text: str) -> CheckedEntity:
        violation = None if identity.declared else _undeclared_type(identity.label)
        return CheckedEntity(entity_key(self._memory.names, identity), identity.label, text, violation=violation)

    def _quick_type_violation(self, label: str) -> str | None:
        return None if self._vocabulary.adopted.find("node", label) else _undeclared_type(label)

    def _quick_fact_violation(self, head: CheckedEntity, relation: str, tail: CheckedEntity) -> str | None:
        if relation == UNTYPED:
            return None
        return self._vocabulary.violation(relation, self._as_end(head), self._as_end(tail), self._adopted_number)

    def _as_end(self, entity: CheckedEntity) -> End:
        """Return an entity as the end of a relation, under the adopted version's own label for its type."""
        node_type = self._vocabulary.adopted.find("node", entity.label)
        label = node_type.label if node_type else entity.label
        return End(label, entity.violation is None)


def _undeclared_type(label: str) -> str:
    return f"type {label} is not declared"
