"""Turns the best passages of a search into the facts and passages that `recall` yields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.facts import current
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.superseding.timeline import Ending, Event
from hygm_procedures.facts.turn_facts import Fact, TurnFacts, build_facts
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.recall.ranking import Hit
from hygm_procedures.store.graph.protocol import Edge, Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.fact_reader import statement_order, user_statements_of
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.memory.superseding import Timelines

FIT_BONUS = 0.3
"""How much higher than its passage a fact scores when it fits the question in every way."""
_TIE_BREAK = 1e-6
"""Just enough of a score to put one item above another."""
_AFTER_EVERY_MOMENT = "~"


@dataclass
class RecallItem:
    """One row of `recall`: a fact, or a passage of a turn. `ending` says what has superseded it, if anything."""

    kind: Literal["fact", "turn"]
    text: str
    score: float
    node: Node
    turn: Turn
    ending: Ending | None


class _LoadedTurn(NamedTuple):
    node: Node
    turn: Turn
    turn_facts: TurnFacts


class _Statement(NamedTuple):
    """A fact as one turn states it, with what had ended it by the time that is asked about."""

    source: _LoadedTurn
    fact: Fact
    ending: Ending | None


class _Topic(NamedTuple):
    """What is equal for the facts that can supersede each other. A single-valued relation has None as its tail."""

    head: Identity
    relation: str
    tail: tuple[str, str] | None


class _RowKey(NamedTuple):
    """What is equal for the statements that are shown as one row. A tail is given by its type and its name."""

    topic: _Topic
    tail: tuple[str, str]
    stance: str
    ended_by: Event | None


@dataclass
class _FactRow:
    statement: _Statement
    score: float


class _Passage(NamedTuple):
    """A hit's item, and the keys of the fact rows that would say all that it does."""

    item: RecallItem
    repeated_by: list[_RowKey]


class RecallItemBuilder:
    """Builds the items of one `recall`, by the rules in `facts/current.py`.

    Facts are built from the turns that were found, because reading an entity's edges would cost all that was ever said
    of it. Edges are read only for a fact that was found in the assistant's words alone.

    `in_scope` tells whether the turn with a key may be shown.
    """

    def __init__(
        self, memory: Memory, vocabulary: Vocabulary, as_of: datetime | None, in_scope: Callable[[str], bool]
    ) -> None:
        self._memory = memory
        self._vocabulary = vocabulary
        self._corrections = memory.corrections(vocabulary)
        self._as_of = as_of
        self._in_scope = cache(in_scope)
        self._timelines = Timelines(memory, Trash())
        self._loaded_turns: dict[str, _LoadedTurn | None] = {}
        self._fact_rows: dict[_RowKey, _FactRow] = {}

    def build(self, hits: Iterable[Hit], fit: Callable[[Fact], float]) -> list[RecallItem]:
        """Return the items for these hits, best first. `fit` says how well a fact fits the question, from 0 to 1.

        A passage that says no more than one of the fact rows is left out.
        """
        passages = []
        for hit in hits:
            self._memory.graph.check_abort()
            if source := self._load_turn(hit.turn):
                passages.append(self._read_hit(source, hit, fit))
        self._replace_echoes()
        items = [*self._fact_items(), *self._passage_items(passages)]
        return sorted(items, key=lambda item: -item.score)

    def _read_hit(self, source: _LoadedTurn, hit: Hit, fit: Callable[[Fact], float]) -> _Passage:
        """Add rows for a hit's facts that fit the question and for what has superseded any, and return its passage."""
        text = source.turn.text[hit.start : hit.end].strip()
        repeated_by = []
        endings = []
        for fact in _firm_facts_in(source, hit):
            statement = self._statement(source, fact)
            if fact_fit := fit(fact):
                self._add_row(statement, hit.score + FIT_BONUS * fact_fit)
                if fact.evidence == text:
                    repeated_by.append(_row_key(statement))
            # A passage about the past is as true as it ever was.
            if statement.ending and "past" not in fact.marks:
                endings.append(statement.ending)
                self._add_successor(statement, hit.score)
        item = RecallItem(
            "turn", text, hit.score, source.node, source.turn, min(endings, key=_ending_order, default=None)
        )
        return _Passage(item, repeated_by)

    def _add_row(self, statement: _Statement, score: float) -> None:
        """Add a fact's row. One that is said twice is shown once, with its best score, in the user's words if any."""
        row = self._fact_rows.setdefault(_row_key(statement), _FactRow(statement, score))
        row.score = max(row.score, score)
        if _is_by_assistant(row.statement) and not _is_by_assistant(statement):
            row.statement = statement

    def _add_successor(self, statement: _Statement, score: float) -> None:
        """Add a row just above `score` for what holds in place of a superseded fact, however many came between."""
        if statement.ending is None:
            return
        fact = statement.fact
        event = self._timelines.timeline_of(fact).last_word(statement.ending.by, self._as_of)
        for candidate in self._statements_on_subject(event.turn, fact):
            if self._timelines.is_event_of(event, candidate.fact):
                self._add_row(candidate, score + _TIE_BREAK)
                return

    def _replace_echoes(self) -> None:
        """Drop each row in the assistant's words that the user has spoken on, and show the user's last firm word."""
        for key, row in list(self._fact_rows.items()):
            if not _is_by_assistant(row.statement):
                continue
            user_edges = user_statements_of(self._memory, row.statement.fact, self._as_of)
            if not user_edges:
                continue
            del self._fact_rows[key]
            if replacement := self._last_firm_statement(user_edges, row.statement.fact):
                self._add_row(replacement, row.score)
                self._add_successor(replacement, row.score)

    def _last_firm_statement(self, edges: list[Edge], fact: Fact) -> _Statement | None:
        """Return the last assertion or negation among a fact's edges, unless its turn may not be shown."""
        firm_edges = [edge for edge in edges if current.is_firm(edge.get("stance"))]
        if not firm_edges:
            return None
        edge = max(firm_edges, key=statement_order)
        turn_key = self._memory.names.key(KeyKind.TURN, edge.get("session_id"), edge.get("turn_id"))
        for candidate in self._statements_on_subject(turn_key, fact):
            if _tail_of(candidate.fact) == _tail_of(fact) and candidate.fact.stance == edge.get("stance"):
                return candidate
        return None

    def _statements_on_subject(self, turn_key: str, fact: Fact) -> Iterator[_Statement]:
        """Yield a turn's statements that have this fact's head and relation. Yield none if it may not be shown."""
        source = self._load_turn(turn_key) if self._in_scope(turn_key) else None
        if source is None:
            return
        for candidate in source.turn_facts.facts.values():
            if (candidate.head, candidate.relation) == (fact.head, fact.relation):
                yield self._statement(source, candidate)

    def _fact_items(self) -> list[RecallItem]:
        items_by_topic = defaultdict(list)
        for key, row in self._fact_rows.items():
            source, fact, ending = row.statement
            text = _wording(source.turn_facts, fact)
            items_by_topic[key.topic].append(RecallItem("fact", text, row.score, source.node, source.turn, ending))
        return [item for items in items_by_topic.values() for item in _score_newer_above_older(items)]

    def _passage_items(self, passages: list[_Passage]) -> list[RecallItem]:
        """Return the passages that no fact row repeats. Of those with the same text and ending, the first is kept."""
        items: dict[tuple[str, Ending | None], RecallItem] = {}
        for item, repeated_by in passages:
            if not any(key in self._fact_rows for key in repeated_by):
                items.setdefault((item.text, item.ending), item)
        return list(items.values())

    def _statement(self, source: _LoadedTurn, fact: Fact) -> _Statement:
        ending = self._timelines.ending(source.turn, fact)
        if ending and not current.has_ended(ending.at, self._as_of):
            ending = None
        return _Statement(source, fact, ending)

    def _load_turn(self, key: str) -> _LoadedTurn | None:
        """Return the turn with this key and its facts, which are built once. Return None if there is no such turn."""
        if key not in self._loaded_turns:
            self._loaded_turns[key] = None
            if node := self._memory.nodes.find(key):
                turn = read_turn(node)
                turn_facts = build_facts(turn, self._vocabulary, self._corrections)
                self._loaded_turns[key] = _LoadedTurn(node, turn, turn_facts)
        return self._loaded_turns[key]


