"""Recovers a user's ontology versions from nodes that may have been edited or deleted by hand."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from hygm_procedures.api.export_format import ArchivedVersion
from hygm_procedures.core.schema import KEY, KeyKind, UserNames
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.catalog import catalog_from_json
from hygm_procedures.store.check.safe_reading import (
    INVALID_VALUE_ERRORS,
    UNKNOWN_TIME,
    read_property,
    with_valid_values,
)
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.stored_nodes import StoredVersion
from hygm_procedures.store.versions.versions import starting_version

_MOST_LOST_VERSIONS = 100
"""A version's number is believed only if it implies that no more than this many nodes have been deleted."""

_CATALOG_PROPERTIES = (StoredVersion.model, StoredVersion.pool, StoredVersion.counts, StoredVersion.learned)


class RecoveredVersions(NamedTuple):
    """Versions that are numbered from 0 without a gap, and of which exactly one is adopted."""

    versions: list[ArchivedVersion]
    numbers_by_node_id: dict[int, int]
    """The version that each node stands for. A node that stands for none is left out."""


def recover_versions(nodes: list[Node], names: UserNames, settings: Settings) -> RecoveredVersions:
    """Read the versions from their nodes.

    A version that is lost becomes a copy of the one before it, and a lost version 0 becomes the starting ontology.
    """
    possible_numbers = range(len(nodes) + _MOST_LOST_VERSIONS)
    numbers_by_key = {names.key(KeyKind.VERSION, number): number for number in possible_numbers}
    numbers_by_node_id = {}
    readable: dict[int, ArchivedVersion] = {}
    for node in nodes:
        # The key is trusted first, and the `version` property only if the key is damaged.
        number = numbers_by_key.get(str(node.get(KEY)), node.get(StoredVersion.number.name))
        if number not in possible_numbers or number in readable:
            continue
        numbers_by_node_id[node.id] = number
        with suppress(*INVALID_VALUE_ERRORS):
            readable[number] = _read_version(node, number)

    versions = [readable.get(0) or _bare_version(0, starting_version(settings).catalog.to_json())]
    highest_number = max(numbers_by_node_id.values(), default=0)
    for number in range(1, highest_number + 1):
        versions.append(readable.get(number) or _next_copy(versions[-1]))
    _adopt_exactly_one(versions)
    return RecoveredVersions(versions, numbers_by_node_id)


def _read_version(node: Node, number: int) -> ArchivedVersion:
    """Read one version, and raise one of `INVALID_VALUE_ERRORS` if its catalog is invalid."""
    catalog_json = {declared.name: node.get(declared.name) for declared in _CATALOG_PROPERTIES}
    catalog_from_json(*catalog_json.values())

    values = {field: node.get(field) for field in ArchivedVersion.model_fields}
    values[StoredVersion.number.name] = number
    # The graph has session keys here, where an export has ids. A check does not compare them.
    del values[StoredVersion.delta.name]
    if not isinstance(read_property(node, StoredVersion.changelog, json.loads, None), list):
        del values[StoredVersion.changelog.name]
    if not isinstance(read_property(node, StoredVersion.report, json.loads, None), dict):
        del values[StoredVersion.report.name]
    return with_valid_values(_bare_version(number, catalog_json), values)


def _bare_version(number: int, catalog_json: Mapping[str, str]) -> ArchivedVersion:
    """Return a version of which nothing is known but its number and its catalog."""
    return ArchivedVersion(
        version=number,
        status="superseded",
        based_on=None,
        name=None,
        created_at=UNKNOWN_TIME,
        digest=None,
        watermark=0,
        delta=None,
        changelog="[]",
        report="{}",
        **catalog_json,
    )


def _next_copy(previous: ArchivedVersion) -> ArchivedVersion:
    """Return a version that follows this one and changes nothing."""
    return previous.model_copy(
        update={
            "version": previous.version + 1,
            "status": "superseded",
            "based_on": previous.version,
            "changelog": "[]",
        }
    )


def _adopt_exactly_one(versions: list[ArchivedVersion]) -> None:
    """Leave only the newest adopted version adopted. If there is none, adopt the newest superseded one, or the last."""
    adopted = [version for version in versions if version.status == "adopted"]
    superseded = [version for version in versions if version.status == "superseded"]
    candidates = adopted or superseded or versions
    for version in adopted:
        version.status = "superseded"
    candidates[-1].status = "adopted"
