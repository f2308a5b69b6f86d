"""Reads properties from nodes that may have been damaged. A missing or invalid value gives way to a default."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from pydantic import BaseModel

from hygm_procedures.core.errors import HygmError
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.stored_properties import Property, StoredNode

Value = TypeVar("Value")
Default = TypeVar("Default")
Model = TypeVar("Model", bound=BaseModel)

INVALID_VALUE_ERRORS = (AttributeError, HygmError, LookupError, TypeError, ValueError)
"""What a parser may raise when it is given a value of any type."""

UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)
"""Replaces a time that has been lost."""


def read_property(
    node: Node | None, declared: Property[Any], parse: Callable[[Any], Value], default: Default
) -> Value | Default:
    """Return what `parse` makes of a stored value, or the default if the node or the value is missing or invalid."""
    stored = None if node is None else node.get(declared.name)
    if stored is None:
        return default
    try:
        return parse(stored)
    except INVALID_VALUE_ERRORS:
        return default


def read_fields(defaults: Model, node: Node | None, view: type[StoredNode]) -> Model:
    """Return a copy of an export model, with the node's value in each field for which the node has a valid one."""
    values = {}
    for field, declared in properties_by_field(type(defaults), view).items():
        values[field] = read_property(node, declared, declared.decode, None)
    return with_valid_values(defaults, values)


def with_valid_values(defaults: Model, values: Mapping[str, object]) -> Model:
    """Return a copy of a model that has those of the values that are not None and that their field accepts."""
    model = defaults.model_copy()
    for field, value in values.items():
        if value is not None:
            with suppress(*INVALID_VALUE_ERRORS):
                model.__pydantic_validator__.validate_assignment(model, field, value)
    return model


def properties_by_field(model: type[BaseModel], view: type[StoredNode]) -> dict[str, Property[Any]]:
    """Return the declared property behind each field of an export model that has one.

    A field belongs to the property that is stored under the field's name, with or without `hygm_` before it.
    """
    properties = {}
    for declared in view.declared_properties():
        field = declared.name.removeprefix("hygm_")
        if field in model.model_fields:
            properties[field] = declared
    return properties
