"""An episode as files."""

from datetime import UTC, datetime

from hygm_procedures.api.episodes import Layer
from hygm_procedures.corpus.artifacts import VERSIONS, Json, nodes_of, text_of
from hygm_procedures.corpus.claims import IDENTITY_TYPES
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.rules import evidentiary, type_of_id

_BRIDGED = {node_type: name for name, node_type in IDENTITY_TYPES.items()}
_SOURCES: tuple[Layer, ...] = ("kg", "gi")


def exported(episode: Episode, layer: Layer) -> Json | None:
    """Every episode has a bridge, whether or not one was loaded."""
    if layer == "bridge":
        return _bridge(episode)
    if (document := episode.document(layer)) is None:
        return None
    edges = (edge for each in episode.documents() for edge in each.get("edges", ()))
    supported = {edge["from"] for edge in edges if edge["type"] in evidentiary()}

    def grounded(node: Json) -> Json:
        return node | {"properties": node["properties"] | {"grounded": node["id"] in supported}}

    return document | {"nodes": [grounded(node) if node["type"] == "Insight" else node for node in document["nodes"]]}


def _bridge(episode: Episode) -> Json:
    loaded = episode.document("bridge") or {}
    given = {each["id"]: each for each in reversed(loaded.get("identities", ()))}
    found: dict[str, dict[Layer, Json]] = {node_id: {} for node_id in given}
    for layer in _SOURCES:
        for node in nodes_of(episode.document(layer), *_BRIDGED):
            found.setdefault(node["id"], {}).setdefault(layer, node)
    return {
        "schema_version": VERSIONS["bridge"],
        "episode_id": episode.episode_id,
        "emitted_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        **loaded,
        "identities": [_identity(node_id, found[node_id], given.get(node_id, {})) for node_id in sorted(found)],
    }


def _identity(node_id: str, nodes: dict[Layer, Json], given: Json) -> Json:
    node_type = next((node["type"] for node in nodes.values()), None) or type_of_id(node_id)
    names = (text_of(node, "label" if node_type == "Topic" else "name") for node in nodes.values())
    lists = (given.get("aliases"), *(node["properties"].get("aliases") for node in nodes.values()))
    aliases = (alias for each in lists if isinstance(each, list) for alias in each if isinstance(alias, str))
    return {
        "id": node_id,
        "type": _BRIDGED.get(node_type or ""),
        "display_name": next(filter(None, names), ""),
        **given,
        "aliases": list(dict.fromkeys(aliases)),
        "sources": {layer: layer in nodes for layer in reversed(_SOURCES)},
    }
