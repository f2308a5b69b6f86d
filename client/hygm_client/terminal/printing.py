"""Printing. What users wrote is shown as text, never obeyed as markup or as an escape sequence."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress


class Resumable(Protocol):
    @property
    def remaining(self) -> int: ...


Batch = TypeVar("Batch", bound=Resumable)
Shown = TypeVar("Shown")
Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Passes items on, and may show progress through them under a name."""

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def plain(value: object) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], "" if value is None else str(value))


def say(text: str) -> None:
    print(plain(text), flush=True)


def note(text: str) -> None:
    """Beside the output, which may be JSON."""
    print(plain(text), file=sys.stderr)


def warn(text: str) -> None:
    note(f"warning: {text}")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    shown = Table(*(Column(name, overflow="fold") for name in columns), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        shown.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 500).print(shown)


def show_json(value: object) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value, fallback=str), indent=2))


def show(results: Sequence[Shown], as_json: bool, **columns: Callable[[Shown], object]) -> None:
    """As a table with those of these columns that hold anything, or whole as JSON."""
    if as_json:
        show_json([each._asdict() if hasattr(each, "_asdict") else each for each in results])
    else:
        cells = {name.replace("_", " "): list(map(cell, results)) for name, cell in columns.items()}
        filled = {name: own for name, own in cells.items() if not own or any(each is not None for each in own)}
        table(list(filled), zip(*filled.values(), strict=True))


def progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    return Progress(*columns, TimeRemainingColumn(elapsed_when_finished=True), console=Console(stderr=True))


def tracking(bar: "Progress") -> Track:
    return lambda items, name: bar.track(items, description=name)


def in_batches(bar: "Progress", name: str, step: Callable[[], Batch]) -> Iterator[Batch]:
    """Repeats a resumable call until nothing remains. One that needs a single batch shows no progress."""
    yield (done := step())
    total = done.remaining
    task = bar.add_task(name, total=total, visible=bool(total))
    while done.remaining:
        yield (done := step())
        bar.update(task, completed=max(total - done.remaining, 0))
