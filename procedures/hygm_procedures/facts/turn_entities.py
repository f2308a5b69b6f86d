"""Finds what each span of a turn refers to: an entity, the user, or nothing."""

from dataclasses import dataclass, field

from hygm_procedures.api.corrections import Mention
from hygm_procedures.api.spans import Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import Value
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import THE_USER, Identity, identify, is_lowercase, name_of
from hygm_procedures.facts.people.descriptions import find_descriptions
from hygm_procedures.facts.people.languages import in_english
from hygm_procedures.facts.pronouns import Dropped, Referent, resolve
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.vocabulary import Vocabulary


@dataclass
class Entity:
    """An entity, as one turn mentions it."""

    identity: Identity
    text: str
    spelling: int
    """The index of the span that `text` and `value` come from."""
    value: Value | None
    merged: bool
    """Whether the turn uses only names that a correction has merged into this entity, and never its own name."""
    lacks_capitals: bool = False
    """Whether `text` is a name that was typed in lowercase."""
    confidence: float = 0.0
    sources: list[int] = field(default_factory=list)
    """The indexes of the extraction's spans that mention it."""


@dataclass
class TurnEntities:
    """What the spans of one turn refer to."""

    referents: list[Identity | None] = field(default_factory=list)
    """What each span refers to, in the order of the spans. A span that was dropped has None."""
    mentions: dict[int, Mention] = field(default_factory=dict)
    """The mention of each span that names an entity, by the span's index."""
    applied: dict[int, list[int]] = field(default_factory=dict)
    """The numbers of the corrections that were applied to each of those spans, by the span's index."""
    entities: dict[Identity, Entity] = field(default_factory=dict)
    dropped_spans: dict[int, Dropped] = field(default_factory=dict)
    """Why each span that gave no entity was dropped, by the span's index."""


def add_entities(result: TurnEntities, turn: Turn, vocabulary: Vocabulary, corrections: Corrections) -> None:
    """Record what each span refers to, and add the entities that the spans name."""
    for index, span in enumerate(turn.extraction.entities):
        referent = _resolve_span(span, turn, vocabulary)
        if isinstance(referent, Dropped):
            result.dropped_spans[index] = referent
            result.referents.append(None)
            continue
        if referent is Referent.THE_USER:
            result.referents.append(THE_USER)
            continue

        mention, text = _mention_and_text(span, referent, turn)
        if referent is not Referent.AS_TYPED and corrections.people.is_the_user(mention.name):
            result.referents.append(THE_USER)
            continue
        if referent is Referent.A_PERSON and span.meaning:
            mention = corrections.with_a_relatives_name(mention)
        identity, result.applied[index] = corrections.apply(identify(mention, vocabulary), mention.session)
        result.mentions[index] = mention
        result.referents.append(identity)
        entity = Entity(
            identity=identity,
            text=text,
            spelling=index,
            value=span.value,
            merged=identity.name != name_of(text),
            lacks_capitals=span.meaning is not None and not span.meaning.in_session and is_lowercase(text),
            confidence=span.confidence,
            sources=[index],
        )
        _add_entity(result.entities, entity)


def is_corrected_as_worded(span: Span, turn: Turn, vocabulary: Vocabulary, corrections: Corrections) -> bool:
    """Tell whether a correction is about the entity that the bare words of a description or lowercase name give."""
    words = turn.text[span.start : span.end]
    if span.meaning is None or not (is_lowercase(words) or find_descriptions(words)):
        return False
    mention, _ = _mention_and_text(span.replace(meaning=None), Referent.AS_TYPED, turn)
    return corrections.is_about(identify(mention, vocabulary))


def _resolve_span(span: Span, turn: Turn, vocabulary: Vocabulary) -> Referent | Dropped:
    """Return what the span refers to, or the reason to drop it. A label that is an alias counts as its type."""
    if span.pronoun and span.meaning is None:
        return Dropped.PRONOUN
    node_type = vocabulary.node_type(_label_of(span), turn.version_of(span))
    label = node_type.label if node_type else _label_of(span)
    words = span.meaning.words if span.meaning else turn.text[span.start : span.end]
    # Format 1 knew only the English pronouns.
    return resolve(label, in_english(words) if turn.extraction.judged else words, turn.role, turn.speaker)


def _label_of(span: Span) -> str:
    return span.meaning.label if span.meaning and span.meaning.label else span.label


def _mention_and_text(span: Span, referent: Referent, turn: Turn) -> tuple[Mention, str]:
    """Return the span's mention, and the text that names its entity. For a speaker's "I", that is their name."""
    version = turn.version_of(span)
    session = short_hash(turn.session_id)
    if referent is Referent.THE_SPEAKER and turn.speaker:
        # A speaker's name counts as a proper name even if it is written in lowercase.
        mention = Mention(USER, version, name_of(turn.speaker), lowercase=False, session=session, place=session)
        return mention, turn.speaker
    text = span.meaning.words if span.meaning else turn.text[span.start : span.end]
    stays_in_session = bool(span.meaning.in_session) if span.meaning else is_lowercase(text)
    place = short_hash(turn.session_id, turn.turn_id, span.start, span.end)
    return Mention(_label_of(span), version, name_of(text), stays_in_session, session, place), text


def _add_entity(entities: dict[Identity, Entity], entity: Entity) -> None:
    """Add the entity of one span, or combine it with the same entity from the turn's earlier spans.

    The first span gives the entity its text, but the entity's own name beats a merged one, and capitals beat none.
    """
    earlier = entities.get(entity.identity)
    if earlier is None:
        entities[entity.identity] = entity
        return
    earlier.confidence = max(earlier.confidence, entity.confidence)
    earlier.sources.extend(entity.sources)
    if (entity.merged, entity.lacks_capitals) < (earlier.merged, earlier.lacks_capitals):
        earlier.text = entity.text
        earlier.spelling = entity.spelling
        earlier.value = entity.value
        earlier.merged = entity.merged
        earlier.lacks_capitals = entity.lacks_capitals
