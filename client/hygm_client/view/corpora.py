"""A corpus as a scene. Quotes are not drawn: they are the evidence of their insights' links."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime

from hygm_client.client import Client
from hygm_client.terminal.printing import Track
from hygm_client.view.scene import Evidence, Link, Scene, Thing, marked
from hygm_procedures.core.errors import UnknownEpisodeError
from hygm_procedures.core.text import storable
from hygm_procedures.core.times import parse_time
from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of


def scene_of(client: Client, corpus: str, track: Track) -> Scene:
    things: dict[str, Thing] = {}
    links: dict[tuple[str, str, str], Link] = {}
    if not (episodes := client.corpus_episodes(corpus)):
        raise UnknownEpisodeError(f"the corpus {corpus!r} has no episodes; check --corpus")
    for episode in track(episodes, "Episodes"):
        layers = (layer for layer in episode.layers if layer != "bridge")
        files = [json.loads(client.corpus_export(corpus, episode.episode_id, layer).artifact) for layer in layers]
        read = _Episode(episode.episode_id, files)
        things = read.things() | things
        links = {(link.head, link.relation, link.tail): link for link in read.links()} | links
    drawn = [link for link in links.values() if link.head in things and link.tail in things]
    busiest = Counter(end for link in drawn for end in (link.head, link.tail)).most_common(1)
    return Scene(title=corpus, start=next(iter(dict(busiest)), None), things=list(things.values()), links=drawn)


class _Episode:
    def __init__(self, episode_id: str, files: list[Json]) -> None:
        self._id = episode_id
        self._nodes = {each["id"]: {"properties": {}} | each for file in files for each in file["nodes"]}
        self._edges = [each for file in files for each in file["edges"]]
        self._quotes: dict[str, list[Json]] = defaultdict(list)
        for edge in self._edges:
            if edge["type"] == "SUPPORTED_BY" and edge["to"] in self._nodes:
                self._quotes[edge["from"]].append(self._nodes[edge["to"]])
        self._speakers = {edge["from"]: edge["to"] for edge in self._edges if edge["type"] == "SPOKEN_BY"}
        self._at: datetime | None = None
        for node in nodes_of({"nodes": self._nodes.values()}, "Episode"):
            with suppress(ValueError):
                self._at = parse_time(text_of(node, "publish_date"))

    def things(self) -> dict[str, Thing]:
        return {
            self._key(node_id): Thing(
                id=self._key(node_id),
                text=self._name(node_id),
                type=storable(node["type"]),
                ungrounded=node["type"] == "Insight" and not self._quotes[node_id],
            )
            for node_id, node in self._nodes.items()
            if node["type"] != "Quote"
        }

    def links(self) -> list[Link]:
        return [
            Link(
                head=self._key(edge["from"]),
                relation=storable(edge["type"]).lower(),
                tail=self._key(edge["to"]),
                since=self._at,
                evidence=[self._evidence(each) for end in (edge["from"], edge["to"]) for each in self._quotes[end]],
            )
            for edge in self._edges
        ]

    def _evidence(self, quote: Json) -> Evidence:
        text, speaker = text_of(quote, "text"), self._speakers.get(quote["id"]) or text_of(quote, "speaker_id")
        start = quote["properties"].get("timestamp_start_ms")
        time = f", at {start // 60_000}:{start // 1000 % 60:02}" if isinstance(start, int) else ""
        return Evidence(parts=marked(text, []), source=(self._name(speaker) or "Quote") + time, at=self._at)

    def _key(self, node_id: str) -> str:
        """Episodes reuse their insights' ids."""
        own = self._nodes.get(node_id, {}).get("type") == "Insight"
        return storable(f"{self._id} {node_id}" if own else node_id)

    def _name(self, node_id: str) -> str:
        node = self._nodes.get(node_id, {"properties": {}})
        return next(filter(None, (text_of(node, key) for key in ("name", "title", "label", "text"))), storable(node_id))
