"""What a preview found, and what it did not."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from hygm_client.local.local_memory import LocalMemory
from hygm_client.results import Fact, Report
from hygm_procedures import calls
from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.pronouns import Dropped, resolve
from hygm_procedures.facts.turn_facts import TurnFacts
from hygm_procedures.ontology.labels import USER

EXAMPLES = 3

_WHY = {
    Dropped.ASSISTANT: "the assistant, who has no node",
    Dropped.NO_SPEAKER: "first person in a turn that names no speaker",
    Dropped.PRONOUN: "a pronoun that could be anyone",
    Dropped.DROPPED_END: "a relation with an end that was dropped",
    Dropped.SELF_LOOP: "a relation from an entity to itself",
}


class Drop(BaseModel):
    reason: str
    why: str
    count: int
    examples: list[str]


class Findings(BaseModel):
    """`unlinked` has the commonest mentions that are in no fact, which is where a relation may be missing."""

    facts: list[Fact]
    turns_with_a_mention: int
    turns_with_a_fact: int
    unlinked: list[str]
    dropped: list[Drop]
    report: Report


def findings_in(scratch: LocalMemory) -> Findings:
    turns, unlinked = list(scratch.turns()), Counter[str]()
    dropped: dict[Dropped, Counter[str]] = defaultdict(Counter)
    for turn, derived in turns:
        linked = {end for fact in derived.facts.values() for end in (fact.head, fact.tail)}
        unlinked.update(f"{each.text} ({key.label})" for key, each in derived.entities.items() if key not in linked)
        for reason, words in _dropped(turn, derived):
            dropped[reason][words] += 1
    return Findings(
        facts=scratch.facts(),
        turns_with_a_mention=sum(any(derived.referents) for _, derived in turns),
        turns_with_a_fact=sum(bool(derived.facts) for _, derived in turns),
        unlinked=[text for text, _ in unlinked.most_common(10)],
        dropped=[
            Drop(reason=reason.value, why=why, count=seen.total(), examples=list(dict(seen.most_common(EXAMPLES))))
            for reason, why in _WHY.items()
            if (seen := dropped[reason])
        ],
        report=scratch.call(calls.conformance.ontology_report),
    )


def _dropped(turn: Turn, derived: TurnFacts) -> Iterator[tuple[Dropped, str]]:
    words = [turn.text[span.start : span.end] for span in turn.extraction.entities]
    for text, referent in zip(words, derived.referents, strict=True):
        if referent is None and isinstance(reason := resolve(USER, text, turn.role, turn.speaker), Dropped):
            yield reason, text
    for relation in turn.extraction.relations:
        head, tail = derived.referents[relation.head], derived.referents[relation.tail]
        if head is None or tail is None or head == tail:
            reason = Dropped.SELF_LOOP if head and tail else Dropped.DROPPED_END
            yield reason, f"{words[relation.head]} {relation.label} {words[relation.tail]}"
