"""The rules for the label of a node type or a relation type."""

import re
import unicodedata
from typing import Literal

Kind = Literal["node", "relation"]
KINDS: tuple[Kind, ...] = ("node", "relation")

USER = "User"
PERSON = "Person"
UNTYPED = "RELATED"
"""The label of a relation that has no type."""
MAX_LENGTH = 128

_RESERVED: dict[Kind, frozenset[str]] = {
    "node": frozenset({"Entity", "OntologyVersion", "Session", "Turn"}),
    # GLiNER2 takes a relation named `entities` for its entity task.
    "relation": frozenset({"ADOPTED", "HAD_SESSION", "HAS_TURN", "MENTIONED_IN", "NEXT", UNTYPED, "entities"}),
}


def tidy_label(label: str) -> str:
    """Return the label with underscores for its spaces and hyphens, so that `works at` becomes `works_at`."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", label).strip())


def is_reserved(kind: Kind, label: str) -> bool:
    """Return whether hygm uses this label itself, so that no ontology may declare it."""
    return label in _RESERVED[kind] or label.startswith(("Hygm", "HYGM_"))


def label_problem(kind: Kind, label: str) -> str | None:
    """Return why a tidied label cannot be used, or None if it can."""
    if len(label) > MAX_LENGTH:
        return f"{label[:20]!r}... is longer than {MAX_LENGTH} characters; shorten it"
    if not label.isidentifier():
        return f"{label!r} is not a label; use letters, digits and underscores, with no digit first"
    if is_reserved(kind, label):
        return f"{label!r} is a name that hygm uses itself; choose another"
    return None
