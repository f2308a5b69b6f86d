"""Judges an extraction by rules: which relations are the speaker's own words, in what stance, and what they end."""

from functools import cached_property

from hygm_procedures.api.spans import Extraction, Mark, Relation, Span, Stance
from hygm_procedures.api.values import VALUE_TYPES
from hygm_procedures.facts import endings, tense
from hygm_procedures.facts.clauses import Clause, clause_of
from hygm_procedures.facts.people.languages import in_english
from hygm_procedures.facts.pronouns import is_pronoun
from hygm_procedures.facts.quotation import Quotations
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.stance import judge
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.statements import is_event
from hygm_procedures.ontology.types import NodeType, Ontology, RelationType

_PET_LABELS = ("Pet", "Animal")


class TurnText:
    """One turn's text under an ontology, with what the rules have found out about it so far."""

    def __init__(self, text: str, ontology: Ontology) -> None:
        self.text = text
        self.sentences = Sentences(text)
        self.quotations = Quotations(text)
        self.ontology = ontology

    def relation_type(self, label: str) -> RelationType:
        """Return the relation type with this label or alias. One that is not declared has only its label."""
        for relation_type in self.ontology.relation_types:
            if label in relation_type.names:
                return relation_type
        return RelationType(label=label)

    def node_type(self, label: str) -> NodeType | None:
        return self._node_types.get(label)

    @cached_property
    def _node_types(self) -> dict[str, NodeType]:
        return {name: node_type for node_type in self.ontology.entity_types for name in node_type.names}

    def is_person(self, span: Span) -> bool:
        node_type = self.node_type(span.label)
        return (node_type.label if node_type else span.label) in (USER, PERSON)

    def is_pet(self, span: Span) -> bool:
        return span.label in _PET_LABELS

    def clause(self, extraction: Extraction, relation: Relation) -> Clause:
        return clause_of(self.sentences, extraction.entities[relation.head], extraction.entities[relation.tail])

    def words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def words_in_english(self, span: Span) -> str:
        """Return a span's words, but "I" for a person's "ich" or "je"."""
        return in_english(self.words(span)) if self.is_person(span) else self.words(span)


def judge_by_rules(turn: TurnText, extraction: Extraction) -> Extraction:
    """Return the extraction with its pronouns marked, and each relation given a stance or refused as quoted."""
    spans = tuple(_with_pronoun_marked(turn, span) for span in extraction.entities)
    relations = tuple(_judge_relation(turn, extraction, relation) for relation in extraction.relations)
    return extraction.replace(entities=spans, relations=relations, judged=True, verified=None)


def _with_pronoun_marked(turn: TurnText, span: Span) -> Span:
    """Mark "it" or "there" where it is typed as a thing. A person's pronoun is resolved later."""
    if not turn.is_person(span) and span.label not in VALUE_TYPES and is_pronoun(turn.words(span)):
        return span.replace(pronoun=True)
    return span


def _judge_relation(turn: TurnText, extraction: Extraction, relation: Relation) -> Relation:
    if extraction.origin == "supplied" and relation.stance is not None:
        return relation.replace(own_stance=True)
    clause = turn.clause(extraction, relation)
    relation_type = turn.relation_type(relation.label)
    stance = judge(clause, relation_type)
    # A rebuttal has to report what it rebuts.
    is_reported = turn.quotations.is_reported(clause) and not endings.is_rebutted(clause)
    is_quoted = is_reported or turn.quotations.is_set_apart(clause)
    return relation.replace(
        stance=stance,
        refused="quoted" if is_quoted else None,
        support=None,
        marks=marks_of(clause, relation_type, stance),
    )


def marks_of(clause: Clause, relation_type: RelationType, stance: Stance) -> tuple[Mark, ...] | None:
    """Return the marks that a clause gives a relation in this stance, if any."""
    if stance == "asserted" and not is_event(relation_type) and tense.is_past_state(clause, relation_type):
        return ("past", "ends_earlier") if tense.says_it_stopped(clause) else ("past",)
    if stance in ("negated", "hypothetical") and (endings.calls_off(clause) or endings.is_rebutted(clause)):
        return ("cancels",)
    return None
