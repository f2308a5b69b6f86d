"""Collects what a preview extracted, and what it left unlinked or dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from hygm_client.local.local_memory import LocalMemory
from hygm_client.results import Fact, Report
from hygm_procedures import calls
from hygm_procedures.api.spans import Relation
from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.pronouns import Dropped
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.turn_facts import TurnFacts

_MAX_EXAMPLES = 3
_MAX_UNLINKED = 10

_EXPLANATIONS = {
    Dropped.ASSISTANT: "the assistant, who has no node",
    Dropped.NO_SPEAKER: "first person in a turn that names no speaker",
    Dropped.PRONOUN: "a pronoun that could be anyone",
    Dropped.DROPPED_END: "a relation whose head or tail was dropped",
    Dropped.SELF_LOOP: "a relation from an entity to itself",
    Dropped.QUOTED: "a relation in words that are not the speaker's own",
    Dropped.UNSUPPORTED: "a relation that the verifier does not find in the text",
}
_NOT_IN_TEXT = "a span that the LLM quoted, but that is not in the text"


class Drop(BaseModel):
    """The spans or relations that were dropped for one reason. `why` explains `reason` to a reader."""

    reason: str
    why: str
    count: int
    examples: list[str]


class Refusal(BaseModel):
    """A relation that the model found, and that made no fact. A quoted one has no `support`, the verifier's score."""

    reason: str
    relation: str
    support: float | None
    sentence: str


class Findings(BaseModel):
    """A preview's results. `unlinked` has the most common mentions in no fact, where a relation may be missing."""

    facts: list[Fact]
    turns_with_a_mention: int
    turns_with_a_fact: int
    unlinked: list[str]
    dropped: list[Drop]
    refused: list[Refusal]
    report: Report


def findings_in(memory: LocalMemory) -> Findings:
    """Return the findings for the turns that have been ingested into the memory."""
    turns = list(memory.turns())
    unlinked: Counter[str] = Counter()
    dropped_texts: dict[Dropped, Counter[str]] = defaultdict(Counter)
    for turn, turn_facts in turns:
        unlinked.update(_unlinked_entities(turn_facts))
        for reason, text in _dropped_spans_and_relations(turn, turn_facts):
            dropped_texts[reason][text] += 1
    drops = _summarise_drops(dropped_texts)
    if not_in_text := sum(turn_facts.not_in_text for _, turn_facts in turns):
        drops.append(Drop(reason=Dropped.NOT_IN_TEXT.value, why=_NOT_IN_TEXT, count=not_in_text, examples=[]))
    return Findings(
        facts=memory.facts(),
        turns_with_a_mention=sum(1 for _, turn_facts in turns if any(turn_facts.referents)),
        turns_with_a_fact=sum(1 for _, turn_facts in turns if turn_facts.facts),
        unlinked=[text for text, _ in unlinked.most_common(_MAX_UNLINKED)],
        dropped=drops,
        refused=[refusal for turn, turn_facts in turns for refusal in _refusals(turn, turn_facts)],
        report=memory.call(calls.conformance.ontology_report),
    )


def _unlinked_entities(turn_facts: TurnFacts) -> Iterator[str]:
    """Yield the text and type of each entity that the turn mentions but states no fact about."""
    linked = set()
    for fact in turn_facts.facts.values():
        linked.update([fact.head, fact.tail])
    for identity, entity in turn_facts.entities.items():
        if identity not in linked:
            yield f"{entity.text} ({identity.label})"


def _dropped_spans_and_relations(turn: Turn, turn_facts: TurnFacts) -> Iterator[tuple[Dropped, str]]:
    """Yield the reason and the text of each span and each relation that was dropped from the turn."""
    for index, reason in turn_facts.dropped_spans.items():
        yield reason, _span_text(turn, index)
    for index, reason in sorted(turn_facts.dropped_relations.items()):
        yield reason, _relation_text(turn, turn.extraction.relations[index])


def _refusals(turn: Turn, turn_facts: TurnFacts) -> Iterator[Refusal]:
    """Yield each relation of the turn that was dropped as quoted or as unsupported."""
    sentences = Sentences(turn.text)
    for index, reason in sorted(turn_facts.dropped_relations.items()):
        if reason not in (Dropped.QUOTED, Dropped.UNSUPPORTED):
            continue
        relation = turn.extraction.relations[index]
        head, tail = turn.extraction.entities[relation.head], turn.extraction.entities[relation.tail]
        yield Refusal(
            reason=reason.value,
            relation=_relation_text(turn, relation),
            support=relation.support,
            sentence=sentences.around(min(head.start, tail.start), max(head.end, tail.end)),
        )


def _span_text(turn: Turn, index: int) -> str:
    span = turn.extraction.entities[index]
    return turn.text[span.start : span.end]


def _relation_text(turn: Turn, relation: Relation) -> str:
    return f"{_span_text(turn, relation.head)} {relation.label} {_span_text(turn, relation.tail)}"


def _summarise_drops(dropped_texts: dict[Dropped, Counter[str]]) -> list[Drop]:
    """Return a `Drop` for each reason that occurred, with its most common texts as examples."""
    drops = []
    for reason, explanation in _EXPLANATIONS.items():
        if texts := dropped_texts.get(reason):
            examples = [text for text, _ in texts.most_common(_MAX_EXAMPLES)]
            drops.append(Drop(reason=reason.value, why=explanation, count=texts.total(), examples=examples))
    return drops
