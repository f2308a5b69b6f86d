"""A search index over the passages of some turns, as numpy arrays. It holds hashes, numbers and keys, but no text."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, fields
from datetime import datetime
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.recall.words import STEMMER_VERSION

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Cosines = NDArray[np.float32]
Mask = NDArray[np.bool_]

LAYOUT = f"2/{STEMMER_VERSION}"
"""Is stored beside a block. Raise the number with any change to what one holds, and `reindex` builds them again."""

# Estimates of the memory that a block takes beside its arrays.
_BYTES_PER_KEY = 100
_BYTES_PER_BLOCK = 2000


class TurnColumn(IntEnum):
    """The columns of `Block.turns`. The ids, the role and the speaker are hashes."""

    AT = 0
    """The turn's time, from `microseconds`."""
    SESSION = 1
    TURN_ID = 2
    POSITION = 3
    ROLE = 4
    SPEAKER = 5
    ASKS = 6
    """1 if the turn ends by asking something."""


class PassageColumn(IntEnum):
    """The columns of `Block.passages`."""

    TURN = 0
    """The row of its turn."""
    START = 1
    END = 2
    LENGTH = 3
    """The number of words, without stop words."""
    HAS_RELATIONS = 4


def microseconds(at: datetime) -> int:
    """Return the time in microseconds since 1970."""
    return round(at.timestamp() * 1e6)


def run_starts(rows: NDArray[np.integer]) -> Integers:
    """Return where each run of equal numbers starts."""
    is_start = np.ones(len(rows), np.bool_)
    is_start[1:] = rows[1:] != rows[:-1]
    return np.flatnonzero(is_start)


@dataclass(frozen=True, eq=False)
class Embeddings:
    """The vectors that one model made. A passage's vectors are next to each other."""

    passages: NDArray[np.int32]
    vectors: NDArray[np.int8]
    norms: NDArray[np.float32]
    """These three are parallel, with an item for each piece."""
    whole_norms: NDArray[np.float32]
    """For each passage, the norm of the sum of its vectors."""


@dataclass(frozen=True, eq=False)
class Block:
    """The index of some turns' passages, by term, by vector, and by the days that they are about."""

    keys: list[str]
    """The key of each turn."""
    outdated_turns: int
    """How many turns have vectors from format 1."""
    turns: Integers
    passages: NDArray[np.int32]
    terms: NDArray[np.uint32]
    """Each term of the passages once, in sorted order."""
    term_bounds: NDArray[np.int32]
    """The postings of the term at position `n` are the rows from `term_bounds[n]` up to `term_bounds[n + 1]`."""
    postings: NDArray[np.int32]
    """A row for each passage that has a term: the passage, and how often it has the term."""
    days: NDArray[np.int32]
    """A row for each date that a passage is about: the passage, and the first and last day as ordinals."""
    tags: Integers
    """A row for each tag of each turn: the turn's row, and the tag's hash."""
    embeddings: dict[str, Embeddings]
    """The vectors, by the tag of their model."""
    was_stored: bool = False
    """Whether it was read from its text, rather than built from its turns."""

    @cached_property
    def size(self) -> int:
        """The approximate memory that the block takes, in bytes."""
        arrays: list[NDArray[Any]] = [self.turns, self.passages, self.days, self.tags]
        arrays += [self.terms, self.term_bounds, self.postings]
        for embeddings in self.embeddings.values():
            arrays += vars(embeddings).values()
        return sum(array.nbytes for array in arrays) + _BYTES_PER_KEY * len(self.keys) + _BYTES_PER_BLOCK

    def postings_at(self, position: int) -> NDArray[np.int32]:
        """Return the postings of the term at this position in `terms`."""
        return self.postings[self.term_bounds.item(position) : self.term_bounds.item(position + 1)]

    def as_text(self) -> str:
        """Return the block as it is stored. Reading that is many times as fast as building it from its turns."""
        parts = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "was_stored"}
        parts["embeddings"] = {model: vars(embeddings) for model, embeddings in self.embeddings.items()}
        return json.dumps(parts, default=_array_as_json)

    @classmethod
    def from_text(cls, text: object) -> "Block | None":
        """Return a stored block, or None if there is none, or it is damaged."""
        if not isinstance(text, str):
            return None
        try:
            parts = json.loads(text, object_hook=_array_from_json)
            embeddings = {model: Embeddings(**arrays) for model, arrays in parts.pop("embeddings").items()}
            return cls(**parts, embeddings=embeddings, was_stored=True)
        except (AttributeError, LookupError, TypeError, ValueError):
            return None


def _array_as_json(array: NDArray[Any]) -> dict[str, Any]:
    return {"dtype": array.dtype.str, "shape": array.shape, "base64": b64encode(array.tobytes()).decode()}


def _array_from_json(value: dict[str, Any]) -> Any:
    if "base64" not in value:
        return value
    return np.frombuffer(b64decode(value["base64"]), value["dtype"]).reshape(value["shape"])
