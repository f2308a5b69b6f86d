"""Keeps the most recently used blocks in memory, up to a size."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from hygm_procedures.recall.block import Block


class _Entry(NamedTuple):
    stamp: str
    block: Block


class BlockCache:
    """A thread-safe cache that evicts the least recently used block first. `size` is its total in bytes.

    A block is served only for the stamp that it was built with. A stamp is never used twice, so a block that was
    built in a rolled-back transaction is never served again.
    """

    def __init__(self) -> None:
        self.size = 0
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._lock = threading.RLock()

    def find(self, key: str, stamp: str) -> Block | None:
        """Return the cached block with this key and stamp, or None."""
        with self._lock:
            entry = self._entries.get(key)
            if entry is None or entry.stamp != stamp:
                return None
            self._entries.move_to_end(key)
            return entry.block

    def get(self, key: str, stamp: str, build: Callable[[], Block], max_bytes: float) -> Block:
        """Return the cached block with this key and stamp, or else build it and cache it."""
        if cached := self.find(key, stamp):
            return cached
        block = build()
        with self._lock:
            self.drop(key)
            self._entries[key] = _Entry(stamp, block)
            self.size += block.size
            while self.size > max_bytes:
                least_recent_key = next(iter(self._entries))
                self.drop(least_recent_key)
        return block

    def drop(self, key: str) -> None:
        """Remove the block with this key, if it is cached."""
        with self._lock:
            entry = self._entries.pop(key, None)
            if entry is not None:
                self.size -= entry.block.size
