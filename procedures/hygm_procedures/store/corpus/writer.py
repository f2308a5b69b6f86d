"""Writes an episode to the graph: adds what its files say now, and removes what they no longer say."""

import json
from collections.abc import Iterator

from hygm_procedures.core.schema import CONFORMANT, GIVES, KEY, LEDGER
from hygm_procedures.corpus import rules
from hygm_procedures.corpus.artifacts import Json
from hygm_procedures.corpus.claims import Claim, Claims, Link, NodeRef
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.ontology.labels import USER, label_problem
from hygm_procedures.store.corpus.corpus import Corpus, read_episode
from hygm_procedures.store.corpus.ledger import Changes, Ledger
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges, incoming, update


def write_episode(corpus: Corpus, episode: Episode) -> None:
    """Store the episode, and bring the corpus's nodes and edges in line with it. One with no files is removed."""
    corpus.open_for_writing()
    record = corpus.record(episode.episode_id) or corpus.create_record(episode.episode_id)
    record.set({"stored": episode.as_text(), "episode_id": episode.episode_id, "layers": tuple(sorted(episode.files))})
    _EpisodeWriter(corpus, record).write(Claims(episode))
    if not episode.files:
        corpus.delete(record)


def violation(edge: Edge) -> str | None:
    """Return why an edge of a corpus breaks the ontology, or None if it conforms."""
    return rules.edge_violation(edge.type, edge.start.get("node_type"), edge.end.get("node_type"))


class _EpisodeWriter:
    """Replaces what one episode contributes to the graph."""

    def __init__(self, corpus: Corpus, record: Node) -> None:
        self._corpus = corpus
        self._record = record
        self._rank: str = record.get("rank")
        self._claims_by_rank: dict[str, Claims] = {}

    def write(self, claims: Claims) -> None:
        """Write the episode's new claims, and withdraw its old ones."""
        claimed_nodes, released_nodes = self._attach_nodes(claims)
        nodes = claimed_nodes | released_nodes
        changes = {ref: self._update_ledger(ref, node, claims.get(ref, Claim())) for ref, node in nodes.items()}

        # Every node must have its final type before any edge is checked against the ontology.
        retyped_nodes = []
        for ref, node in nodes.items():
            type_changed = self._write_node(ref, node, changes[ref])
            if type_changed:
                retyped_nodes.append(node)
        for node in retyped_nodes:
            self._recheck_edges(node)
        for ref, node in nodes.items():
            self._corpus.graph.check_abort()
            self._write_edges(ref, node, changes[ref], nodes)

        for node in nodes.values():
            _update_flags(node)
        for node in released_nodes.values():
            is_named_by_another_episode = any(incoming(node, GIVES))
            if not is_named_by_another_episode:
                self._corpus.delete(node)

    def _attach_nodes(self, claims: Claims) -> tuple[dict[NodeRef, Node], dict[NodeRef, Node]]:
        """Give the record a `GIVES` edge to each claimed node, and to no other.

        Return the claimed nodes, and the nodes that the episode named before but no longer does.
        """
        old_edges = {edge.end.get(KEY): edge for edge in self._record.out_edges() if edge.type == GIVES}
        claimed_nodes = {}
        for ref in claims:
            edge = old_edges.pop(self._corpus.key(ref), None)
            claimed_nodes[ref] = edge.end if edge else self._attach_node(ref)
        released_nodes = {}
        for edge in old_edges.values():
            released_nodes[self._ref_of(edge.end)] = edge.end
            self._corpus.graph.delete_edge(edge)
        return claimed_nodes, released_nodes

    def _attach_node(self, ref: NodeRef) -> Node:
        """Find or create the node, and give the record a `GIVES` edge to it."""
        key = self._corpus.key(ref)
        node = self._corpus.find(key) or self._corpus.create((), key, {"corpus": self._corpus.name, "id": ref.id})
        self._corpus.graph.create_edge(self._record, GIVES, node, {})
        return node

    def _ref_of(self, node: Node) -> NodeRef:
        """Return the reference to a node that this episode names."""
        episode = self._rank if rules.is_local(node.get("node_type")) else ""
        return NodeRef(node.get("id"), episode)

    def _update_ledger(self, ref: NodeRef, node: Node, claim: Claim) -> Changes:
        """Record this episode's claim in the node's ledger, and return what must be written as a result."""
        ledger = Ledger(node.get(LEDGER))
        changes = ledger.replace_claim(self._rank, claim, self._other_claims(ref, node))
        update(node, {LEDGER: ledger.as_text()})
        return changes

    def _other_claims(self, ref: NodeRef, node: Node) -> Iterator[tuple[str, Claim]]:
        """Yield the rank and the claim of every other episode that names the node, lowest rank first."""
        records = {edge.start.get("rank"): edge.start for edge in incoming(node, GIVES)}
        for rank in sorted(records.keys() - {self._rank}):
            self._corpus.graph.check_abort()
            if rank not in self._claims_by_rank:
                self._claims_by_rank[rank] = Claims(read_episode(records[rank]))
            yield rank, self._claims_by_rank[rank].get(ref, Claim())

    def _write_node(self, ref: NodeRef, node: Node, changes: Changes) -> bool:
        """Write the node's properties, type and label, and return whether its type has changed.

        A node that no episode defines is a placeholder, and gets the type that its id suggests.
        """
        old_type = node.get("node_type")
        new_type = changes.type or rules.type_of_id(ref.id)
        placeholder = None if changes.type else True
        update(node, changes.properties | {"node_type": new_type, "placeholder": placeholder})
        if old_type == new_type:
            return False
        if old_type and _is_safe_label(old_type):
            node.remove_label(self._corpus.prefix + old_type)
        if new_type and _is_safe_label(new_type):
            node.add_label(self._corpus.prefix + new_type)
        return True

    def _recheck_edges(self, node: Node) -> None:
        """Check the corpus's edges at this node against the ontology again, after its type has changed."""
        for edge in all_edges(node):
            if self._corpus.owns(edge.start) and self._corpus.owns(edge.end):
                update(edge, _conformance(violation(edge)))

    def _write_edges(self, ref: NodeRef, node: Node, changes: Changes, nodes: dict[NodeRef, Node]) -> None:
        """Create, update and delete the edges that this node owns."""
        # Reading all of a node's edges is slow if many episodes name it. So for such a node, only the links that have
        # changed are written, and its edges are read only if one of those links existed before.
        if ref.episode or rules.type_of_id(ref.id) == "Episode":
            links = changes.links
            must_read_edges = bool(links)
        else:
            links = _changed_links(changes)
            must_read_edges = any(link in changes.previous_links for link in links)
        existing_edges = _edges_by_keys(node) if must_read_edges else {}

        for link, properties in links.items():
            edge = existing_edges.get((self._corpus.key(link.start), link.type, self._corpus.key(link.end)))
            if properties is None:
                if edge:
                    self._corpus.graph.delete_edge(edge)
                continue
            edge = edge or self._create_edge(link, nodes)
            if edge:
                cleared_properties = dict.fromkeys(changes.previous_links.get(link, ()))
                update(edge, cleared_properties | properties | _conformance(violation(edge)))

    def _create_edge(self, link: Link, nodes: dict[NodeRef, Node]) -> Edge | None:
        """Create the link's edge, or return None if one end is missing.

        An end can be missing only if another episode named it, and it has since been deleted by hand.
        """
        start = nodes.get(link.start) or self._corpus.find(self._corpus.key(link.start))
        end = nodes.get(link.end) or self._corpus.find(self._corpus.key(link.end))
        if start is None or end is None:
            return None
        return self._corpus.graph.create_edge(start, link.type, end, {})


