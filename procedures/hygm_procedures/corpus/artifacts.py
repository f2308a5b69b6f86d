"""The KG, GI and bridge files of podcast_scraper: their shape, and which of them a document is."""

import json
import re
from collections.abc import Mapping
from itertools import chain, count
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from hygm_procedures.api.episodes import Layer
from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidArtifactError, NewerFormatError, validation_problems
from hygm_procedures.core.text import storable

Json = dict[str, Any]
VERSIONS: dict[Layer, str] = {"kg": "2.0", "gi": "3.0", "bridge": "1.0"}

_BRIDGE_KEYS = {"identities", "entity_to_canonical", "topic_to_canonical"}
_VERSION = re.compile(r"(\d{1,4})(\.\d+)*")
_Name = Annotated[str, Field(min_length=1, pattern="^[^\0]*$")]


class _Root(BaseModel, strict=True):
    schema_version: Any
    episode_id: _Name


class _Node(BaseModel, strict=True):
    id: _Name
    type: _Name
    properties: Json | None = None


class _Edge(BaseModel, strict=True):
    type: _Name
    start: _Name = Field(alias="from")
    to: _Name
    properties: Json | None = None


class _Graph(_Root):
    nodes: list[_Node]
    edges: list[_Edge]


class _Identity(BaseModel, strict=True):
    id: _Name
    type: str | None = None
    aliases: list[str] | None = None


class _Bridge(_Root):
    identities: list[_Identity] = []


class Artifact(NamedTuple):
    layer: Layer
    document: Json
    outdated: bool


def read_artifact(given: object) -> Artifact:
    """From JSON text or a map. Only the shape is checked: what breaks the ontology loads, and is flagged."""
    document = _parse(given)
    layer = _layer(document)
    version = _VERSION.fullmatch(str(document.get("schema_version")))
    if version is None:
        raise InvalidArtifactError('schema_version is missing, or is no version such as "2.0"')
    major, current = int(version[1]), int(VERSIONS[layer][0])
    if major > current:
        raise NewerFormatError(f"this is a {layer} file of version {version[0]}, and hygm reads up to {current}.x")
    try:
        (_Bridge if layer == "bridge" else _Graph).model_validate(document)
    except ValidationError as error:
        raise InvalidArtifactError(*validation_problems(error)[:10]) from None
    if major < current or not version[2]:
        document["schema_version"] = VERSIONS[layer]
    else:
        document["schema_version"] = version[0]
    return Artifact(layer, document, major < current)


def node(node_id: str, node_type: str, **properties: object) -> Json:
    """The properties that are None are left out."""
    return {"id": node_id, "type": node_type, "properties": {k: v for k, v in properties.items() if v is not None}}


def edge(start: str, edge_type: str, end: str, **properties: object) -> Json:
    return {"type": edge_type, "from": start, "to": end} | ({"properties": properties} if properties else {})


def nodes_of(document: Json | None, *node_types: str) -> list[Json]:
    return [each for each in (document or {}).get("nodes", ()) if each["type"] in node_types]


def text_of(item: Json, name: str) -> str:
    """A node's property if it is text, which in an untidy file it may not be."""
    value = item["properties"].get(name)
    return storable(value) if isinstance(value, str) else ""


def artifact_text(given: object) -> str:
    """Return JSON text as it is, and a map as JSON text."""
    if isinstance(given, str):
        return given
    try:
        return json.dumps(given, default=lambda time: time.isoformat())
    except (AttributeError, RecursionError, ValueError) as error:
        raise InvalidArtifactError(f"the artifact is not JSON ({error})") from None


def _parse(given: object) -> Json:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON number")

    text = artifact_text(given)
    limits.check(len(text), limits.ARTIFACT_CHARACTERS, "the artifact's length", "split the episode")
    try:
        document = json.loads(text.removeprefix("\ufeff"), parse_constant=refuse)
    except (RecursionError, ValueError) as error:
        raise InvalidArtifactError(f"the artifact is not JSON ({error})") from None
    if not isinstance(document, Mapping) or document.keys().isdisjoint({"nodes", *_BRIDGE_KEYS}):
        raise InvalidArtifactError("this is no KG, GI or bridge document: it has neither nodes nor identities")
    level: list[object] = [document]
    for depth in count(1):
        limits.check(depth, limits.NESTING, "the artifact's nesting", "flatten its properties")
        values = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [each for each in chain.from_iterable(values) if isinstance(each, dict | list)]):
            break
    return dict(document)


def _layer(document: Json) -> Layer:
    if "nodes" not in document:
        return "bridge"
    if "extraction" in document:
        return "kg"
    if document.keys() & {"model_version", "prompt_version"}:
        return "gi"
    raise InvalidArtifactError("this has neither the extraction of a KG file nor the model_version of a GI file")
