"""A cache of the model's results for the windows that it has already read."""

import hashlib
import threading

from cachetools import LRUCache

from hygm_procedures.api.spans import Extraction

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

    def get(self, prompt_digest: bytes, text: str) -> Extraction | None:
        """Return the result for a window's text under the prompt with this hash, if it is known."""
        with self._lock:
            entry = self._entries.get(self._key(prompt_digest, text))
        return Extraction.model_validate_json(entry) if entry else None

    def put(self, prompt_digest: bytes, text: str, extraction: Extraction, generation: int) -> None:
        """Keep the result, unless the cache has been cleared since `generation`, when it was requested."""
        entry = extraction.model_dump_json(exclude_defaults=True)
        with self._lock:
            if generation == self.generation and _entry_bytes(entry) <= self._entries.maxsize:
                self._entries[self._key(prompt_digest, text)] = entry

    def clear(self) -> int:
        """Drop every result, and return how many there were."""
        with self._lock:
            self.generation += 1
            count = len(self._entries)
            self._entries = LRUCache(self._entries.maxsize, _entry_bytes)
        return count

    def _key(self, prompt_digest: bytes, text: str) -> bytes:
        return hashlib.sha256(self._model_digest + prompt_digest + text.encode()).digest()


def _entry_bytes(entry: str) -> int:
    return len(entry) + _OVERHEAD_BYTES
