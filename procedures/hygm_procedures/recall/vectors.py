"""A turn's embeddings as one string: a tag of its text, a tag of the model, and a byte a dimension in base64.

Memgraph hands a string to Python six times as fast as a list of floats.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.core.text import short_hash
from hygm_procedures.recall.passages import bounds_of

_TAG = 8


def tag(text: str) -> str:
    return short_hash(text)[:_TAG]


def as_floats(vector: bytes) -> NDArray[np.float32]:
    return np.asarray(np.nan_to_num(np.frombuffer(vector, "<f4")).clip(-1, 1), np.float32)


def pack(text: str, model: str, vectors: Sequence[bytes]) -> str:
    """Each vector is scaled to fill its bytes, since only its direction matters."""
    rows = (np.rint(each / (np.abs(each).max() or 1) * 127).astype(np.int8) for each in map(as_floats, vectors))
    return tag(text) + tag(model) + b64encode(b"".join(row.tobytes() for row in rows)).decode()


def model_of(packed: object, text: str) -> str | None:
    """The model's tag, unless these are no vectors of this text."""
    return packed[_TAG : 2 * _TAG] if isinstance(packed, str) and packed[:_TAG] == tag(text) else None


def fit(packed: object, text: object) -> bool:
    """Whether they are whole, and of this text."""
    with suppress(ValueError):
        if isinstance(packed, str) and isinstance(text, str) and model_of(packed, text):
            return not text.strip() or unpack(packed, len(bounds_of(text))).size > 0
    return False


def unpack(packed: str, passages: int) -> NDArray[np.int8]:
    return np.frombuffer(b64decode(packed[2 * _TAG :]), np.int8).reshape(passages, -1)
