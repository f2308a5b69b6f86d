"""Decides what a file may say about a type that it has from the ontology that it `extends`."""

from typing import Any

from hygm_procedures.ontology.types import SIDES, Type

_LISTS = (*SIDES, "aliases", "required_properties")


def conflicting_keys(inherited: Type, restated: Type) -> list[str]:
    """Return the keys in which a file contradicts an inherited type. It may repeat a value, or add to it."""
    given = _given_values(restated)
    return [key for key, value in given.items() if _is_conflict(key, getattr(inherited, key), value)]


def combined(inherited: Type, restated: Type) -> Type:
    """Return the inherited type with the keys that the file gives."""
    return inherited.replace(**_given_values(restated))


def _given_values(type_: Type) -> dict[str, Any]:
    """Return the keys that the file spells out for a type, with their values. An empty list says nothing."""
    return {key: value for key, value in type_ if key in type_.model_fields_set and value != ()}


def _is_conflict(key: str, inherited: Any, given: Any) -> bool:
    if key == "pinned":
        return False  # It says how the type is kept, and not what it means.
    if key in SIDES and not inherited:
        return True  # An empty side allows every type, so any list would narrow it.
    if key in _LISTS:
        return not set(inherited) <= set(given)
    return inherited not in (None, "", given)
