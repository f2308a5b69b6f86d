"""Builds the scene that shows a user's facts."""

from collections import Counter
from typing import NamedTuple

from hygm_client.local.local_memory import LocalMemory
from hygm_client.view.scene import Evidence, Link, Mark, Scene, Thing, marked
from hygm_procedures import calls
from hygm_procedures.api.procedures.facts import FactRow
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import SOURCES
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges

_MAX_EVIDENCE = 20
"""How many pieces of evidence are shown for one fact. The newest are kept."""


class _EdgeKey(NamedTuple):
    """Identifies the edge with which one turn states a fact."""

    head_id: int
    relation: str
    tail_id: int
    session_id: object
    turn_id: object


def scene_of(memory: LocalMemory, title: str) -> Scene:
    """Return a scene with all of the user's facts, including superseded ones."""
    turns = {(turn.session_id, turn.turn_id): turn for turn, _ in memory.turns()}
    rows = memory.call(calls.facts.facts, {"history": True, "stance": "any"})
    edges = _edges_by_key(rows)
    things = _things_by_id(rows)
    links = [_link(row, edges, turns) for row in rows]
    return Scene(
        title=title,
        start=USER if USER in things else _most_linked_id(links),
        things=list(things.values()),
        links=links,
        versions=memory.call(calls.ontology.versions),
    )


def _things_by_id(rows: list[FactRow]) -> dict[str, Thing]:
    """Return the head and the tail of every fact. The user has no entity id, and gets the id `USER`."""
    things = {}
    for row in rows:
        head = Thing(id=row.head_id or USER, text=row.head, type=row.head_type)
        tail = Thing(id=row.tail_id or USER, text=row.tail, type=row.tail_type)
        things[head.id] = head
        things[tail.id] = tail
    return things


def _edges_by_key(rows: list[FactRow]) -> dict[_EdgeKey, Edge]:
    """Return the edges of every node that is the head or the tail of a fact."""
    nodes: dict[int, Node] = {}
    for row in rows:
        nodes[row.head_node.id] = row.head_node
        nodes[row.tail_node.id] = row.tail_node
    edges = {}
    for node in nodes.values():
        for edge in all_edges(node):
            key = _EdgeKey(edge.start.id, edge.type, edge.end.id, edge.get("session_id"), edge.get("turn_id"))
            edges[key] = edge
    return edges


def _link(row: FactRow, edges: dict[_EdgeKey, Edge], turns: dict[tuple[Id, Id], Turn]) -> Link:
    """Return the fact as a link, with the sentences that state it."""
    evidence = []
    for source in row.evidence[-_MAX_EVIDENCE:]:
        edge = edges[_EdgeKey(row.head_node.id, row.relation, row.tail_node.id, source.session_id, source.turn_id)]
        turn = turns[edge.get("session_id"), edge.get("turn_id")]
        evidence.append(_evidence(turn, edge))
    value = None
    if row.value is not None:
        unit = row.currency or row.unit or ""
        value = f"{row.value} {unit}".strip()
    return Link(
        head=row.head_id or USER,
        relation=row.relation,
        tail=row.tail_id or USER,
        since=row.valid_at,
        until=row.superseded_at,
        stance=row.stance,
        value=value,
        evidence=evidence,
    )


def _most_linked_id(links: list[Link]) -> str | None:
    """Return the id of the thing that has the most links, or None if there are no links."""
    link_counts: Counter[str] = Counter()
    for link in links:
        link_counts.update([link.head, link.tail])
    if not link_counts:
        return None
    thing_id, _ = link_counts.most_common(1)[0]
    return thing_id


def _evidence(turn: Turn, edge: Edge) -> Evidence:
    """Return the turn's sentences that state the edge's fact, with its head and its tail marked."""
    relation = turn.extraction.relations[edge.get(SOURCES)[0]]
    head = turn.extraction.entities[relation.head]
    tail = turn.extraction.entities[relation.tail]
    start, end = Sentences(turn.text).bounds(min(head.start, tail.start), max(head.end, tail.end))
    spans: list[tuple[int, int, Mark]] = [
        (head.start - start, head.end - start, "head"),
        (tail.start - start, tail.end - start, "tail"),
    ]
    source = f"{turn.speaker or turn.role}, in {turn.session_id}"
    return Evidence(parts=marked(turn.text[start:end], spans), source=source, at=turn.at)
