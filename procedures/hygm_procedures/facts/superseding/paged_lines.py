"""A sorted set of lines, kept in pages so that a change reads and writes only the page that it falls in.

A line's own hash decides whether it starts a page. The same lines therefore make the same pages, in whatever order
they arrived. A page is known by its start, which is its first line.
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
    """Return whether a new page begins at this line."""
    return crc32(line.encode()) % AVERAGE_PAGE_LINES == 0


class PagedLines:
    """A sorted set of lines whose pages are read only when they are needed.

    `first_page` is the text of the first page. `starts` is a text with the first line of every later page, and
    `read_page` returns the text of the page with a given start.
    """

    def __init__(
        self,
        first_page: str | None = None,
        starts: str | None = None,
        read_page: Callable[[str], str | None] = lambda start: None,
    ) -> None:
        self.starts = [FIRST_PAGE, *_split_lines(starts)]
        # The first page and every changed page stay in memory. Other pages are only cached.
        self._pages_in_memory = {FIRST_PAGE: _split_lines(first_page)}
        self._unsaved_starts: set[str] = set()

        @lru_cache(_CACHED_PAGES)
        def read_stored_lines(start: str) -> list[str]:
            return _split_lines(read_page(start))

        self._read_stored_lines = read_stored_lines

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
        """Add the line, or remove it. Pages are split and joined later, by `pages_to_save`."""
        start = self.starts[self._page_number(line)]
        page = self._page(start)
        self._pages_in_memory[start] = page
        self._unsaved_starts.add(start)
        index = bisect_left(page, line)
        present = index < len(page) and page[index] == line
        if adding and not present:
            page.insert(index, line)
        elif present and not adding:
            del page[index]

    def pages_to_save(self) -> dict[str, str | None]:
        """Split and join the changed pages, and return their text by start. A page that is gone has None."""
        old_starts = self._starts_to_rewrite()
        pages = self._repaginate(old_starts)
        new_starts = {start for start, lines in pages.items() if lines}
        self.starts = sorted((set(self.starts) - old_starts) | new_starts | {FIRST_PAGE})
        self._pages_in_memory.update(pages)
        self._unsaved_starts = set()
        return {start: "\n".join(lines) or None for start, lines in pages.items()}

    def _starts_to_rewrite(self) -> set[str]:
        """Return the starts of the changed pages, and of the pages that one of those must be joined to."""
        starts = set(self._unsaved_starts)
        if self.starts == [FIRST_PAGE]:
            # Stored format 1 kept all the lines in the first page, so that page may need splitting.
            starts.add(FIRST_PAGE)
        for start in self._unsaved_starts - {FIRST_PAGE}:
            page = self._page(start)
            if not page or page[0] != start:
                # The page has lost its first line, so the rest of it joins the page before it.
                starts.add(self.starts[self._page_number(start) - 1])
        return starts

    def _repaginate(self, old_starts: set[str]) -> dict[str, list[str]]:
        """Divide the lines of these pages into pages again. An old page that is no longer needed has no lines."""
        pages: dict[str, list[str]] = {start: [] for start in old_starts}
        current_start = FIRST_PAGE
        for start in sorted(old_starts):
            for line in self._page(start):
                if starts_a_page(line):
                    current_start = line
                pages.setdefault(current_start, []).append(line)
        return pages

    def _page_number(self, line: str) -> int:
        """Return the position in `starts` of the page that this line belongs in."""
        return bisect_right(self.starts, line) - 1

    def _page(self, start: str) -> list[str]:
        if start in self._pages_in_memory:
            return self._pages_in_memory[start]
        return self._read_stored_lines(start)


def _split_lines(text: str | None) -> list[str]:
    return text.split() if text else []
