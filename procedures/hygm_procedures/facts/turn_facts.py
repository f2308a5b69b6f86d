"""The entities and facts that one turn gives under the adopted version."""

from collections import Counter
from dataclasses import dataclass, field, replace

from hygm_procedures.api.corrections import Mention
from hygm_procedures.api.spans import Relation, Span, Stance
from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import Value
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import THE_USER, Identity, identify, is_lowercase, name_of
from hygm_procedures.facts.pronouns import Dropped, Referent, resolve
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.ontology.labels import UNTYPED, USER
from hygm_procedures.ontology.vocabulary import End, Vocabulary

_FIRMNESS: dict[Stance, int] = {"hypothetical": 0, "planned": 1, "asserted": 2, "negated": 2}


@dataclass
class Entity:
    """An entity as one turn has it. `sources` index the extraction's spans, and `spelling` is the one that names it.

    It is `merged` when this turn calls it only by names that were merged into it.
    """

    identity: Identity
    text: str
    spelling: int
    value: Value | None
    merged: bool
    confidence: float = 0.0
    sources: list[int] = field(default_factory=list)


@dataclass
class Fact:
    """`sources` index the extraction's relations."""

    head: Identity
    relation: str
    tail: Identity
    stance: Stance
    single_valued: bool
    confidence: float
    evidence: str
    violation: str | None
    sources: list[int]


@dataclass
class TurnFacts:
    """`referents` has an item for each span, which is None where the span was dropped.

    `mentions` has those that name an entity, and `applied` the corrections that any of them needed.
    """

    referents: list[Identity | None] = field(default_factory=list)
    mentions: dict[int, Mention] = field(default_factory=dict)
    applied: dict[int, list[int]] = field(default_factory=dict)
    entities: dict[Identity, Entity] = field(default_factory=dict)
    facts: dict[tuple[Identity, str, Identity], Fact] = field(default_factory=dict)
    dropped: Counter[Dropped] = field(default_factory=Counter)


def build_facts(turn: Turn, vocabulary: Vocabulary, corrections: Corrections | None = None) -> TurnFacts:
    derived = TurnFacts()
    for index, span in enumerate(turn.extraction.entities):
        match _mention(span, turn, vocabulary):
            case Dropped() as reason:
                derived.dropped[reason] += 1
                derived.referents.append(None)
            case None:
                derived.referents.append(THE_USER)
            case (mention, text):
                identity = identify(mention, vocabulary)
                if corrections:
                    identity, derived.applied[index] = corrections.apply(identity, mention.session)
                derived.mentions[index] = mention
                derived.referents.append(identity)
                _add_entity(derived, Entity(identity, text, index, span.value, identity.name != mention.name), span)
    _add_facts(derived, turn, vocabulary)
    return derived


def _mention(span: Span, turn: Turn, vocabulary: Vocabulary) -> tuple[Mention, str] | Dropped | None:
    """With the text that names it. None is the user."""
    version, session, text = turn.version_of(span), short_hash(turn.session_id), turn.text[span.start : span.end]
    match resolve((vocabulary.node_type(span.label, version) or span).label, text, turn.role, turn.speaker):
        case Dropped() as reason:
            return reason
        case Referent.THE_USER:
            return None
        case Referent.THE_SPEAKER if turn.speaker:
            # A speaker's name is a name even in lowercase.
            return Mention(USER, version, name_of(turn.speaker), False, session, session), turn.speaker
    place = short_hash(turn.session_id, turn.turn_id, span.start, span.end)
    return Mention(span.label, version, name_of(text), is_lowercase(text), session, place), text


def _add_entity(derived: TurnFacts, found: Entity, span: Span) -> None:
    known = derived.entities.get(found.identity, found)
    named = found if found.merged < known.merged else known
    confidence, sources = max(known.confidence, span.confidence), known.sources
    sources.append(found.spelling)
    derived.entities[found.identity] = replace(named, confidence=confidence, sources=sources)


def _add_facts(derived: TurnFacts, turn: Turn, vocabulary: Vocabulary) -> None:
    """Where a turn states a fact twice, its last firm word counts."""
    spans, sentences = turn.extraction.entities, Sentences(turn.text)

    def weight(relation: Relation) -> tuple[int, int, float]:
        place = max(spans[relation.head].start, spans[relation.tail].start)
        return _FIRMNESS[relation.stance or "asserted"], place, relation.confidence

    for index, relation in sorted(enumerate(turn.extraction.relations), key=lambda each: weight(each[1]), reverse=True):
        head, tail = derived.referents[relation.head], derived.referents[relation.tail]
        if head is None or tail is None:
            derived.dropped[Dropped.DROPPED_END] += 1
        elif head == tail:
            derived.dropped[Dropped.SELF_LOOP] += 1
        else:
            label, single, violation = _judge(relation, head, tail, turn, vocabulary)
            ends = (spans[relation.head], spans[relation.tail])
            evidence = sentences.around(min(end.start for end in ends), max(end.end for end in ends))
            found = Fact(head, label, tail, relation.stance or "asserted", single, 0.0, evidence, violation, [])
            fact = derived.facts.setdefault((head, label, tail), found)
            fact.confidence = max(fact.confidence, relation.confidence)
            fact.sources.append(index)


def _judge(
    relation: Relation, head: Identity, tail: Identity, turn: Turn, vocabulary: Vocabulary
) -> tuple[str, bool, str | None]:
    """The canonical label, whether it is single-valued, and the violation. An untyped relation breaks nothing."""
    if relation.label == UNTYPED:
        return UNTYPED, False, None
    version = turn.version_of(relation)
    relation_type = vocabulary.relation_type(relation.label, version)
    violation = vocabulary.violation(
        relation.label, End(head.label, head.declared), End(tail.label, tail.declared), version
    )
    single = bool(relation_type and relation_type.single_valued and not violation)
    return (relation_type or relation).label, single, violation
