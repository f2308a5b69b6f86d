"""Counts the nodes and edges that a corpus has in the graph, and lists what is wrong with them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of
from hygm_procedures.corpus.rules import evidence_edge_types, is_local, node_violations
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.corpus.edits import as_edited
from hygm_procedures.store.corpus.writer import violation
from hygm_procedures.store.graph.protocol import Edge, Node


@dataclass
class Survey:
    """The counts and the problems of one corpus."""

    nodes: Counter[str] = field(default_factory=Counter)
    """The number of nodes of each type."""
    edges: Counter[str] = field(default_factory=Counter)
    """The number of edges of each type."""
    grounded: Counter[bool] = field(default_factory=Counter)
    """The number of insights that have evidence, under True, and that have none, under False."""
    nonconformant: Counter[str] = field(default_factory=Counter)
    """The number of "nodes" and of "edges" that break the ontology."""
    issues: list[str] = field(default_factory=list)


def survey(corpus: Corpus) -> Survey:
    """Read the whole corpus, and check each node, each edge, and each quote that has a transcript."""
    result = Survey()
    for node in corpus.walk(KeyKind.SHARED, KeyKind.LOCAL):
        edges = list(node.out_edges())
        _add_node(result, node)
        if node.get("node_type") == "Insight":
            _add_grounding(result, node, edges)
        for edge in edges:
            if corpus.owns(edge.end):
                _add_edge(result, edge)
    for record in corpus.walk(KeyKind.RECORD):
        episode = as_edited(corpus, record)
        if episode.transcript is not None:
            result.issues += _quote_issues(episode.document("gi"), episode.transcript, episode.episode_id)
    result.issues.sort()
    return result


def _add_node(result: Survey, node: Node) -> None:
    """Count a node, and note each way in which it breaks the ontology."""
    node_type = node.get("node_type")
    result.nodes[node_type or "placeholder"] += 1
    reasons = list(node_violations(node_type, node.get("id"), node.properties()))
    if reasons:
        result.nonconformant["nodes"] += 1
        result.issues += [f"{_display_name(node)} {reason}" for reason in reasons]


def _add_grounding(result: Survey, insight: Node, out_edges: list[Edge]) -> None:
    """Count an insight as grounded or not, and note it if its `grounded` property says otherwise."""
    grounded = any(edge.type in evidence_edge_types() for edge in out_edges)
    result.grounded[grounded] += 1
    if insight.get("grounded") is not grounded:
        advice = "run `hygm setup --grounding`, and load it again"
        result.issues.append(f"{_display_name(insight)} has the wrong value of grounded; {advice}")


def _add_edge(result: Survey, edge: Edge) -> None:
    """Count an edge, and note it if it breaks the ontology."""
    result.edges[edge.type] += 1
    if reason := violation(edge):
        result.nonconformant["edges"] += 1
        result.issues.append(f"the edge from {_display_name(edge.start)} to {_display_name(edge.end)}: {reason}")


def _quote_issues(gi_document: Json | None, transcript: str, episode_id: str) -> Iterator[str]:
    """Yield an issue for each quote whose text is not in the transcript, or is not at the quote's offsets."""
    for quote in nodes_of(gi_document, "Quote"):
        text = text_of(quote, "text")
        start = quote["properties"].get("char_start")
        end = quote["properties"].get("char_end")
        mismatch = f"{quote['id']} of {episode_id} does not match its transcript"
        if text not in transcript:
            yield f"{mismatch}, which does not hold its text"
        elif isinstance(start, int) and isinstance(end, int) and transcript[start:end] != text:
            yield f"{mismatch}: its text is at {transcript.index(text)}, and it claims {start} to {end}"


def _display_name(node: Node) -> str:
    """Return the node's id for a message, with its episode if it belongs to only one."""
    if is_local(node.get("node_type")) and node.get("episode_id"):
        return f"{node.get('id')} of {node.get('episode_id')}"
    return str(node.get("id"))
