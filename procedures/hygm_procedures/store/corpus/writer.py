"""Makes the graph hold what an episode now gives, and no longer what it gave before."""

import json
from collections.abc import Iterator

from hygm_procedures.core.schema import CONFORMANT, GIVES, KEY, LEDGER
from hygm_procedures.corpus import rules
from hygm_procedures.corpus.claims import Claim, Claims, Link, Place
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.ontology.labels import USER, label_problem
from hygm_procedures.store.corpus.corpus import Corpus, read_episode
from hygm_procedures.store.corpus.ledger import Changes, Ledger
from hygm_procedures.store.graph.protocol import Edge, Node, all_edges, incoming, update


def write_episode(corpus: Corpus, episode: Episode) -> None:
    """An episode with no files is removed."""
    corpus.open_for_writing()
    record = corpus.record(episode.episode_id) or corpus.create_record(episode.episode_id)
    record.set({"stored": episode.as_text(), "episode_id": episode.episode_id, "layers": tuple(sorted(episode.files))})
    _Writing(corpus, record).run(Claims(episode))
    if not episode.files:
        corpus.delete(record)


def violation(edge: Edge) -> str | None:
    return rules.edge_violation(edge.type, edge.start.get("node_type"), edge.end.get("node_type"))


class _Writing:
    def __init__(self, corpus: Corpus, record: Node) -> None:
        self._corpus = corpus
        self._record = record
        self._rank: str = record.get("rank")
        self._read: dict[str, Claims] = {}

    def run(self, claims: Claims) -> None:
        graph = self._corpus.graph
        given = {edge.end.get(KEY): edge for edge in self._record.out_edges() if edge.type == GIVES}
        nodes = {place: self._ensure(place, given.pop(self._corpus.key(place), None)) for place in claims}
        left = {_place(edge.end, self._rank): edge.end for edge in given.values()}
        for edge in given.values():
            graph.delete_edge(edge)
        nodes |= left
        changes = {place: self._settle(place, node, claims.get(place, Claim())) for place, node in nodes.items()}
        retyped = [node for place, node in nodes.items() if self._describe(place, node, changes[place])]
        for edge in (edge for node in retyped for edge in all_edges(node)):
            if self._corpus.owns(edge.start) and self._corpus.owns(edge.end):
                update(edge, {CONFORMANT: False if violation(edge) else None})
        for place, node in nodes.items():
            graph.check_abort()
            self._link(place, node, changes[place], nodes)
        for node in nodes.values():
            _judge(node)
        for node in left.values():
            if not any(incoming(node, GIVES)):
                self._corpus.delete(node)

    def _ensure(self, place: Place, giving: Edge | None) -> Node:
        if giving:
            return giving.end
        key = self._corpus.key(place)
        node = self._corpus.find(key) or self._corpus.create((), key, {"corpus": self._corpus.name, "id": place.id})
        self._corpus.graph.create_edge(self._record, GIVES, node, {})
        return node

    def _settle(self, place: Place, node: Node, claim: Claim) -> Changes:
        ledger = Ledger(node.get(LEDGER))
        changes = ledger.settle(self._rank, claim, self._others(place, node))
        update(node, {LEDGER: ledger.as_text()})
        return changes

    def _others(self, place: Place, node: Node) -> Iterator[tuple[str, Claim]]:
        records = {edge.start.get("rank"): edge.start for edge in incoming(node, GIVES)}
        for rank in sorted(records.keys() - {self._rank}):
            self._corpus.graph.check_abort()
            if rank not in self._read:
                self._read[rank] = Claims(read_episode(records[rank]))
            yield rank, self._read[rank].get(place, Claim())

    def _describe(self, place: Place, node: Node, changes: Changes) -> bool:
        """Whether its type has changed, so that its edges must be judged again."""
        before, after = node.get("node_type"), changes.type or rules.type_of_id(place.id)
        update(node, changes.properties | {"node_type": after, "placeholder": None if changes.type else True})
        for label, change in ((before, node.remove_label), (after, node.add_label)) if before != after else ():
            # A file must not be able to make a node that passes for a user, a turn or a job.
            if label and label != USER and not label_problem("node", label):
                change(self._corpus.prefix + label)
        return bool(before != after)

    def _link(self, place: Place, node: Node, changes: Changes, nodes: dict[Place, Node]) -> None:
        """A node that many episodes name is walked only when one of the edges that it keeps has changed."""
        few_edges = place.episode or rules.type_of_id(place.id) == "Episode"
        due = {
            link: properties
            for link, properties in changes.links.items()
            if few_edges or _as_text(properties) != _as_text(changes.known.get(link))
        }
        walk = due and (few_edges or due.keys() & changes.known.keys())
        existing = {(e.start.get(KEY), e.type, e.end.get(KEY)): e for e in all_edges(node)} if walk else {}
        for link, properties in due.items():
            edge = existing.get((self._corpus.key(link.start), link.type, self._corpus.key(link.end)))
            if properties is None:
                if edge:
                    self._corpus.graph.delete_edge(edge)
            elif edge := edge or self._create(link, nodes):
                stale = dict.fromkeys(changes.known.get(link, ()))
                update(edge, stale | properties | {CONFORMANT: False if violation(edge) else None})

    def _create(self, link: Link, nodes: dict[Place, Node]) -> Edge | None:
        """An end can be missing only if it is another episode's, and has been deleted by hand."""
        start, end = (nodes.get(each) or self._corpus.find(self._corpus.key(each)) for each in (link.start, link.end))
        return self._corpus.graph.create_edge(start, link.type, end, {}) if start and end else None


def _place(node: Node, rank: str) -> Place:
    return Place(node.get("id"), rank if rules.is_local(node.get("node_type")) else "")


def _judge(node: Node) -> None:
    node_type = node.get("node_type")
    if node_type == "Insight":
        update(node, {"grounded": any(edge.type in rules.evidentiary() for edge in node.out_edges())})
    broken = any(rules.node_violations(node_type, node.get("id"), node.properties()))
    update(node, {CONFORMANT: False if broken else None})


def _as_text(properties: object) -> str:
    return json.dumps(properties, sort_keys=True)
