"""Counts a corpus's nodes and edges as they really are, and says what is wrong with each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of
from hygm_procedures.corpus.rules import evidentiary, is_local, node_violations
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.corpus.edits import as_edited
from hygm_procedures.store.corpus.writer import violation
from hygm_procedures.store.graph.protocol import Node


@dataclass
class Survey:
    nodes: Counter[str] = field(default_factory=Counter)
    edges: Counter[str] = field(default_factory=Counter)
    grounded: Counter[bool] = field(default_factory=Counter)
    nonconformant: Counter[str] = field(default_factory=Counter)
    issues: list[str] = field(default_factory=list)


def survey(corpus: Corpus) -> Survey:
    found = Survey()
    for node in corpus.walk(KeyKind.SHARED, KeyKind.LOCAL):
        _look_at(corpus, node, found)
    for record in corpus.walk(KeyKind.RECORD):
        episode = as_edited(corpus, record)
        if episode.transcript is not None:
            found.issues += _misquoted(episode.document("gi"), episode.transcript, episode.episode_id)
    found.issues.sort()
    return found


def _look_at(corpus: Corpus, node: Node, found: Survey) -> None:
    node_type, edges = node.get("node_type"), list(node.out_edges())
    found.nodes[node_type or "placeholder"] += 1
    if reasons := list(node_violations(node_type, node.get("id"), node.properties())):
        found.nonconformant["nodes"] += 1
        found.issues += [f"{_name(node)} {reason}" for reason in reasons]
    if node_type == "Insight":
        grounded = any(edge.type in evidentiary() for edge in edges)
        found.grounded[grounded] += 1
        if node.get("grounded") is not grounded:
            advice = "run `hygm setup --grounding`, and load it again"
            found.issues.append(f"{_name(node)} has the wrong value of grounded; {advice}")
    for edge in edges:
        if corpus.owns(edge.end):
            found.edges[edge.type] += 1
            if reason := violation(edge):
                found.nonconformant["edges"] += 1
                found.issues.append(f"the edge from {_name(node)} to {_name(edge.end)}: {reason}")


def _misquoted(gi: Json | None, transcript: str, episode_id: str) -> Iterator[str]:
    for quote in nodes_of(gi, "Quote"):
        text, start, end = text_of(quote, "text"), *map(quote["properties"].get, ("char_start", "char_end"))
        if text not in transcript:
            yield f"{quote['id']} of {episode_id} does not match its transcript, which does not hold its text"
        elif isinstance(start, int) and isinstance(end, int) and transcript[start:end] != text:
            place = f"its text is at {transcript.index(text)}, and it claims {start} to {end}"
            yield f"{quote['id']} of {episode_id} does not match its transcript: {place}"


def _name(node: Node) -> str:
    episode_id = is_local(node.get("node_type")) and node.get("episode_id")
    return f"{node.get('id')} of {episode_id}" if episode_id else str(node.get("id"))