def _firm_facts_in(source: _LoadedTurn, hit: Hit) -> Iterator[Fact]:
    """Yield the facts that a hit's passage asserts or negates. A plan or a question is left to its passage.

    A fact is in the passage where the later of its two ends starts.
    """
    spans, relations = source.turn.extraction.entities, source.turn.extraction.relations
    for fact in source.turn_facts.facts.values():
        if not current.is_firm(fact.stance):
            continue
        for relation_index in fact.sources:
            relation = relations[relation_index]
            offset = max(spans[relation.head].start, spans[relation.tail].start)
            if hit.start <= offset < hit.end:
                yield fact
                break


def _ending_order(ending: Ending) -> tuple[datetime, str]:
    return ending.at, ending.by.as_line()


def _is_by_assistant(statement: _Statement) -> bool:
    return current.is_assistant(statement.source.turn.role)


def _tail_of(fact: Fact) -> tuple[str, str]:
    return fact.tail.label, fact.tail.name


def _row_key(statement: _Statement) -> _RowKey:
    fact, ending = statement.fact, statement.ending
    topic = _Topic(fact.head, fact.relation, None if fact.single_valued else _tail_of(fact))
    return _RowKey(topic, _tail_of(fact), fact.stance, ending.by if ending else None)


def _wording(turn_facts: TurnFacts, fact: Fact) -> str:
    """Return a fact as a sentence, followed by the words that state it."""
    head, tail = (USER if end == THE_USER else turn_facts.entities[end].text for end in (fact.head, fact.tail))
    sentence = f"{head} {fact.relation.replace('_', ' ')} {tail}"
    if fact.stance == "negated":
        sentence = f"It is not so that {sentence}"
    elif "past" in fact.marks:
        sentence = f"It was once so that {sentence}"
    return f'{sentence}: "{fact.evidence}"'


def _score_newer_above_older(items: Iterable[RecallItem]) -> list[RecallItem]:
    """Raise the score of each of one topic's facts above those of all that ended before it, and return the facts."""

    def end_and_start(item: RecallItem) -> tuple[str, datetime]:
        end = item.ending.by.moment if item.ending else _AFTER_EVERY_MOMENT
        return end, item.turn.at

    oldest_first = sorted(items, key=end_and_start)
    for earlier, later in pairwise(oldest_first):
        later.score = max(later.score, earlier.score + _TIE_BREAK)
    return oldest_first
