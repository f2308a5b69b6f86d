"""Merges and splits entities, by storing a correction and deriving their turns again."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from hygm_procedures.api.corrections import Correction, Mention
from hygm_procedures.core.errors import InvalidCorrectionError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import ORIGIN, SOURCES
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.identity import THE_USER, Identity, identify
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import Entities, origin
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.versions.relabel import relabel_turns


class _Sighting(NamedTuple):
    """One span of an entity. `applied` are the corrections that lead it there."""

    turn: Node
    source: int
    mention: Mention
    identity: Identity
    applied: list[int]


class Corrector:
    def __init__(self, memory: Memory, vocabulary: Vocabulary, trash: Trash) -> None:
        self._memory = memory
        self._vocabulary = vocabulary
        self._trash = trash
        self._entities = Entities(memory, trash)
        self._corrections = memory.corrections(vocabulary)

    def merge(self, keep: Node, other: Node) -> Node:
        kept, moved = self._all_of(keep), self._all_of(other)
        if (one := kept[0].identity.label) != (another := moved[0].identity.label):
            raise InvalidCorrectionError(f"one is a {one} and the other a {another}; only entities of one type merge")
        made = self._corrections.made
        if kept[0].identity != moved[0].identity:
            made = [*made, Correction(self._anchor(moved[0]), self._anchor(kept[0]))]
        return self._apply(made, [*kept, *moved], kept[0])

    def split(self, entity: Node, session_ids: Collection[Id]) -> Node:
        """Gives the part that is taken off."""
        seen, sessions = self._all_of(entity), {short_hash(each): each for each in session_ids}
        if absent := [sessions[each] for each in sessions.keys() - {each.mention.session for each in seen}]:
            raise InvalidCorrectionError(f"the session {min(absent, key=str)!r} does not mention this entity")
        leaving = [each for each in seen if each.mention.session in sessions]
        staying = [each for each in seen if each.mention.session not in sessions]
        if not leaving or not staying:
            raise InvalidCorrectionError("name some of the sessions that mention this entity, but not all")
        entity.set({ORIGIN: origin(staying[0].turn, staying[0].source)})
        made, anchor = list(self._corrections.made), self._anchor(leaving[0])
        if (merge := self._merge_between(leaving, staying)) is None:
            made.append(
                Correction(anchor, anchor._replace(part=self._corrections.next_part()), tuple(sorted(sessions)))
            )
        else:
            del made[merge]
        return self._apply(made, seen, leaving[0])

    def drop_idle(self, numbers: Iterable[int]) -> None:
        """Those of these corrections that no mention needs any more."""
        corrections, idle = self._corrections, set(numbers)
        for identity in corrections.outcomes(corrections.steps[number] for number in idle):
            for each in self._sightings(self._memory.nodes.find(self._entities.key(identity))):
                if not (idle := idle - set(each.applied)):
                    return
        if idle:
            self._memory.stored.corrections = [
                each for number, each in enumerate(corrections.made) if number not in idle
            ]

    def _merge_between(self, leaving: list[_Sighting], staying: list[_Sighting]) -> int | None:
        """The merge that brought exactly one of these two sides here, unless a later correction builds on it."""
        for side, rest in ((leaving, staying), (staying, leaving)):
            for number in side[0].applied[-1:]:
                step, later = self._corrections.steps[number], self._corrections.steps[number + 1 :]
                if (
                    step.sessions is None
                    and all(number in each.applied for each in side)
                    and not any(number in each.applied for each in rest)
                    and all(each.source not in (step.source, step.target) for each in later)
                ):
                    return number
        return None

    def _apply(self, made: list[Correction], seen: list[_Sighting], wanted: _Sighting) -> Node:
        self._memory.stored.corrections = made
        relabel_turns(self._memory, self._vocabulary, (each.turn for each in seen), self._trash)
        raw = identify(wanted.mention, self._vocabulary)
        identity, _ = self._memory.corrections(self._vocabulary).apply(raw, wanted.mention.session)
        node = self._memory.nodes.find(self._entities.key(identity))
        assert node is not None
        return node

    def _anchor(self, seen: _Sighting) -> Mention:
        return self._corrections.made[seen.applied[-1]].target if seen.applied else seen.mention

    def _all_of(self, entity: Node) -> list[_Sighting]:
        """In an order that does not depend on arrival."""
        seen = sorted(self._sightings(entity), key=lambda each: each.mention)
        if len({each.identity for each in seen}) != 1:
            raise InvalidCorrectionError("this entity still awaits relabelling; call hygm.relabel first")
        return seen

    def _sightings(self, entity: Node | None) -> Iterator[_Sighting]:
        for edge in self._entities.mentions(entity) if entity else ():
            self._memory.graph.check_abort()
            derived: TurnFacts = build_facts(read_turn(edge.end), self._vocabulary, self._corrections)
            for source in edge.get(SOURCES):
                if (identity := derived.referents[source]) and identity != THE_USER:
                    yield _Sighting(
                        edge.end, source, derived.mentions[source], identity, derived.applied.get(source, [])
                    )
