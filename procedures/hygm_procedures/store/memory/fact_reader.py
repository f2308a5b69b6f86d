"""Reads the facts on one entity: each stretch of time in which one held, with the edges that are its evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import KEY, MENTIONED_IN, SOURCES
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.superseding.timeline import TAIL_LENGTH, moment_of
from hygm_procedures.store.graph.protocol import Edge, Node
from hygm_procedures.store.memory.entities import is_derived
from hygm_procedures.store.memory.memory import Memory


@dataclass(frozen=True)
class Stretch:
    """A fact in one stance, for as long as it held. Its edges are oldest first."""

    edges: list[Edge]
    stance: str
    ended_at: datetime | None

    @property
    def position(self) -> str:
        """Return its place among the user's facts. This starts with the moment of the turn that first stated it."""
        first = self.edges[0]
        moment, source = _order(first)
        # A moment has only a short hash of its session, so two turns can share one.
        return f"{moment}{source:08x}{short_hash(first.get('session_id'), first.get('turn_id'))[:8]}"

    def evidence(self, session_id: Id | None) -> list[Edge]:
        if session_id is None:
            return self.edges
        return [edge for edge in self.edges if edge.get("session_id") == session_id]


@dataclass(frozen=True)
class FactFilter:
    as_of: datetime | None
    relations: Collection[str] | None
    session_id: Id | None
    stances: Collection[str]
    history: bool

    def matches(self, stretch: Stretch) -> bool:
        if stretch.stance not in self.stances or (stretch.ended_at and not self.history):
            return False
        return bool(stretch.evidence(self.session_id))


class FactReader:
    """Judges each fact by all that was said of it, and only then filters, so that a filter cannot change what is true.

    Once the user has spoken on a fact, what the assistant says of it is an echo, and no evidence. That holds across
    tails of one name and type, which can be separate nodes in separate sessions.
    """

    def __init__(self, memory: Memory, wanted: FactFilter) -> None:
        self._memory = memory
        self._wanted = wanted
        self._spoken_on = lru_cache(maxsize=256)(self._read_spoken_on)

    def owned_by(self, entity: Node) -> Iterator[Stretch]:
        """Yield the entity's share of the user's facts. A fact belongs to its tail, unless that is the user.

        Then it belongs to its head, so the user's own node is never walked.
        """
        yield from self.with_tail(entity)
        user_id = self._memory.user.id
        yield from self._of_one_head(edge for edge in self._facts(entity.out_edges()) if edge.end.id == user_id)

    def with_head(self, entity: Node) -> Iterator[Stretch]:
        return self._of_one_head(self._facts(entity.out_edges()))

    def with_tail(self, entity: Node) -> Iterator[Stretch]:
        by_subject = defaultdict(list)
        for edge in self._facts(entity.in_edges()):
            by_subject[edge.start.id, edge.type].append(edge)
        for subject, edges in by_subject.items():
            if said := _not_by_the_assistant(edges):
                yield from self._stretches(said)
            elif (found := list(self._stretches(edges))) and subject not in self._spoken_on(_namesakes(entity)):
                yield from found

    def _of_one_head(self, edges: Iterable[Edge]) -> Iterator[Stretch]:
        """These edges reach every namesake of their tails, so they show which of them are echoes."""
        by_matter = defaultdict(list)
        for edge in edges:
            by_matter[edge.type, _namesakes(edge.end)].append(edge)
        for matter in by_matter.values():
            yield from self._stretches(_not_by_the_assistant(matter) or matter)

    def _read_spoken_on(self, namesakes: str) -> set[tuple[int, str]]:
        """Return each head and relation that someone other than the assistant has linked to one of these tails."""
        return {
            (edge.start.id, edge.type)
            for _, tail in self._memory.nodes.walk(namesakes)
            for edge in _not_by_the_assistant(self._facts(tail.in_edges()))
        }

    def _facts(self, edges: Iterable[Edge]) -> Iterator[Edge]:
        """Relations can be filtered this early, because the edges of one have no bearing on those of another."""
        self._memory.graph.check_abort()
        relations, as_of = self._wanted.relations, self._wanted.as_of
        for edge in edges:
            relation = edge.type
            if relation == MENTIONED_IN or (relations is not None and relation not in relations):
                continue
            if is_derived(edge) and (as_of is None or edge.get("valid_at") <= as_of):
                yield edge

    def _stretches(self, edges: list[Edge]) -> Iterator[Stretch]:
        """Yield the wanted stretches among edges of one head and relation."""
        self._memory.graph.check_abort()
        groups = defaultdict(list)
        for edge in edges:
            groups[edge.end.id, edge.get("stance"), self._ended_at(edge)].append(edge)
        for (_, stance, ended_at), group in groups.items():
            stretch = Stretch(group, stance, ended_at)
            if self._wanted.matches(stretch):
                stretch.edges.sort(key=_order)
                yield stretch

    def _ended_at(self, edge: Edge) -> datetime | None:
        ended_at: datetime | None = edge.get("superseded_at")
        if ended_at and self._wanted.as_of and ended_at > self._wanted.as_of:
            return None
        return ended_at


def _namesakes(tail: Node) -> str:
    """Return the start of the key that all entities of this one's name and type share."""
    return str(tail.get(KEY) or "")[:TAIL_LENGTH]


def _not_by_the_assistant(edges: Iterable[Edge]) -> list[Edge]:
    return [edge for edge in edges if edge.get("role") != "assistant"]


def _order(edge: Edge) -> tuple[str, int]:
    """No two facts of a turn come from the same relation of its extraction."""
    return moment_of(edge.get("valid_at"), edge.get("session_id"), edge.get("position")), edge.get(SOURCES)[0]
