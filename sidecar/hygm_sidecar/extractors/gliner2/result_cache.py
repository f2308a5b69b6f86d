"""Windows that the model has already read."""

import hashlib
import threading

from cachetools import LRUCache

from hygm_procedures.api.spans import Extraction
from hygm_sidecar.extractors.gliner2.prompts import Row

# An entry's key, and its share of the tables.
_OVERHEAD_BYTES = 400


class Results:
    """Labels and offsets under a hash of the model, the ontology and the text. No text is kept."""

    def __init__(self, model: str, megabytes: float) -> None:
        self.clearings = 0
        self._model = hashlib.sha256(model.encode()).digest()
        self._kept: LRUCache[bytes, str] = LRUCache(megabytes * 1e6, _size)
        self._lock = threading.Lock()

    def get(self, row: Row) -> Extraction | None:
        with self._lock:
            kept = self._kept.get(self._key(row))
        return Extraction.model_validate_json(kept) if kept else None

    def put(self, row: Row, extraction: Extraction, clearings: int) -> None:
        """`clearings` is as it was when the row was asked for: what was under way at a clearing is not kept."""
        kept = extraction.model_dump_json(exclude_defaults=True)
        with self._lock:
            if clearings == self.clearings and _size(kept) <= self._kept.maxsize:
                self._kept[self._key(row)] = kept

    def clear(self) -> int:
        with self._lock:
            self.clearings += 1
            count, self._kept = len(self._kept), LRUCache(self._kept.maxsize, _size)
        return count

    def _key(self, row: Row) -> bytes:
        return hashlib.sha256(self._model + row.prompt.digest + row.text.encode()).digest()


def _size(kept: str) -> int:
    return len(kept) + _OVERHEAD_BYTES
