"""Collects one page of a listing from items that come in any order, without holding the rest."""

from bisect import insort
from collections.abc import Iterator
from operator import itemgetter
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Page(Generic[Item]):
    """Keeps the first `limit` items whose positions are past `after`. A position is text that sorts as the items do."""

    def __init__(self, limit: int | None, after: str = "") -> None:
        self.limit = limit
        self.after = after
        self._items: list[tuple[str, Item]] = []

    def __iter__(self) -> Iterator[tuple[str, Item]]:
        """Yield each position with its item, in order."""
        return iter(sorted(self._items, key=itemgetter(0)))

    @property
    def full(self) -> bool:
        return len(self._items) == self.limit

    def ends_before(self, position: str) -> bool:
        """Tell whether no item at or past this position can get onto the page any more."""
        return self.full and self._items[-1][0] < position

    def offer(self, position: str, item: Item) -> None:
        """Add an item if it belongs on the page. On a full page, the last item then drops out."""
        if position <= self.after:
            return
        if self.limit is None:
            self._items.append((position, item))
        else:
            insort(self._items, (position, item), key=itemgetter(0))
            del self._items[self.limit :]
