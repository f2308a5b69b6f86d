"""Builds the scene of a corpus. Quotes are not drawn: they are the evidence of their insights' links."""

import json
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from hygm_client.client import Client
from hygm_client.results import ListedEpisode
from hygm_client.terminal.printing import Track
from hygm_client.view.scene import Evidence, Link, Scene, Thing, marked, most_linked_thing
from hygm_procedures.core.errors import UnknownEpisodeError
from hygm_procedures.core.text import storable
from hygm_procedures.core.times import parse_time
from hygm_procedures.corpus.artifacts import Json, text_of

_NAME_PROPERTIES = ("name", "title", "label", "text")


def scene_of(client: Client, corpus: str, track: Track) -> Scene:
    """Return the scene of all episodes of a corpus. A thing or link that several have is shown as the first has it."""
    episodes = client.corpus_episodes(corpus)
    if not episodes:
        raise UnknownEpisodeError(f"the corpus {corpus!r} has no episodes; check --corpus")
    things: dict[str, Thing] = {}
    links: dict[tuple[str, str, str], Link] = {}
    for episode in track(episodes, "Episodes"):
        graph = _EpisodeGraph(episode.episode_id, _export_artifacts(client, corpus, episode))
        things = graph.things_by_id() | things
        links = {(link.head, link.relation, link.tail): link for link in graph.links()} | links
    drawn_links = [link for link in links.values() if link.head in things and link.tail in things]
    return Scene(title=corpus, start=most_linked_thing(drawn_links), things=list(things.values()), links=drawn_links)


def _export_artifacts(client: Client, corpus: str, episode: ListedEpisode) -> list[Json]:
    """Return those of the episode's files that have nodes and edges, which is all but its bridge."""
    artifacts = []
    for layer in episode.layers:
        if layer != "bridge":
            exported = client.corpus_export(corpus, episode.episode_id, layer)
            artifacts.append(json.loads(exported.artifact))
    return artifacts


class _EpisodeGraph:
    """The nodes and edges of one episode's files, from which it makes things and links."""

    def __init__(self, episode_id: str, artifacts: list[Json]) -> None:
        self._episode_id = episode_id
        self._nodes: dict[str, Json] = {}
        self._edges: list[Json] = []
        for artifact in artifacts:
            for node in artifact["nodes"]:
                self._nodes[node["id"]] = {"properties": {}} | node
            self._edges += artifact["edges"]
        self._quotes_by_insight: dict[str, list[Json]] = defaultdict(list)
        self._speaker_by_quote: dict[str, str] = {}
        for edge in self._edges:
            if edge["type"] == "SUPPORTED_BY" and edge["to"] in self._nodes:
                self._quotes_by_insight[edge["from"]].append(self._nodes[edge["to"]])
            elif edge["type"] == "SPOKEN_BY":
                self._speaker_by_quote[edge["from"]] = edge["to"]
        self._published_at = self._find_publish_date()

    def things_by_id(self) -> dict[str, Thing]:
        """Return a thing for each node that is not a quote."""
        things = {}
        for node_id, node in self._nodes.items():
            if node["type"] == "Quote":
                continue
            thing = Thing(
                id=self._thing_id(node_id),
                text=self._display_name(node_id),
                type=storable(node["type"]),
                ungrounded=node["type"] == "Insight" and not self._quotes_by_insight[node_id],
            )
            things[thing.id] = thing
        return things

    def links(self) -> list[Link]:
        """Return a link for each edge, with the quotes that support either of its ends."""
        links = []
        for edge in self._edges:
            quotes = self._quotes_by_insight[edge["from"]] + self._quotes_by_insight[edge["to"]]
            link = Link(
                head=self._thing_id(edge["from"]),
                relation=storable(edge["type"]).lower(),
                tail=self._thing_id(edge["to"]),
                since=self._published_at,
                evidence=[self._evidence(quote) for quote in quotes],
            )
            links.append(link)
        return links

    def _find_publish_date(self) -> datetime | None:
        """Return the Episode node's date, or None if it has no valid one."""
        published_at = None
        for node in self._nodes.values():
            if node["type"] == "Episode":
                with suppress(ValueError):
                    published_at = parse_time(text_of(node, "publish_date"))
        return published_at

    def _evidence(self, quote: Json) -> Evidence:
        """Return a quote as evidence, with a source such as "Ada, at 1:05"."""
        speaker_id = self._speaker_by_quote.get(quote["id"]) or text_of(quote, "speaker_id")
        source = self._display_name(speaker_id) or "Quote"
        start_ms = quote["properties"].get("timestamp_start_ms")
        if isinstance(start_ms, int):
            minutes, seconds = divmod(start_ms // 1000, 60)
            source += f", at {minutes}:{seconds:02}"
        return Evidence(parts=marked(text_of(quote, "text"), []), source=source, at=self._published_at)

    def _thing_id(self, node_id: str) -> str:
        """Return a node's id in the scene. An insight's includes its episode's, because episodes reuse those ids."""
        node = self._nodes.get(node_id)
        if node is not None and node["type"] == "Insight":
            return storable(f"{self._episode_id} {node_id}")
        return storable(node_id)

    def _display_name(self, node_id: str) -> str:
        """Return the first of a node's name, title, label and text that it has, or else its id."""
        if node_id in self._nodes:
            for name_property in _NAME_PROPERTIES:
                name = text_of(self._nodes[node_id], name_property)
                if name:
                    return name
        return storable(node_id)
