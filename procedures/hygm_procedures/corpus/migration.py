"""Migrates a file from an older schema of podcast_scraper to the current one."""

import re

from hygm_procedures.core.errors import LegacyArtifactError
from hygm_procedures.corpus.artifacts import Artifact, Json, text_of
from hygm_procedures.corpus.rules import type_of_id

_NEW_PREFIXES = {"entity:person:": "person:", "speaker:": "person:", "entity:organization:": "org:"}
_OLD_PREFIX = re.compile(f"^(?:{'|'.join(_NEW_PREFIXES)})")
_OLD_NODE_TYPES = ("Entity", "Speaker")
_TYPES_BY_KIND = {"person": "Person", "org": "Organization", "organization": "Organization"}
_NEW_INSIGHT_TYPES = {"fact": "claim", "opinion": "observation", "": "unknown"}
_TYPED_MENTIONS = {"Person": "MENTIONS_PERSON", "Organization": "MENTIONS_ORG"}


def migrate(artifact: Artifact, *, strict: bool) -> bool:
    """Migrate the artifact's document in place, and return whether it was a legacy file.

    With `strict`, a legacy file is an error. Any file, legacy or not, has its MENTIONS edges corrected.
    """
    nodes = artifact.document.get("nodes", [])
    for node in nodes:
        node["properties"] = node.get("properties") or {}

    old_id_fields = [(item, key) for item, key in _id_fields(artifact.document) if _OLD_PREFIX.match(item[key])]
    has_old_types = any(node["type"] in _OLD_NODE_TYPES for node in nodes)
    is_legacy = artifact.outdated or bool(old_id_fields) or has_old_types
    if is_legacy:
        if strict:
            raise LegacyArtifactError(f"this is a legacy {artifact.layer} file; load it without strict to migrate it")
        for item, key in old_id_fields:
            item[key] = _OLD_PREFIX.sub(lambda prefix: _NEW_PREFIXES[prefix[0]], item[key])
        for node in nodes:
            _migrate_node(node)

    node_types = {node["id"]: node["type"] for node in nodes}
    for edge in artifact.document.get("edges", []):
        if edge["type"] == "MENTIONS":
            _correct_mention(edge, node_types)
    return is_legacy


def _id_fields(document: Json) -> list[tuple[Json, str]]:
    """Return every field of the document that holds a node's id, as the map that has the field and its key."""
    nodes = document.get("nodes", [])
    fields = [(item, "id") for item in nodes or document.get("identities", ())]
    for edge in document.get("edges", []):
        fields += [(edge, "from"), (edge, "to")]
    for node in nodes:
        if text_of(node, "speaker_id"):
            fields.append((node["properties"], "speaker_id"))
    return fields


def _migrate_node(node: Json) -> None:
    """Give a node of a legacy file its current type, or its current `insight_type`."""
    if node["type"] == "Speaker":
        node["type"] = "Person"
    elif node["type"] == "Insight":
        insight_type = text_of(node, "insight_type")
        node["properties"]["insight_type"] = _NEW_INSIGHT_TYPES.get(insight_type, insight_type)
    elif node["type"] == "Entity":
        _migrate_entity(node)


def _migrate_entity(node: Json) -> None:
    """Turn an Entity into a Person or an Organization, if its kind or its id says which it is."""
    kind = text_of(node, "kind") or text_of(node, "entity_kind")
    node_type = _TYPES_BY_KIND.get(kind.lower()) or type_of_id(node["id"])
    if node_type not in _TYPES_BY_KIND.values():
        return
    properties = {name: value for name, value in node["properties"].items() if name not in ("kind", "entity_kind")}
    if "label" in properties:
        properties = {"name": properties["label"]} | properties
    node["type"] = node_type
    node["properties"] = properties


def _correct_mention(edge: Json, node_types: dict[str, str]) -> None:
    """Reverse a MENTIONS edge that starts at an episode, or give one from an insight its more specific type."""
    start_type = node_types.get(edge["from"]) or type_of_id(edge["from"])
    end_type = node_types.get(edge["to"]) or type_of_id(edge["to"])
    if start_type == "Episode" and end_type != "Episode":
        edge["from"], edge["to"] = edge["to"], edge["from"]
    elif start_type == "Insight" and end_type in _TYPED_MENTIONS:
        edge["type"] = _TYPED_MENTIONS[end_type]
