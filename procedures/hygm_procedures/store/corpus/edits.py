"""Brings an episode's files up to date with edits that were made to its insights and quotes in plain Cypher."""

from collections.abc import Mapping

from hygm_procedures.api.episodes import Layer
from hygm_procedures.core.schema import GIVES, KEY
from hygm_procedures.corpus.artifacts import Json, edge
from hygm_procedures.corpus.claims import Claims, Link, NodeRef
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.rules import evidence_edge_types
from hygm_procedures.store.corpus.corpus import Corpus, read_episode
from hygm_procedures.store.graph.protocol import Node, all_edges, targets


def as_edited(corpus: Corpus, record: Node) -> Episode:
    """Return the record's episode as the graph has it now.

    Insights and quotes that were deleted are left out, and so are their deleted edges. Evidence edges that were added
    between them go into the GI file. Edits to shared nodes, such as people and topics, are ignored.
    """
    episode = read_episode(record)
    edits = _Edits(corpus, record, Claims(episode))
    return episode.replace(files=edits.apply(episode.files), enriched=edits.apply(episode.enriched))


class _Edits:
    """How the graph differs from one episode's claims."""

    def __init__(self, corpus: Corpus, record: Node, claims: Claims) -> None:
        self._claims = claims
        self._refs_by_key = {corpus.key(ref): ref for ref in claims}
        self._existing_nodes: dict[NodeRef, Node] = {}
        for node in targets(record, GIVES):
            if ref := self._refs_by_key.get(node.get(KEY)):
                self._existing_nodes[ref] = node
        self._existing_links = self._read_links()
        self._added_evidence = [
            edge(link.start.id, link.type, link.end.id)
            for link in sorted(self._existing_links)
            if link.type in evidence_edge_types() and link not in claims[link.owner].links
        ]

    def apply(self, documents: Mapping[Layer, Json]) -> dict[Layer, Json]:
        """Return the documents with the edits made."""
        return {layer: self._apply_to_document(layer, document) for layer, document in documents.items()}

    def _apply_to_document(self, layer: Layer, document: Json) -> Json:
        if layer == "bridge":
            return document
        nodes = [item for item in document["nodes"] if not self._is_node_deleted(item)]
        edges = [item for item in document["edges"] if not self._is_edge_deleted(item)]
        if layer == "gi":
            edges += self._added_evidence
        return document | {"nodes": nodes, "edges": edges}

    def _is_node_deleted(self, item: Json) -> bool:
        """Return whether a node of a file is one of the episode's own, and is no longer in the graph."""
        ref = self._claims.ref(item["id"])
        return bool(ref.episode) and ref not in self._existing_nodes

    def _is_edge_deleted(self, item: Json) -> bool:
        """Return whether an edge of a file touches one of the episode's own nodes, and is no longer in the graph."""
        link = self._claims.link(item)
        return bool(link.owner.episode) and link not in self._existing_links

    def _read_links(self) -> set[Link]:
        """Return the graph's edges between one of the episode's own nodes and any node that the episode names."""
        links = set()
        for ref, node in self._existing_nodes.items():
            if not ref.episode:
                continue
            for graph_edge in all_edges(node):
                start = self._refs_by_key.get(graph_edge.start.get(KEY))
                end = self._refs_by_key.get(graph_edge.end.get(KEY))
                if start and end:
                    links.add(Link(start, graph_edge.type, end))
        return links
