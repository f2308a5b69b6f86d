"""Brings a file to today's shape."""

import re

from hygm_procedures.core.errors import LegacyArtifactError
from hygm_procedures.corpus.artifacts import Artifact, Json, text_of
from hygm_procedures.corpus.rules import type_of_id

_OLD_PREFIXES = {"entity:person:": "person:", "speaker:": "person:", "entity:organization:": "org:"}
_OLD_ID = re.compile(f"^(?:{'|'.join(_OLD_PREFIXES)})")
_KINDS = {"person": "Person", "org": "Organization", "organization": "Organization"}
_INSIGHT_TYPES = {"fact": "claim", "opinion": "observation", "": "unknown"}
_TYPED_MENTIONS = {"Person": "MENTIONS_PERSON", "Organization": "MENTIONS_ORG"}


def migrate(artifact: Artifact, *, strict: bool) -> bool:
    """Changes the document in place, and says whether it was a legacy one."""
    document = artifact.document
    nodes, edges = document.get("nodes", []), document.get("edges", [])
    for each in nodes:
        each["properties"] = each.get("properties") or {}
    places = [(each, "id") for each in (nodes or document.get("identities", ()))]
    places += [(each, end) for each in edges for end in ("from", "to")]
    places += [(each["properties"], "speaker_id") for each in nodes if text_of(each, "speaker_id")]
    old_ids = [(holder, key) for holder, key in places if _OLD_ID.match(holder[key])]
    legacy = artifact.outdated or bool(old_ids) or any(each["type"] in ("Entity", "Speaker") for each in nodes)
    if legacy and strict:
        raise LegacyArtifactError(f"this is a legacy {artifact.layer} file; load it without strict to migrate it")
    for holder, key in old_ids:
        holder[key] = _OLD_ID.sub(lambda old: _OLD_PREFIXES[old[0]], holder[key])
    for each in nodes if legacy else ():
        _retype(each)
    types = {each["id"]: each["type"] for each in nodes}
    for each in edges:
        if each["type"] == "MENTIONS":
            _direct(each, *(types.get(each[end]) or type_of_id(each[end]) for end in ("from", "to")))
    return legacy


def _retype(node: Json) -> None:
    properties = node["properties"]
    if node["type"] == "Speaker":
        node["type"] = "Person"
    elif node["type"] == "Insight":
        given = text_of(node, "insight_type")
        properties["insight_type"] = _INSIGHT_TYPES.get(given, given)
    elif node["type"] == "Entity":
        kind = _KINDS.get((text_of(node, "kind") or text_of(node, "entity_kind")).lower()) or type_of_id(node["id"])
        if kind in _KINDS.values():
            node["type"] = kind
            name = {"name": properties["label"]} if "label" in properties else {}
            node["properties"] = name | {k: v for k, v in properties.items() if k not in ("kind", "entity_kind")}


def _direct(mention: Json, start: str | None, end: str | None) -> None:
    if start == "Episode" and end != "Episode":
        mention["from"], mention["to"] = mention["to"], mention["from"]
    elif start == "Insight" and end in _TYPED_MENTIONS:
        mention["type"] = _TYPED_MENTIONS[end]
