"""Checks nodes and edges against the bundled ontology that every corpus uses."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.manual import ManualStrategy, bundled
from hygm_procedures.ontology.types import NodeType
from hygm_procedures.ontology.vocabulary import End, Vocabulary


@cache
def catalog() -> Catalog:
    """Return the corpus ontology."""
    return Catalog(ManualStrategy().create_model(bundled("corpus")).model)


@cache
def evidence_edge_types() -> frozenset[str]:
    """Return the types of the edges that lead from an insight to its evidence, and so make it grounded."""
    relation_types = catalog().known.relation_types
    return frozenset(relation.label for relation in relation_types if relation.edge_class == "evidentiary")


def type_of_id(node_id: str) -> str | None:
    """Return the first node type whose `id_pattern` matches the id, if any does."""
    for node_type in catalog().known.entity_types:
        if _id_matches(node_type, node_id):
            return node_type.label
    return None


def is_local(node_type: str | None) -> bool:
    """Return whether each episode has its own nodes of this type. Nodes of other types are shared by all."""
    declared_type = _find_node_type(node_type)
    return declared_type is not None and declared_type.identity != "global"


def node_violations(node_type: str | None, node_id: str, property_names: Collection[str]) -> Iterator[str]:
    """Yield each way in which a node breaks the ontology, as the words to follow the node's name in a message."""
    if "placeholder" in property_names:
        yield "is a placeholder: an edge leads to it, but no loaded file defines it"
        return
    declared_type = _find_node_type(node_type)
    if declared_type is None:
        yield f"has the type {node_type}, which is not declared"
        return
    missing = [name for name in declared_type.required_properties if name not in property_names]
    if missing:
        yield f"is missing {', '.join(missing)}"
    if not _id_matches(declared_type, node_id):
        yield f"has an id that does not match {declared_type.id_pattern}"


def edge_violation(edge_type: str, start_type: str | None, end_type: str | None) -> str | None:
    """Return why an edge between nodes of these types breaks the ontology, or None if it conforms."""
    # The corpus ontology has only one version.
    vocabulary = Vocabulary(catalog(), catalog_of=lambda version: catalog())
    return vocabulary.violation(edge_type, _as_end(start_type), _as_end(end_type), version=0)


def _as_end(node_type: str | None) -> End:
    return End(node_type or "a placeholder", declared=_find_node_type(node_type) is not None)


def _find_node_type(label: str | None) -> NodeType | None:
    node_type = catalog().find("node", label or "")
    return node_type if isinstance(node_type, NodeType) else None


def _id_matches(node_type: NodeType, node_id: str) -> bool:
    """Return whether the id matches the type's `id_pattern`. A type without one allows any id."""
    return re.fullmatch(node_type.id_pattern or ".*", node_id, re.DOTALL) is not None
