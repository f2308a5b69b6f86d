"""A user's facts as a scene."""

from collections import Counter

from hygm_client.local.local_memory import LocalMemory
from hygm_client.view.scene import Evidence, Link, Mark, Scene, Thing, marked
from hygm_procedures import calls
from hygm_procedures.api.procedures.facts import FactRow
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.schema import SOURCES
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges

EVIDENCE = 20
"""The newest sentences that are kept for one fact."""


def scene_of(scratch: LocalMemory, title: str) -> Scene:
    turns = {(turn.session_id, turn.turn_id): turn for turn, _ in scratch.turns()}
    rows = scratch.call(calls.facts.facts, {"history": True, "stance": "any"})
    things = {}
    for row in rows:
        for entity_id, text, label in ((row.head_id, row.head, row.head_type), (row.tail_id, row.tail, row.tail_type)):
            things[entity_id or USER] = Thing(id=entity_id or USER, text=text, type=label)
    edges: dict[tuple[object, ...], Edge] = {}
    for node in {node.id: node for row in rows for node in (row.head_node, row.tail_node)}.values():
        edges |= {_key(e.start, e.type, e.end, e.get("session_id"), e.get("turn_id")): e for e in all_edges(node)}

    def evidence(row: FactRow, session_id: object, turn_id: object) -> Evidence:
        edge = edges[_key(row.head_node, row.relation, row.tail_node, session_id, turn_id)]
        return _evidence(turns[edge.get("session_id"), edge.get("turn_id")], edge)

    links = [
        Link(
            head=row.head_id or USER,
            relation=row.relation,
            tail=row.tail_id or USER,
            since=row.valid_at,
            until=row.superseded_at,
            stance=row.stance,
            value=None if row.value is None else f"{row.value} {row.currency or row.unit or ''}".strip(),
            evidence=[evidence(row, each.session_id, each.turn_id) for each in row.evidence[-EVIDENCE:]],
        )
        for row in rows
    ]
    busiest = Counter(end for link in links for end in (link.head, link.tail)).most_common(1)
    return Scene(
        title=title,
        start=USER if USER in things else next(iter(dict(busiest)), None),
        things=list(things.values()),
        links=links,
        versions=scratch.call(calls.ontology.versions),
    )


def _key(head: Node, relation: str, tail: Node, *turn: object) -> tuple[object, ...]:
    return head.id, relation, tail.id, *turn


def _evidence(turn: Turn, edge: Edge) -> Evidence:
    relation = turn.extraction.relations[edge.get(SOURCES)[0]]
    head, tail = turn.extraction.entities[relation.head], turn.extraction.entities[relation.tail]
    first, last = Sentences(turn.text).bounds(min(head.start, tail.start), max(head.end, tail.end))
    spans: list[tuple[int, int, Mark]] = [
        (head.start - first, head.end - first, "head"),
        (tail.start - first, tail.end - first, "tail"),
    ]
    source = f"{turn.speaker or turn.role}, in {turn.session_id}"
    return Evidence(parts=marked(turn.text[first:last], spans), source=source, at=turn.at)
