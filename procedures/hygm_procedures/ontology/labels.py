"""What a type may be called."""

import re
import unicodedata
from typing import Literal

Kind = Literal["node", "relation"]
KINDS: tuple[Kind, ...] = ("node", "relation")

USER = "User"
PERSON = "Person"
UNTYPED = "RELATED"
MAX_LENGTH = 128

_RESERVED: dict[Kind, frozenset[str]] = {
    "node": frozenset({"Entity", "OntologyVersion", "Session", "Turn"}),
    # GLiNER2 takes a relation named `entities` for its entity task.
    "relation": frozenset({"ADOPTED", "HAD_SESSION", "HAS_TURN", "MENTIONED_IN", "NEXT", UNTYPED, "entities"}),
}


def tidy_label(label: str) -> str:
    """`works at` and `co-worker` as `works_at` and `co_worker`."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", label).strip())


def is_reserved(kind: Kind, label: str) -> bool:
    return label in _RESERVED[kind] or label.startswith(("Hygm", "HYGM_"))


def label_problem(kind: Kind, label: str) -> str | None:
    """Why a tidied label cannot be used, if it cannot."""
    if len(label) > MAX_LENGTH:
        return f"{label[:20]!r}... is longer than {MAX_LENGTH} characters; shorten it"
    if not label.isidentifier():
        return f"{label!r} is not a label; use letters, digits and underscores, with no digit first"
    if is_reserved(kind, label):
        return f"{label!r} is a name that hygm uses itself; choose another"
    return None
