"""What the benchmarks on Memgraph share."""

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
    """Unless a sidecar is named, it has none."""
    settings = {"HYGM_SIDECAR_URL": f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}"} | settings
    with temp_servers.memgraph(settings) as uri, Client.connect(uri) as client:
        Database(client).set_up()
        yield client


def timed(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def in_turns(works: Sequence[Callable[[int], object]], rounds: int) -> list[float]:
    """The median seconds of each. They take turns, to share any noise, and are given the round's number."""
    times = [[timed(work, number) for work in works] for number in range(rounds)]
    return list(map(statistics.median, zip(*times, strict=True)))


def together(*works: Callable[[], object]) -> None:
    """For filling several servers, which is not timed."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda work: work(), works))


def report(name: str, base: float, grown: float, most: float) -> bool:
    print(f"{name}: {base:.3g} s and {grown:.3g} s, ratio {grown / base:.2f} (at most {most})", flush=True)
    return grown / base <= most


def conclude(held: Iterable[bool]) -> None:
    raise SystemExit(0 if all(held) else "A ratio is over its limit.")
