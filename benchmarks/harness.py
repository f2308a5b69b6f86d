"""Starts servers, times calls and reports ratios, for the benchmarks that run on Memgraph."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers


@contextmanager
def server(**settings: str) -> Iterator[Client]:
    """Yield a client of a new Memgraph that is set up. It has no sidecar unless the settings name one."""
    settings = {"HYGM_SIDECAR_URL": f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}"} | settings
    with temp_servers.memgraph(settings) as uri, Client.connect(uri) as client:
        Database(client).set_up()
        yield client


def timed(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    """Return the seconds that one call takes."""
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def median_seconds(works: Sequence[Callable[[int], object]], rounds: int) -> list[float]:
    """Return each function's median time. They take turns, to share any noise, and are given the round's number."""
    times: list[list[float]] = [[] for _ in works]
    for number in range(rounds):
        for work, seconds in zip(works, times, strict=True):
            seconds.append(timed(work, number))
    return [statistics.median(seconds) for seconds in times]


def run_together(*works: Callable[[], object]) -> None:
    """Run the functions at the same time. This is for filling several servers, which is not timed."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda work: work(), works))


def report(name: str, base: float, grown: float, max_ratio: float) -> bool:
    """Print two times and their ratio, and return whether the ratio is within the limit."""
    ratio = grown / base
    print(f"{name}: {base:.3g} s and {grown:.3g} s, ratio {ratio:.2f} (at most {max_ratio})", flush=True)
    return ratio <= max_ratio


def conclude(passed: Iterable[bool]) -> None:
    """Exit, with an error unless every ratio was within its limit."""
    raise SystemExit(0 if all(passed) else "A ratio is over its limit.")
