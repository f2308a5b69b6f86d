"""Makes turns for a block of recall's index, without a graph."""

from datetime import UTC, datetime

import numpy as np

from hygm_procedures.api.turns import Extraction, Turn
from hygm_procedures.recall import vectors
from hygm_procedures.recall.block_builder import Shelved

AT = datetime(2024, 1, 1, tzinfo=UTC)


def shelved(session, position, text, piece_vectors=()):
    turn = Turn(session, position, position, "user", None, text, AT, Extraction(entities=(), relations=()), 0, None)
    as_bytes = [np.array(vector, "<f4").tobytes() for vector in piece_vectors]
    return Shelved(f"{session}{position}", turn, vectors.pack(text, "model", as_bytes) if as_bytes else None)
