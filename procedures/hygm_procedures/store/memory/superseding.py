"""Keeps `superseded_at` right on facts, without walking the user's node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import EVENTS, KEY, KeyKind
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.superseding.timeline import TAIL_LENGTH, Ending, Event, Timeline, event_of, moment_of
from hygm_procedures.facts.turn_facts import Fact
from hygm_procedures.store.graph.protocol import Edge, Node, incoming, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import entity_key, is_derived
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.timeline_nodes import read_timeline, save_timeline

THE_USERS_KEY = "-" * TAIL_LENGTH


class Subject(NamedTuple):
    """What one timeline is about. `head` is an entity's key, or `THE_USERS_KEY`."""

    head: str
    relation: str


class Timelines:
    """A subject has a node only once it has an event. A turn lists its own events, so that they can be taken back."""

    def __init__(self, memory: Memory, trash: Trash) -> None:
        self._memory = memory
        self._trash = trash
        self._read: dict[Subject, Timeline] = {}
        self._affected: dict[Subject, set[str]] = defaultdict(set)
        self._earliest_change: dict[Subject, datetime] = {}
        self._written: list[Edge] = []

    def note(self, node: Node, turn: Turn, facts: Iterable[tuple[Fact, Edge]]) -> None:
        """Takes a turn's facts in place of those that it had."""
        events = set()
        for fact, edge in facts:
            self._written.append(edge)
            if fact.stance == "negated" or (fact.stance == "asserted" and fact.single_valued):
                moment = moment_of(turn.at, turn.session_id, turn.position)
                event = Event(
                    moment, fact.stance == "negated", self._key(edge.end)[:TAIL_LENGTH], turn.at, node.get(KEY)
                )
                events.add(f"{self._key(edge.start)} {edge.type} {turn.role == 'assistant':d} {event.as_line()}")
        for each in sorted(events.symmetric_difference(node.get(EVENTS) or ())):
            head, relation, echo, line = each.split()
            subject = Subject(head, relation)
            self._affected[subject] |= self.of(subject).change(line, echo=echo == "1", adding=each in events)
            at = event_of(line).at
            self._earliest_change[subject] = min(at, self._earliest_change.get(subject, at))
        update(node, {EVENTS: tuple(sorted(events)) or None})

    def finish(self) -> None:
        self.save()
        for subject, tails in self._affected.items():
            if tails:
                self.settle(self._affected_facts(subject, tails))
        self.settle(self._written)

    def save(self) -> None:
        """Store the changed timelines, without bringing any fact in line with them."""
        for subject in self._affected:
            save_timeline(self._memory, self._timeline_key(subject), self.of(subject), self._trash)

    def settle(self, edges: Iterable[Edge]) -> None:
        """Give each of these facts the `superseded_at` that its timeline implies."""
        due = []
        for edge in edges:
            timeline = self.of(Subject(self._key(edge.start), edge.type))
            if (timeline.said.lines or timeline.echoed.lines) and edge.get("stance") == "asserted":
                due.append((moment_of(*map(edge.get, ("valid_at", "session_id", "position"))), timeline, edge))
            else:
                update(edge, {"superseded_at": None})
        for moment, timeline, edge in sorted(due, key=lambda item: item[0]):
            tail, echo = self._key(edge.end)[:TAIL_LENGTH], edge.get("role") == "assistant"
            ending: Ending | None = timeline.ending(edge.get("valid_at"), moment, tail, echo=echo)
            update(edge, {"superseded_at": ending and ending.at})

    def of(self, subject: Subject) -> Timeline:
        if subject not in self._read:
            self._read[subject] = read_timeline(self._memory, self._timeline_key(subject))
        return self._read[subject]

    def about(self, fact: Fact) -> Timeline:
        return self.of(Subject(self._key_of(fact.head), fact.relation))

    def ending(self, turn: Turn, fact: Fact) -> Ending | None:
        """What its edge's `superseded_at` comes from."""
        if fact.stance != "asserted":
            return None
        timeline = self.about(fact)
        moment = moment_of(turn.at, turn.session_id, turn.position)
        return timeline.ending(turn.at, moment, self._key_of(fact.tail)[:TAIL_LENGTH], echo=turn.role == "assistant")

    def states(self, fact: Fact, event: Event) -> bool:
        """Whether a fact of the event's turn, head and relation is the one that it stands for."""
        return self._key_of(fact.tail).startswith(event.tail) and event.negated == (fact.stance == "negated")

    def _key_of(self, identity: Identity) -> str:
        return THE_USERS_KEY if identity == THE_USER else entity_key(self._memory.names, identity)

    def _timeline_key(self, subject: Subject) -> str:
        return self._memory.names.key(KeyKind.TIMELINE, *subject)

    def _affected_facts(self, subject: Subject, tails: set[str]) -> Iterator[Edge]:
        """Yield the facts on these tails, apart from those that had ended before anything that has changed."""
        if subject.head == THE_USERS_KEY:
            ends = (node for tail in tails for _, node in self._memory.nodes.walk(tail))
            edges: Iterable[Edge] = (edge for node in ends for edge in incoming(node, subject.relation))
        else:
            head = self._memory.nodes.find(subject.head)
            edges = (edge for edge in (head.out_edges() if head else ()) if edge.type == subject.relation)
        for edge in self._trash.kept(edges):
            ended = edge.get("superseded_at")
            if isinstance(ended, datetime) and ended.tzinfo and ended < self._earliest_change[subject]:
                continue
            if is_derived(edge) and self._key(edge.end)[:TAIL_LENGTH] in tails:
                yield edge

    def _key(self, end: Node) -> str:
        return THE_USERS_KEY if end.id == self._memory.user.id else end.get(KEY) or ""
