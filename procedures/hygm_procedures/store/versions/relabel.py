"""Brings some turns' entities and facts in line with the adopted version."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import KEY, ORIGIN, SOURCES
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Edge, Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import mentions_in, origin
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.writer import Writer


@dataclass(frozen=True)
class Relabelled:
    """The entities that changed type, fused or parted, and the facts that changed type."""

    entities: int = 0
    relations: int = 0


def relabel_turns(memory: Memory, vocabulary: Vocabulary, turns: Iterable[Node], trash: Trash) -> Relabelled:
    return _Batch(memory, vocabulary, trash).run(turns)


class _Batch:
    """Moves nodes to their new keys first, and rewrites edges afterwards.

    A node keeps its id and its edges wherever it can. When it fuses or parts, all the turns that this
    affects join the batch, so no entity is ever left half moved.
    """

    def __init__(self, memory: Memory, vocabulary: Vocabulary, trash: Trash) -> None:
        self._memory = memory
        self._vocabulary = vocabulary
        self._corrections = memory.corrections(vocabulary)
        self._writer = Writer(memory, trash, same_extraction=True)
        self._entities = self._writer.entities
        self._read: dict[int, tuple[Turn, TurnFacts]] = {}
        self._turns: dict[int, Node] = {}
        self._unchecked: deque[Node] = deque()
        self._placed: set[int] = set()
        self._changed: set[int] = set()

    def run(self, turns: Iterable[Node]) -> Relabelled:
        self._include(turns)
        while self._unchecked:
            self._memory.graph.check_abort()
            for mention in mentions_in(self._unchecked.popleft()):
                if mention.start.id not in self._placed and not self._agrees(mention, mention.start.get(KEY)):
                    self._place(mention.start)
        for node in self._turns.values():
            self._writer.write(node, *self._derived(node))
        self._writer.finish()
        return Relabelled(len(self._changed), self._writer.retyped_facts)

    def _include(self, turns: Iterable[Node]) -> None:
        for turn in turns:
            if turn.id not in self._turns:
                self._turns[turn.id] = turn
                self._unchecked.append(turn)

    def _derived(self, node: Node) -> tuple[Turn, TurnFacts]:
        if node.id not in self._read:
            self._memory.graph.check_abort()
            turn = read_turn(node)
            self._read[node.id] = turn, build_facts(turn, self._vocabulary, self._corrections)
        return self._read[node.id]

    def _referents(self, mention: Edge) -> dict[int, Identity | None]:
        referents = self._derived(mention.end)[1].referents
        return {source: referents[source] for source in mention.get(SOURCES)}

    def _agrees(self, mention: Edge, key: str | None) -> bool:
        return all(each and self._entities.key(each) == key for each in self._referents(mention).values())

    def _place(self, node: Node) -> None:
        self._placed.add(node.id)
        mentions = self._entities.mentions(node)
        choices = {
            origin(mention.end, source): identity
            for mention in mentions
            for source, identity in self._referents(mention).items()
            if identity and identity != THE_USER
        }
        identity = choices.get(node.get(ORIGIN)) or next(iter(choices.values()), None)
        if identity and self._entities.key(identity) != node.get(KEY):
            self._changed.add(node.id)
            self._move(node, identity)
        if leaving := [mention.end for mention in mentions if not self._agrees(mention, node.get(KEY))]:
            self._changed.add(node.id)
            self._include(leaving)

    def _move(self, node: Node, identity: Identity) -> None:
        key = self._entities.key(identity)
        self._memory.nodes.remove_key(node)
        if (holder := self._memory.nodes.find(key)) and holder.id not in self._placed:
            self._place(holder)  # It may be leaving this key itself.
            holder = self._memory.nodes.find(key)
        if holder is None:
            self._entities.retype(node, identity)
        elif holder.get("entity_id") < node.get("entity_id"):
            self._entities.absorb(holder, node)
        else:
            self._memory.nodes.remove_key(holder)
            self._entities.retype(node, identity)
            self._entities.absorb(node, holder)
            self._include(mention.end for mention in self._entities.mentions(holder))
