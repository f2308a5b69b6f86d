"""Prints results as a table or as JSON. Cells are shown as plain text, never as markup or escape sequences."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from hygm_client.terminal.printing import escape_controls

Result = TypeVar("Result")

_WIDTH_WHEN_PIPED = 500


def print_results(results: Sequence[Result], as_json: bool, columns: Mapping[str, Callable[[Result], object]]) -> None:
    """Print the results whole as JSON, or as a table.

    `columns` maps each heading to a function that returns a result's cell. A column is left out if it has cells and
    all of them are None.
    """
    if as_json:
        # A named tuple would otherwise be printed as a list.
        print_json([result._asdict() if hasattr(result, "_asdict") else result for result in results])
        return
    cells_by_heading = {}
    for heading, get_cell in columns.items():
        cells = [get_cell(result) for result in results]
        if not cells or any(cell is not None for cell in cells):
            cells_by_heading[heading] = cells
    rows = zip(*cells_by_heading.values(), strict=True)
    print_table(list(cells_by_heading), rows)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows under their headings. A cell that is None is left empty."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        texts = ["" if cell is None else escape_controls(str(cell)) for cell in row]
        table.add_row(*(Text(text) for text in texts))
    width = None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED
    Console(width=width).print(table)


def print_json(value: object) -> None:
    """Print a value as indented JSON. It may hold pydantic models, dataclasses and times."""
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value, fallback=str), indent=2))
