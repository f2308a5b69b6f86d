"""Makes the graph around a turn equal what the turn derives. Every write of a mention or a fact is here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import CONFORMANT, MENTIONED_IN, SOURCES, SPELLING
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.facts.turn_facts import Entity, Fact, TurnFacts, build_facts
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import Entities, is_derived, mentions_in
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.memory.superseding import Timelines
from hygm_procedures.store.recall import recall_index


class _Wanted(NamedTuple):
    start: Node
    type: str
    end: Node
    properties: dict[str, Any]


class WrittenTurn(NamedTuple):
    """A turn that has been stored, with its node and the entities and facts that it gave."""

    node: Node
    turn: Turn
    facts: TurnFacts


class Writer:
    """Writes each turn at most once, and then must `finish`.

    With `same_extraction`, the turns' old edges index the same spans and relations as their new ones. An
    edge that has to be made anew then inherits what the application put on the one that it replaces.
    """

    def __init__(self, memory: Memory, trash: Trash, *, same_extraction: bool = False) -> None:
        self.entities = Entities(memory, trash)
        self.retyped_facts = 0
        self._memory = memory
        self._trash = trash
        self._same_extraction = same_extraction
        self._facts: dict[int, Mapping[tuple[Id, Id], list[Edge]]] = {}
        self._to_review: dict[int, Node] = {}
        self.timelines = Timelines(memory, trash)

    def store_turns(
        self, session: Session, turns: list[Turn], version: int, vocabulary: Vocabulary, corrections: Corrections
    ) -> list[WrittenTurn]:
        """Add or overwrite turns of a session, list them in recall's index, and write their entities and facts.

        A new session is created under the ontology version `version`.
        """
        nodes = session.save_turns(turns, version)
        recall_index.index_turns(self._memory, nodes)
        written_turns = []
        for node, turn in zip(nodes, turns, strict=True):
            turn_facts = build_facts(turn, vocabulary, corrections)
            self.write(node, turn, turn_facts)
            written_turns.append(WrittenTurn(node, turn, turn_facts))
        return written_turns

    def erase_turns(self, session: Session, nodes: list[Node]) -> None:
        """Remove turns of a session, with their mentions, their facts and their entries in recall's index."""
        for node in nodes:
            self.write(node, read_turn(node), TurnFacts())
        recall_index.remove_turns(self._memory, nodes, self._trash)
        session.remove_turns(nodes, self._trash)

    def write(self, node: Node, turn: Turn, derived: TurnFacts) -> None:
        self._memory.graph.check_abort()
        mentions = self._trash.kept(mentions_in(node))
        facts = {edge.id: edge for mention in mentions for edge in self._facts_on(mention.start, turn)}
        nodes = {identity: self.entities.ensure(each, turn, node) for identity, each in derived.entities.items()}
        staying = {nodes[identity].id: (each.text, each.merged or None) for identity, each in derived.entities.items()}
        for edge in mentions:
            if not self._same_extraction or staying.get(edge.start.id) != (edge.get("text"), edge.get(SPELLING)):
                self._to_review[edge.start.id] = edge.start

        self._replace(
            mentions,
            (_Wanted(nodes[key], MENTIONED_IN, node, _mention(each, turn)) for key, each in derived.entities.items()),
        )
        nodes[THE_USER] = self._memory.user
        edges = self._replace(
            facts.values(),
            (_Wanted(nodes[f.head], f.relation, nodes[f.tail], _fact(f, turn)) for f in derived.facts.values()),
        )
        self.timelines.note(node, turn, zip(derived.facts.values(), edges, strict=True))

    def finish(self) -> None:
        for node in self._to_review.values():
            self.entities.review(node)
        self.timelines.finish()

    def _facts_on(self, entity: Node, turn: Turn) -> list[Edge]:
        """Every fact has an entity at one end, so the user's own node never has to be walked."""
        if entity.id not in self._facts:
            by_turn = defaultdict(list)
            for edge in self._trash.kept(all_edges(entity)):
                if edge.type != MENTIONED_IN and is_derived(edge):
                    by_turn[edge.get("session_id"), edge.get("turn_id")].append(edge)
            self._facts[entity.id] = by_turn
        return self._facts[entity.id].get((turn.session_id, turn.turn_id), [])

    def _replace(self, edges: Iterable[Edge], wanted: Iterable[_Wanted]) -> list[Edge]:
        written = []
        old = {(edge.start.id, edge.type, edge.end.id): edge for edge in edges}
        by_source = {source: edge for edge in old.values() for source in edge.get(SOURCES)}
        for start, edge_type, end, properties in wanted:
            edge = old.pop((start.id, edge_type, end.id), None)
            sources = properties[SOURCES] if self._same_extraction else ()
            forebears = {found.id: found for source in sources if (found := by_source.get(source))}
            inherited: dict[str, Any] = {}
            for forebear in forebears.values():
                if edge is None or forebear.id != edge.id:
                    inherited = forebear.properties() | inherited
                    self.retyped_facts += forebear.type != edge_type
            if edge is None:
                known = {name: value for name, value in (inherited | properties).items() if value is not None}
                edge = self._memory.graph.create_edge(start, edge_type, end, known)
            else:
                update(
                    edge,
                    {name: value for name, value in inherited.items() if edge.get(name) is None} | properties,
                )
            written.append(edge)
        self._trash.discard(old.values())
        return written


def _mention(entity: Entity, turn: Turn) -> dict[str, Any]:
    spans = (turn.extraction.entities[source] for source in entity.sources)
    return {
        "spans": tuple(sorted({(span.start, span.end) for span in spans})),
        "text": entity.text,
        "confidence": entity.confidence,
        SPELLING: entity.merged or None,
        SOURCES: tuple(entity.sources),
    }


def _fact(fact: Fact, turn: Turn) -> dict[str, Any]:
    return {
        "session_id": turn.session_id,
        "turn_id": turn.turn_id,
        "position": turn.position,
        "role": turn.role,
        "stance": fact.stance,
        "text": fact.evidence,
        "valid_at": turn.at,
        "confidence": fact.confidence,
        CONFORMANT: False if fact.violation else None,
        SOURCES: tuple(fact.sources),
    }
