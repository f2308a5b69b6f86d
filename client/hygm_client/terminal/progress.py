"""Progress bars, which are drawn on standard error."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

from hygm_client.terminal.printing import Track

if TYPE_CHECKING:
    from rich.progress import Progress


class Resumable(Protocol):
    """The result of a call that does one batch of its work, and says how much is left."""

    @property
    def remaining(self) -> int: ...


Batch = TypeVar("Batch", bound=Resumable)


def progress_bar() -> "Progress":
    """Return a progress display, to be used in a `with` block."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
    )


def track_on(bar: "Progress") -> Track:
    """Return a `Track` function that shows its progress on this bar."""
    return lambda items, description: bar.track(items, description=description)


def run_batches(bar: "Progress", description: str, run_batch: Callable[[], Batch]) -> Iterator[Batch]:
    """Call `run_batch` until no work remains, and yield each result. If one batch is enough, no progress is shown."""
    batch = run_batch()
    yield batch
    total = batch.remaining
    task = bar.add_task(description, total=total, visible=bool(total))
    while batch.remaining:
        batch = run_batch()
        yield batch
        bar.update(task, completed=max(total - batch.remaining, 0))
