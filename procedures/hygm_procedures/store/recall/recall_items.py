"""Reads a user's index, and turns its best passages into the facts and passages that `recall` yields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from typing import Literal, NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import KEY, VECTORS, KeyKind
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.facts.superseding.timeline import Ending
from hygm_procedures.facts.turn_facts import Fact, TurnFacts, build_facts
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.recall.block import Block, Shelved
from hygm_procedures.recall.ranking import Hit
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.memory.superseding import Timelines
from hygm_procedures.store.recall import recall_index

FIT = 0.3
"""What a fact that fits the question in every way gains over its passage."""
_STEP = 1e-6


def blocks_of(memory: Memory) -> list[Block]:
    def build(shelf: Node) -> Block:
        return Block(Shelved(n.get(KEY), read_turn(n), n.get(VECTORS)) for n in recall_index.turns_on(memory, shelf))

    most = memory.settings.recall_cache_mb * 1e6
    return [
        recall_index.CACHE.get(key, shelf.get("stamp"), partial(build, shelf), most)
        for key, shelf in memory.nodes.walk(KeyKind.SHELF)
    ]


class _Source(NamedTuple):
    node: Node
    turn: Turn
    derived: TurnFacts


@dataclass
class RecallItem:
    kind: Literal["fact", "turn"]
    text: str
    score: float
    node: Node
    turn: Turn
    ending: Ending | None


class RecallItemBuilder:
    """Facts come from deriving the turns, because an entity's edges would cost all that was ever said of it.

    `in_scope` says whether the turn with a key may be shown.
    """

    def __init__(
        self, memory: Memory, vocabulary: Vocabulary, as_of: datetime | None, in_scope: Callable[[str], bool]
    ) -> None:
        self._memory = memory
        self._derive = partial(build_facts, vocabulary=vocabulary, corrections=memory.corrections(vocabulary))
        self._as_of = as_of
        self._in_scope = cache(in_scope)
        self._timelines = Timelines(memory, Trash())
        self._sources: dict[str, _Source | None] = {}
        self._rivals: dict[object, dict[object, RecallItem]] = defaultdict(dict)

    def of(self, hits: Iterable[Hit], fit: Callable[[Fact], float]) -> list[RecallItem]:
        """Best first. A passage that says no more than one of its facts is left out."""
        passages: dict[object, RecallItem] = {}
        for hit in hits:
            self._memory.graph.check_abort()
            if not (source := self._source(hit.turn)):
                continue
            text, facts = source.turn.text[hit.start : hit.end].strip(), list(_stated_in(source, hit))
            for fact in facts:
                if fit(fact):
                    self._add(source, fact, hit.score + FIT * fit(fact))
                if successor := self._successor(source, fact):
                    self._add(*successor, hit.score + _STEP)
            if not any(fit(fact) and fact.evidence == text for fact in facts):
                ending = min(filter(None, (self._ending(source, fact) for fact in facts)), default=None)
                passages.setdefault(
                    (text, ending), RecallItem("turn", text, hit.score, source.node, source.turn, ending)
                )
        facts_found = (memo for rivals in self._rivals.values() for memo in _newest_on_top(rivals.values()))
        return sorted([*facts_found, *passages.values()], key=lambda memo: -memo.score)

    def _add(self, source: _Source, fact: Fact, score: float) -> None:
        """A fact that is said twice is shown once, and in the user's words rather than the assistant's."""
        ending, tail = self._ending(source, fact), (fact.tail.label, fact.tail.name)
        memo = RecallItem("fact", _wording(source.derived, fact), score, source.node, source.turn, ending)
        rivals = self._rivals[fact.head, fact.relation, fact.single_valued or tail]
        known = rivals.setdefault(key := (tail, fact.stance, ending and ending.by), memo)
        if known.turn.role == "assistant" != memo.turn.role:
            rivals[key] = memo
        rivals[key].score = max(known.score, score)

    def _successor(self, source: _Source, fact: Fact) -> tuple[_Source, Fact] | None:
        """What holds in place of a superseded fact, however many came between."""
        if not (ending := self._ending(source, fact)):
            return None
        event = self._timelines.about(fact).last_word(ending.by, self._as_of)
        if self._in_scope(event.turn) and (later := self._source(event.turn)):
            for each in later.derived.facts.values():
                if (each.head, each.relation) == (fact.head, fact.relation) and self._timelines.states(each, event):
                    return later, each
        return None

    def _ending(self, source: _Source, fact: Fact) -> Ending | None:
        ending = self._timelines.ending(source.turn, fact)
        return ending if ending and (self._as_of is None or ending.at <= self._as_of) else None

    def _source(self, key: str) -> _Source | None:
        if key not in self._sources:
            node = self._memory.nodes.find(key)
            self._sources[key] = _Source(node, turn := read_turn(node), self._derive(turn)) if node else None
        return self._sources[key]


def _stated_in(source: _Source, hit: Hit) -> Iterator[Fact]:
    """A plan or a question is no fact, and is left to its passage."""
    extraction = source.turn.extraction
    for fact in source.derived.facts.values():
        relations = (extraction.relations[index] for index in fact.sources)
        places = (max(extraction.entities[end].start for end in (each.head, each.tail)) for each in relations)
        if fact.stance in ("asserted", "negated") and any(hit.start <= place < hit.end for place in places):
            yield fact


def _wording(derived: TurnFacts, fact: Fact) -> str:
    head, tail = (USER if end == THE_USER else derived.entities[end].text for end in (fact.head, fact.tail))
    denial = "It is not so that " * (fact.stance == "negated")
    return f'{denial}{head} {fact.relation.replace("_", " ")} {tail}: "{fact.evidence}"'


def _newest_on_top(rivals: Iterable[RecallItem]) -> list[RecallItem]:
    """Raises each above all that ended before it."""
    ordered = sorted(rivals, key=lambda memo: (memo.ending.by.moment if memo.ending else "~", memo.turn.at))
    for earlier, later in pairwise(ordered):
        later.score = max(later.score, earlier.score + _STEP)
    return ordered
