"""Collects one page of a listing from items that come in any order, without holding the rest."""

from bisect import insort
from collections.abc import Iterator
from operator import itemgetter
from typing import Generic, TypeVar

T = TypeVar("T")


class Page(Generic[T]):
    """Keeps the first `limit` items whose positions are past `after`. A position is text that sorts as the items do."""

    def __init__(self, limit: int | None, after: str = "") -> None:
        self.limit = limit
        self.after = after
        self._items: list[tuple[str, T]] = []

    def __iter__(self) -> Iterator[tuple[str, T]]:
        """Yield each item after its position, in order."""
        return iter(sorted(self._items, key=itemgetter(0)))

    @property
    def full(self) -> bool:
        return len(self._items) == self.limit

    def ends_before(self, position: str) -> bool:
        """Say whether no item at or past this position can get onto the page any more."""
        return self.full and self._items[-1][0] < position

    def offer(self, position: str, item: T) -> None:
        if position <= self.after:
            return
        if self.limit is None:
            self._items.append((position, item))
        else:
            insort(self._items, (position, item), key=itemgetter(0))
            del self._items[self.limit :]
