"""Takes what has been done to an episode's insights and quotes in plain Cypher into its files."""

from hygm_procedures.api.episodes import Layer
from hygm_procedures.core.schema import GIVES, KEY
from hygm_procedures.corpus.artifacts import Json, edge
from hygm_procedures.corpus.claims import Claims, Link
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.rules import evidentiary
from hygm_procedures.store.corpus.corpus import Corpus, read_episode
from hygm_procedures.store.graph.protocol import Node, all_edges, targets


def as_edited(corpus: Corpus, record: Node) -> Episode:
    """Without the insights, quotes and edges of theirs that are gone, and with the evidence added between them."""
    episode = read_episode(record)
    claims = Claims(episode)
    places = {corpus.key(place): place for place in claims}
    present = {places[key]: node for node in targets(record, GIVES) if (key := node.get(KEY)) in places}
    links = {
        Link(start, each.type, end)
        for place, node in present.items()
        if place.episode
        for each in all_edges(node)
        if (start := places.get(each.start.get(KEY))) and (end := places.get(each.end.get(KEY)))
    }
    added = [
        edge(link.start.id, link.type, link.end.id)
        for link in sorted(links)
        if link.type in evidentiary() and link not in claims[link.keeper].links
    ]

    def edited(layer: Layer, document: Json) -> Json:
        if layer == "bridge":
            return document
        nodes = [
            each for each in document["nodes"] if not (place := claims.place(each["id"])).episode or place in present
        ]
        edges = [each for each in document["edges"] if not (link := claims.link(each)).keeper.episode or link in links]
        return document | {"nodes": nodes, "edges": edges + added * (layer == "gi")}

    files, enriched = (
        {layer: edited(layer, each[layer]) for layer in each} for each in (episode.files, episode.enriched)
    )
    return episode.replace(files=files, enriched=enriched)
