"""A cache of the model's results for the windows that it has already read."""

import hashlib
import threading

from cachetools import LRUCache

from hygm_procedures.api.spans import Extraction
from hygm_sidecar.extractors.gliner2.prompts import Row

# The estimated memory of an entry's key and of its slots in the cache's tables.
_OVERHEAD_BYTES = 400


class ResultCache:
    """Keeps labels and offsets under a hash of the model, the ontology and the text. It keeps no text.

    `generation` counts the times that the cache has been cleared.
    """

    def __init__(self, model: str, megabytes: float) -> None:
        self.generation = 0
        self._model_digest = hashlib.sha256(model.encode()).digest()
        self._entries: LRUCache[bytes, str] = LRUCache(megabytes * 1e6, _entry_bytes)
        self._lock = threading.Lock()

    def get(self, row: Row) -> Extraction | None:
        with self._lock:
            entry = self._entries.get(self._key(row))
        return Extraction.model_validate_json(entry) if entry else None

    def put(self, row: Row, extraction: Extraction, generation: int) -> None:
        """Keep the result, unless the cache has been cleared since `generation`, when the row was requested."""
        entry = extraction.model_dump_json(exclude_defaults=True)
        with self._lock:
            if generation == self.generation and _entry_bytes(entry) <= self._entries.maxsize:
                self._entries[self._key(row)] = entry

    def clear(self) -> int:
        """Drop every result, and return how many there were."""
        with self._lock:
            self.generation += 1
            count = len(self._entries)
            self._entries = LRUCache(self._entries.maxsize, _entry_bytes)
        return count

    def _key(self, row: Row) -> bytes:
        return hashlib.sha256(self._model_digest + row.prompt.digest + row.text.encode()).digest()


def _entry_bytes(entry: str) -> int:
    return len(entry) + _OVERHEAD_BYTES
