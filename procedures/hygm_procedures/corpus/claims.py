"""Works out the nodes and edges that one episode's files put in the graph.

What an episode says about one node is its claim. Several episodes can have a claim on the same node, and
`store/corpus/ledger.py` decides between them.
"""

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

_RESERVED_PROPERTIES = {"corpus", "id", "node_type", "placeholder", "grounded", "ontology_conformant", "user_id"}


class NodeRef(NamedTuple):
    """Identifies a node of a corpus. `episode` is empty for a node that episodes share, such as a person."""

    id: str
    episode: str = ""


class Link(NamedTuple):
    """Identifies an edge of a corpus."""

    start: NodeRef
    type: str
    end: NodeRef

    @property
    def owner(self) -> NodeRef:
        """The end whose claim holds this edge. It is the one that is likely to have fewer edges to search through."""
        return min(self.start, self.end, key=_expected_busyness)


def _expected_busyness(ref: NodeRef) -> tuple[bool, bool]:
    """Return a sort key that puts one episode's own nodes first, then Episode nodes, and then other shared nodes."""
    is_shared = not ref.episode
    return is_shared, type_of_id(ref.id) != "Episode"


@dataclass
class Claim:
    """What one episode says about one node."""

    type: str | None = None
    """The node's type, or None if the episode names the node only in an edge."""
    properties: Json = field(default_factory=dict)
    links: dict[Link, Json] = field(default_factory=dict)
    """The edges that this node is the `owner` of, with their properties."""


class Claims(dict[NodeRef, Claim]):
    """One episode's claim on every node that its files name. Where its files disagree, the first value wins."""

    def __init__(self, episode: Episode) -> None:
        self._episode_id = bare(episode.episode_id)
        self._refs_by_id: dict[str, NodeRef] = {}
        documents = list(episode.documents())
        for document in documents:
            for node in document.get("nodes", ()):
                self._add_node(node, document["episode_id"])
            for identity in document.get("identities", ()):
                self._add_node(_identity_as_node(identity), document["episode_id"])
        for ref, claim in self.items():
            if claim.type == "Topic":
                claim.properties.setdefault("slug", topic_slug(ref.id))
        for document in documents:
            for edge in document.get("edges", ()):
                self._add_edge(edge)

    def ref(self, node_id: str, node_type: str | None = None) -> NodeRef:
        """Return the node that an id means in this episode.

        The type that the id is first seen with decides whether the node is shared. With no type, the id's form does.
        """
        if node_id not in self._refs_by_id:
            episode = self._episode_id if is_local(node_type or type_of_id(node_id)) else ""
            self._refs_by_id[node_id] = NodeRef(storable(node_id), episode)
        return self._refs_by_id[node_id]

    def link(self, edge: Json) -> Link:
        """Return the link for an edge of a file. An edge whose type cannot be a label becomes an untyped one."""
        label = tidy_label(edge["type"])
        if label_problem("relation", label):
            label = UNTYPED
        return Link(self.ref(edge["from"]), label, self.ref(edge["to"]))

    def _add_node(self, node: Json, episode_id: str) -> None:
        node_type = node["type"]
        ref = self.ref(node["id"], node_type)
        if ref not in self:
            self[ref] = Claim(None if node_type is None else storable(node_type))
        defaults = {"episode_id": episode_id} if ref.episode else {}
        self[ref].properties = defaults | _graph_properties(node) | self[ref].properties

    def _add_edge(self, edge: Json) -> None:
        link = self.link(edge)
        self.setdefault(link.start, Claim())
        self.setdefault(link.end, Claim())
        links = self[link.owner].links
        links[link] = _graph_properties(edge) | links.get(link, {})


def _identity_as_node(identity: Json) -> Json:
    """Return an identity of a bridge file in the shape of a node."""
    declared_type = identity.get("type")
    node_type = IDENTITY_TYPES.get(declared_type or "") or type_of_id(identity["id"]) or declared_type
    name_property = "label" if node_type == "Topic" else "name"
    properties = {name_property: identity.get("display_name") or None, "aliases": identity.get("aliases") or None}
    return {"id": identity["id"], "type": node_type, "properties": properties}


def _graph_properties(item: Json) -> Json:
    """Return the properties to store in the graph for a node or an edge of a file.

    A file cannot set the properties that hygm reserves. Those are left out here, but are still in the file's export.
    """
    file_properties = {"confidence": item.get("confidence")} | (item.get("properties") or {})
    properties = {}
    for name, value in file_properties.items():
        is_reserved = name in _RESERVED_PROPERTIES or name.startswith("hygm_")
        if name and value is not None and not is_reserved:
            properties[storable(name)] = _storable_value(value)
    return properties


def _storable_value(value: Any) -> Any:
    """Return a JSON value in a form that Memgraph can store.

    A map becomes JSON text, because Memgraph never frees the keys of a map that it has stored. So does an integer
    that does not fit in 64 bits.
    """
    if isinstance(value, list):
        return tuple(_storable_value(item) for item in value)
    if isinstance(value, dict) or (isinstance(value, int) and value.bit_length() > 63):
        value = json.dumps(value, ensure_ascii=False, sort_keys=True)
    return storable(value) if isinstance(value, str) else value
