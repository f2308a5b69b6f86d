"""A sorted set of lines, kept in pages so that a change reads and writes only the page that it falls in.

A line's own hash decides whether it starts a page. The same lines therefore make the same pages, in whatever order
they arrived.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from zlib import crc32

AVERAGE_PAGE_LINES = 128
FIRST_PAGE = ""
"""The start of the first page, which sorts before every line."""
_CACHED_PAGES = 16


def starts_a_page(line: str) -> bool:
    return crc32(line.encode()) % AVERAGE_PAGE_LINES == 0


class PagedLines:
    """`starts` has the first line of every page after the first, and `read_page` returns the text of such a page."""

    def __init__(
        self,
        first_page: str | None = None,
        starts: str | None = None,
        read_page: Callable[[str], str | None] = lambda start: None,
    ) -> None:
        self.starts = [FIRST_PAGE, *_lines(starts)]
        self._held = {FIRST_PAGE: _lines(first_page)}
        self._unsaved: set[str] = set()
        self._read_page = lru_cache(_CACHED_PAGES)(lambda start: _lines(read_page(start)))

    def __bool__(self) -> bool:
        return next(self.lines_from(FIRST_PAGE), None) is not None

    def lines_from(self, bound: str) -> Iterator[str]:
        """Yield the lines that do not sort before `bound`, in order."""
        for number in range(self._page_number(bound), len(self.starts)):
            page = self._page(self.starts[number])
            for index in range(bisect_left(page, bound), len(page)):
                yield page[index]

    def lines_before(self, bound: str) -> Iterator[str]:
        """Yield the lines that sort before `bound`, last first."""
        for number in range(self._page_number(bound), -1, -1):
            page = self._page(self.starts[number])
            for index in reversed(range(bisect_left(page, bound))):
                yield page[index]

    def change(self, line: str, *, adding: bool) -> None:
        start = self.starts[self._page_number(line)]
        page = self._held[start] = self._page(start)
        self._unsaved.add(start)
        index = bisect_left(page, line)
        present = page[index : index + 1] == [line]
        if adding and not present:
            page.insert(index, line)
        elif present and not adding:
            del page[index]

    def pages_to_save(self) -> dict[str, str | None]:
        """Split and join the changed pages, and return their text by start. A page that is gone has None.

        A first page that is the only one counts as changed, because stored format 1 kept all the lines there.
        """
        unsaved, self._unsaved = self._unsaved, set()
        if self.starts == [FIRST_PAGE]:
            unsaved.add(FIRST_PAGE)
        for start in unsaved - {FIRST_PAGE}:
            if self._page(start)[:1] != [start]:
                # It has lost its first line, so the rest joins the page before it.
                unsaved.add(self.starts[self._page_number(start) - 1])
        pages: dict[str, list[str]] = {start: [] for start in unsaved}
        current = FIRST_PAGE
        for start in sorted(unsaved):
            for line in self._page(start):
                if starts_a_page(line):
                    current = line
                pages.setdefault(current, []).append(line)
        self._held |= pages
        filled = {start for start, lines in pages.items() if lines}
        self.starts = sorted(set(self.starts) - unsaved | filled | {FIRST_PAGE})
        return {start: "\n".join(lines) or None for start, lines in pages.items()}

    def _page_number(self, line: str) -> int:
        return bisect_right(self.starts, line) - 1

    def _page(self, start: str) -> list[str]:
        return self._held[start] if start in self._held else self._read_page(start)


def _lines(text: str | None) -> list[str]:
    return text.split() if text else []
