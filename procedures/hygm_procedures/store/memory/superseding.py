"""Keeps `superseded_at` right on fact edges, without walking the user's node.

The rules are in `facts/superseding/`, and `timeline_nodes` stores the timelines.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import KEY, KeyKind
from hygm_procedures.facts import current
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.superseding.timeline import TAIL_LENGTH, Ending, Event, Timeline, event_of, moment_of
from hygm_procedures.facts.turn_facts import Fact
from hygm_procedures.store.graph.protocol import Edge, Node, incoming, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import entity_key, is_derived, namesake_prefix
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.stored_nodes import StoredTurn
from hygm_procedures.store.memory.timeline_nodes import read_timeline, save_timeline

THE_USERS_KEY = "-" * TAIL_LENGTH
"""What a timeline has in place of an entity's key when the head or the tail is the user."""


class Subject(NamedTuple):
    """What one timeline is about. `head` is an entity's key, or `THE_USERS_KEY`."""

    head: str
    relation: str


def moment_of_edge(edge: Edge) -> str:
    """Return the moment of the turn that states a fact edge."""
    return moment_of(edge.get("valid_at"), edge.get("session_id"), edge.get("position"))


class Timelines:
    """Reads and changes one user's timelines, and sets `superseded_at` from them.

    A subject's timeline has a node only once it has an event. Each turn lists its own events, so that they can be
    removed again when the turn changes.
    """

    def __init__(self, memory: Memory, trash: Trash) -> None:
        self._memory = memory
        self._trash = trash
        self._timelines: dict[Subject, Timeline] = {}
        self._affected_tails: dict[Subject, set[str]] = defaultdict(set)
        self._earliest_change: dict[Subject, datetime] = {}
        self._written_edges: list[Edge] = []

    def replace_events(self, turn_node: Node, turn: Turn, facts: Iterable[tuple[Fact, Edge]]) -> None:
        """Put the events of a turn's facts on their timelines, in place of the events that the turn had before."""
        new_entries = set()
        for fact, edge in facts:
            self._written_edges.append(edge)
            if _can_end_other_facts(fact):
                new_entries.add(self._event_entry(turn_node, turn, fact, edge))
        stored_turn = StoredTurn(turn_node)
        old_entries = set(stored_turn.events or ())
        for entry in sorted(new_entries ^ old_entries):
            self._apply_entry(entry, adding=entry in new_entries)
        stored_turn.events = tuple(sorted(new_entries)) or None

    def finish(self) -> None:
        """Store the changed timelines, and set `superseded_at` on every fact that was written or affected."""
        self.save()
        for subject, tails in self._affected_tails.items():
            if tails:
                self.set_superseded_at(self._affected_edges(subject, tails))
        self.set_superseded_at(self._written_edges)

    def save(self) -> None:
        """Store the changed timelines, without bringing any fact in line with them."""
        for subject in self._affected_tails:
            save_timeline(self._memory, self._timeline_key(subject), self._timeline(subject), self._trash)

    def set_superseded_at(self, edges: Iterable[Edge]) -> None:
        """Give each of these facts the `superseded_at` that its timeline implies."""
        may_have_ended = []
        for edge in edges:
            timeline = self._timeline(Subject(self._key_of_node(edge.start), edge.type))
            has_events = timeline.said.lines or timeline.echoed.lines
            if has_events and current.can_be_superseded(edge.get("stance")):
                may_have_ended.append((moment_of_edge(edge), timeline, edge))
            else:
                update(edge, {"superseded_at": None})
        # A timeline answers fastest when it is asked in the order of time.
        for moment, timeline, edge in sorted(may_have_ended, key=lambda item: item[0]):
            by_assistant = current.is_assistant(edge.get("role"))
            ending = timeline.ending(edge.get("valid_at"), moment, self._tail_of_edge(edge), echo=by_assistant)
            update(edge, {"superseded_at": ending.at if ending else None})

    def timeline_of(self, fact: Fact) -> Timeline:
        """Return the timeline of a fact's head and relation."""
        return self._timeline(Subject(self._key_of_identity(fact.head), fact.relation))

    def ending(self, turn: Turn, fact: Fact) -> Ending | None:
        """Return what ends a turn's fact, if anything does. Its edge's `superseded_at` is the time of this ending."""
        if not current.can_be_superseded(fact.stance):
            return None
        moment = moment_of(turn.at, turn.session_id, turn.position)
        tail = namesake_prefix(self._key_of_identity(fact.tail))
        return self.timeline_of(fact).ending(turn.at, moment, tail, echo=current.is_assistant(turn.role))

    def is_event_of(self, event: Event, fact: Fact) -> bool:
        """Tell whether an event comes from this fact. The two must have the same turn, head and relation."""
        same_tail = self._key_of_identity(fact.tail).startswith(event.tail)
        return same_tail and event.negated == (fact.stance == "negated")

    def _event_entry(self, turn_node: Node, turn: Turn, fact: Fact, edge: Edge) -> str:
        """Return a fact's event as its turn lists it: the head, the relation, 1 for the assistant, and the line."""
        moment = moment_of(turn.at, turn.session_id, turn.position)
        event = Event(moment, fact.stance == "negated", self._tail_of_edge(edge), turn.at, turn_node.get(KEY))
        by_assistant = current.is_assistant(turn.role)
        return f"{self._key_of_node(edge.start)} {edge.type} {by_assistant:d} {event.as_line()}"

    def _apply_entry(self, entry: str, *, adding: bool) -> None:
        """Add an entry's event to its timeline or remove it, and note which facts that can affect."""
        head, relation, by_assistant, line = entry.split()
        subject = Subject(head, relation)
        self._affected_tails[subject] |= self._timeline(subject).change(line, echo=by_assistant == "1", adding=adding)
        changed_at = event_of(line).at
        self._earliest_change[subject] = min(changed_at, self._earliest_change.get(subject, changed_at))

    def _affected_edges(self, subject: Subject, tails: set[str]) -> Iterator[Edge]:
        """Yield the subject's facts on these tails, apart from those that had ended before its earliest change."""
        for edge in self._trash.kept(self._candidate_edges(subject, tails)):
            ended_at = edge.get("superseded_at")
            is_valid_time = isinstance(ended_at, datetime) and ended_at.tzinfo is not None
            if is_valid_time and ended_at < self._earliest_change[subject]:
                continue
            if is_derived(edge) and self._tail_of_edge(edge) in tails:
                yield edge

    def _candidate_edges(self, subject: Subject, tails: set[str]) -> Iterator[Edge]:
        """Yield edges of the subject's relation that include all its facts on these tails.

        The user's node has too many edges to walk, so the user's facts are read from their tails.
        """
        if subject.head == THE_USERS_KEY:
            for tail in tails:
                for _, tail_node in self._memory.nodes.walk(tail):
                    yield from incoming(tail_node, subject.relation)
        elif head := self._memory.nodes.find(subject.head):
            yield from (edge for edge in head.out_edges() if edge.type == subject.relation)

    def _timeline(self, subject: Subject) -> Timeline:
        if subject not in self._timelines:
            self._timelines[subject] = read_timeline(self._memory, self._timeline_key(subject))
        return self._timelines[subject]

    def _timeline_key(self, subject: Subject) -> str:
        return self._memory.names.key(KeyKind.TIMELINE, *subject)

    def _tail_of_edge(self, edge: Edge) -> str:
        """Return a fact's tail as timelines name it, which is the same for all entities of one name and type."""
        return namesake_prefix(self._key_of_node(edge.end))

    def _key_of_node(self, node: Node) -> str:
        if node.id == self._memory.user.id:
            return THE_USERS_KEY
        return node.get(KEY) or ""

    def _key_of_identity(self, identity: Identity) -> str:
        if identity == THE_USER:
            return THE_USERS_KEY
        return entity_key(self._memory.names, identity)


def _can_end_other_facts(fact: Fact) -> bool:
    return fact.stance == "negated" or (fact.stance == "asserted" and fact.single_valued)
