"""Measures how long `RETURN 1` takes while more calls want the sidecar than may wait for it.

python benchmarks/saturation.py [SECONDS]
"""

import random
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import workloads
from contenders import scrape, stack

from hygm_client import Client
from hygm_client.local.models import ensure_stand_in
from hygm_procedures.core.errors import SidecarBusyError
from hygm_procedures.core.settings import Settings

CALLERS = 32
MAX_MS = 100


def probe(client: Client, url: str, seconds: float) -> tuple[list[float], float]:
    """Return each query's milliseconds, and the share of queries that found tokens in the sidecar's queue."""
    times = []
    queued = []
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        start = time.perf_counter()
        client.query("RETURN 1")
        times.append(1000 * (time.perf_counter() - start))
        queued.append(scrape(url)["hygm_queued_tokens"] > 0)
        time.sleep(0.02)
    return times, statistics.mean(queued)


def main(seconds: str = "30") -> None:
    sessions = workloads.sessions()
    outcomes = Counter[str]()
    stop = Event()
    with (
        stack(ensure_stand_in(Settings.from_env()), {"HYGM_RESULT_CACHE_MB": "0"}) as (url, uri, client),
        Client.connect(uri, retry_seconds=0) as busy,
        ThreadPoolExecutor(CALLERS) as pool,
    ):

        def call(caller: int) -> None:
            for number in count(caller):
                try:
                    busy.ingest(f"user-{caller}", number, sessions[number % len(sessions)])
                    outcomes["stored"] += 1
                except SidecarBusyError:
                    outcomes["refused"] += 1
                if stop.wait(random.uniform(0, 1)):
                    return

        idle, _ = probe(client, url, 2)
        callers = [pool.submit(call, caller) for caller in range(CALLERS)]
        try:
            time.sleep(3)
            loaded, queued = probe(client, url, float(seconds))
        finally:
            stop.set()
        for future in callers:
            future.result()
    print(f"{CALLERS} callers: {dict(outcomes)}. The sidecar's queue held work at {queued:.0%} of the probes.")
    for name, times in (("Idle", idle), ("Saturated", loaded)):
        median = statistics.median(times)
        p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
        print(f"{name}: {len(times)} queries, median {median:.1f} ms, p99 {p99:.1f} ms, longest {max(times):.1f} ms")
    if queued < 0.9 or not outcomes["refused"]:
        sys.exit("The sidecar was not saturated.")
    if max(loaded) > MAX_MS:
        sys.exit(f"A query took over {MAX_MS} ms.")


if __name__ == "__main__":
    main(*sys.argv[1:])
