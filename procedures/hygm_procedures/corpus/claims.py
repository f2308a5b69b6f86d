"""What one episode's files say that the graph should hold."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hygm_procedures.core.text import storable
from hygm_procedures.corpus.artifacts import Json
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.ids import bare, topic_slug
from hygm_procedures.corpus.rules import is_local, type_of_id
from hygm_procedures.ontology.labels import UNTYPED, label_problem, tidy_label

IDENTITY_TYPES = {"person": "Person", "org": "Organization", "topic": "Topic"}

_OURS = {"corpus", "id", "node_type", "placeholder", "grounded", "ontology_conformant", "user_id"}


class Place(NamedTuple):
    """Which node is meant. `episode` is empty for one that episodes share."""

    id: str
    episode: str = ""


class Link(NamedTuple):
    start: Place
    type: str
    end: Place

    @property
    def keeper(self) -> Place:
        """The end that is likely to have fewer edges, from which the edge can be found again."""
        return min(self.start, self.end, key=lambda place: (not place.episode, type_of_id(place.id) != "Episode"))


@dataclass
class Claim:
    """`type` is None for a node that only an edge names. `links` are those that this node keeps."""

    type: str | None = None
    properties: Json = field(default_factory=dict)
    links: dict[Link, Json] = field(default_factory=dict)


class Claims(dict[Place, Claim]):
    def __init__(self, episode: Episode) -> None:
        self._episode = bare(episode.episode_id)
        self._places: dict[str, Place] = {}
        documents = list(episode.documents())
        for document in documents:
            for node in (*document.get("nodes", ()), *map(_as_node, document.get("identities", ()))):
                self._define(node, document["episode_id"])
        for place, claim in self.items():
            if claim.type == "Topic":
                claim.properties.setdefault("slug", topic_slug(place.id))
        for edge in (edge for document in documents for edge in document.get("edges", ())):
            link = self.link(edge)
            for end in (link.start, link.end):
                self.setdefault(end, Claim())
            links = self[link.keeper].links
            links[link] = _shown(edge) | links.get(link, {})

    def place(self, node_id: str, node_type: str | None = None) -> Place:
        if node_id not in self._places:
            local = is_local(node_type or type_of_id(node_id))
            self._places[node_id] = Place(storable(node_id), self._episode if local else "")
        return self._places[node_id]

    def link(self, edge: Json) -> Link:
        label = tidy_label(edge["type"])
        usable = UNTYPED if label_problem("relation", label) else label
        return Link(self.place(edge["from"]), usable, self.place(edge["to"]))

    def _define(self, node: Json, episode_id: str) -> None:
        place = self.place(node["id"], node["type"])
        claim = self.setdefault(place, Claim(node["type"] and storable(node["type"])))
        known = {"episode_id": episode_id} if place.episode else {}
        claim.properties = known | _shown(node) | claim.properties


def _as_node(identity: Json) -> Json:
    node_type = IDENTITY_TYPES.get(identity.get("type") or "") or type_of_id(identity["id"]) or identity.get("type")
    name = {"label" if node_type == "Topic" else "name": identity.get("display_name") or None}
    return {"id": identity["id"], "type": node_type, "properties": name | {"aliases": identity.get("aliases") or None}}


def _shown(item: Json) -> Json:
    """A file cannot set the properties that are ours. They are still in its export."""
    given = {"confidence": item.get("confidence")} | (item.get("properties") or {})
    return {
        storable(name): _storable(value)
        for name, value in given.items()
        if value is not None and name and name not in _OURS and not name.startswith("hygm_")
    }


def _storable(value: Any) -> Any:
    """A map becomes JSON text, because Memgraph never frees the keys of one that it has stored."""
    if isinstance(value, list):
        return tuple(map(_storable, value))
    if isinstance(value, dict) or (isinstance(value, int) and value.bit_length() > 63):
        value = json.dumps(value, ensure_ascii=False, sort_keys=True)
    return storable(value) if isinstance(value, str) else value