def _is_safe_label(node_type: str) -> bool:
    """Return whether a file's node type may become a label. No file may make what passes for a user, turn or job."""
    return node_type != USER and label_problem("node", node_type) is None


def _changed_links(changes: Changes) -> dict[Link, Json | None]:
    """Return the links that are new, are removed, or have different properties than before."""
    # They are compared as JSON, because the ledger gives back a list where a claim has a tuple.
    return {
        link: properties
        for link, properties in changes.links.items()
        if json.dumps(properties, sort_keys=True) != json.dumps(changes.previous_links.get(link), sort_keys=True)
    }


def _edges_by_keys(node: Node) -> dict[tuple[str, str, str], Edge]:
    """Return all the node's edges, by the key of their start, their type, and the key of their end."""
    return {(edge.start.get(KEY), edge.type, edge.end.get(KEY)): edge for edge in all_edges(node)}


def _update_flags(node: Node) -> None:
    """Set whether the node conforms to the ontology and, for an insight, whether it is grounded."""
    node_type = node.get("node_type")
    if node_type == "Insight":
        update(node, {"grounded": any(edge.type in rules.evidence_edge_types() for edge in node.out_edges())})
    first_violation = next(rules.node_violations(node_type, node.get("id"), node.properties()), None)
    update(node, _conformance(first_violation))


def _conformance(reason: str | None) -> Json:
    """Return the property that flags a violation. If there is no violation, the property is removed."""
    return {CONFORMANT: False if reason else None}
