"""Builds the files that an episode is exported as."""

from datetime import UTC, datetime

from hygm_procedures.api.episodes import Layer
from hygm_procedures.corpus.artifacts import VERSIONS, Json, nodes_of, text_of
from hygm_procedures.corpus.claims import IDENTITY_TYPES
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.rules import evidence_edge_types, type_of_id

_BRIDGE_TYPES = {node_type: bridge_type for bridge_type, node_type in IDENTITY_TYPES.items()}
"""What a bridge file calls each node type that it lists."""
_SOURCE_LAYERS: tuple[Layer, ...] = ("kg", "gi")


def exported(episode: Episode, layer: Layer) -> Json | None:
    """Return the episode's file for this layer, or None if it has none.

    Every episode has a bridge, even if none was loaded. Each insight's `grounded` is worked out from its edges.
    """
    if layer == "bridge":
        return _build_bridge(episode)
    document = episode.document(layer)
    if document is None:
        return None
    grounded_ids = _ids_with_evidence(episode)
    nodes = []
    for node in document["nodes"]:
        if node["type"] == "Insight":
            properties = node["properties"] | {"grounded": node["id"] in grounded_ids}
            node = node | {"properties": properties}
        nodes.append(node)
    return document | {"nodes": nodes}


def _ids_with_evidence(episode: Episode) -> set[str]:
    """Return the id of every node that has an edge to its evidence, in any of the episode's files."""
    ids = set()
    for document in episode.documents():
        for edge in document.get("edges", ()):
            if edge["type"] in evidence_edge_types():
                ids.add(edge["from"])
    return ids


def _build_bridge(episode: Episode) -> Json:
    """Return a bridge with the loaded bridge's identities, and those of the episode's KG and GI files."""
    loaded_bridge = episode.document("bridge") or {}
    loaded_identities: dict[str, Json] = {}
    for identity in loaded_bridge.get("identities", ()):
        loaded_identities.setdefault(identity["id"], identity)

    nodes_by_id: dict[str, dict[Layer, Json]] = {node_id: {} for node_id in loaded_identities}
    for layer in _SOURCE_LAYERS:
        for node in nodes_of(episode.document(layer), *_BRIDGE_TYPES):
            nodes_by_layer = nodes_by_id.setdefault(node["id"], {})
            nodes_by_layer.setdefault(layer, node)

    identities = [
        _build_identity(node_id, nodes_by_id[node_id], loaded_identities.get(node_id, {}))
        for node_id in sorted(nodes_by_id)
    ]
    return {
        "schema_version": VERSIONS["bridge"],
        "episode_id": episode.episode_id,
        "emitted_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        **loaded_bridge,
        "identities": identities,
    }


def _build_identity(node_id: str, nodes_by_layer: dict[Layer, Json], loaded_identity: Json) -> Json:
    """Return one identity of a bridge, from the nodes with its id. A loaded identity's own type and name win."""
    nodes = list(nodes_by_layer.values())
    node_type = nodes[0]["type"] if nodes else type_of_id(node_id)
    name_property = "label" if node_type == "Topic" else "name"
    names = [text_of(node, name_property) for node in nodes]
    aliases = _texts_in(loaded_identity.get("aliases"))
    for node in nodes:
        aliases += _texts_in(node["properties"].get("aliases"))
    return {
        "id": node_id,
        "type": _BRIDGE_TYPES.get(node_type or ""),
        "display_name": next((name for name in names if name), ""),
        **loaded_identity,
        "aliases": list(dict.fromkeys(aliases)),
        "sources": {"gi": "gi" in nodes_by_layer, "kg": "kg" in nodes_by_layer},
    }


def _texts_in(value: object) -> list[str]:
    """Return the strings in a value that should be a list of them, but in an untidy file may be anything."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]
