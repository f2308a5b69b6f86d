"""Checks that `recall` keeps its meaning and its speed while more ingests want the model than may wait for it.

python benchmarks/recall_under_load.py [RECALLS] [ROUNDS]

Each round times this many recalls on the idle server, and as many beside the load, so that the two share any noise.
"""

import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event
from typing import NamedTuple

import workloads
from contenders import scrape, stack
from harness import conclude, report

from hygm_client import Client
from hygm_client.local.models import ensure_stand_in
from hygm_procedures.core.errors import SidecarBusyError
from hygm_procedures.core.settings import Settings

INGESTS = 12
RECALLS_AT_ONCE = 24
MAX_RATIO = 5
SPANIEL = "My spaniel chewed the sofa."
QUESTION = "Do I own a dog?"


class Recall(NamedTuple):
    seconds: float
    understood: bool


def recall(client: Client) -> Recall:
    """Time one recall. The question shares no word with its answer, so only meaning can find it."""
    start = time.perf_counter()
    rows = client.recall("ada", QUESTION)
    seconds = time.perf_counter() - start
    return Recall(seconds, any(SPANIEL in row.text and not row.warnings for row in rows))


def one_by_one(client: Client, recalls: int) -> list[Recall]:
    """Run this many recalls, with a short pause before each one."""
    found = []
    for _ in range(recalls):
        time.sleep(random.uniform(0.05, 0.15))
        found.append(recall(client))
    return found


@contextmanager
def bulk_load(uri: str, users: Iterator[int], outcomes: Counter[str]) -> Iterator[None]:
    """Keep ingesting during the block. Each caller sends one session after another, and pauses when it is refused."""
    sessions = workloads.sessions()
    stop = Event()

    def send(client: Client) -> None:
        while not stop.is_set():
            user = next(users)
            try:
                client.ingest(f"user-{user}", "s", sessions[user % len(sessions)])
                outcomes["stored"] += 1
            except SidecarBusyError:
                outcomes["refused"] += 1
                stop.wait(random.uniform(0, 1))

    with Client.connect(uri, retry_seconds=0) as client, ThreadPoolExecutor(INGESTS) as pool:
        callers = [pool.submit(send, client) for _ in range(INGESTS)]
        try:
            time.sleep(3)
            yield
        finally:
            stop.set()
        for caller in callers:
            caller.result()


def percentile(recalls: list[Recall], rank: int) -> float:
    return statistics.quantiles([result.seconds for result in recalls], n=100, method="inclusive")[rank - 1]


def main(recalls: int = 100, rounds: int = 3) -> None:
    idle: list[Recall] = []
    loaded: list[Recall] = []
    at_once: list[Recall] = []
    users = count()
    outcomes = Counter[str]()
    queued = []
    with stack(ensure_stand_in(Settings.from_env()), {"HYGM_RESULT_CACHE_MB": "0"}) as (url, uri, client):
        client.ingest("ada", "earlier", workloads.sessions()[0])
        client.ingest("ada", "today", [{"text": SPANIEL}])
        one_by_one(client, 5)
        for _ in range(rounds):
            idle += one_by_one(client, recalls)
            with bulk_load(uri, users, outcomes), ThreadPoolExecutor(RECALLS_AT_ONCE) as pool:
                for _ in range(recalls):
                    loaded += one_by_one(client, 1)
                    queued.append(scrape(url)["hygm_queued_tokens"] > 0)
                at_once += pool.map(recall, [client] * 2 * RECALLS_AT_ONCE)
    print(f"{INGESTS} ingests at once: {dict(outcomes)}.", end=" ")
    print(f"The sidecar's queue held work after {statistics.mean(queued):.0%} of the recalls.")
    for name, found in (("Idle", idle), ("Loaded", loaded), (f"Loaded, {RECALLS_AT_ONCE} at once", at_once)):
        kept = sum(result.understood for result in found)
        print(f"{name}: {kept} of {len(found)} recalls kept their meaning, median {percentile(found, 50):.3g} s")
    passed = report("95th percentile, idle and loaded", percentile(idle, 95), percentile(loaded, 95), MAX_RATIO)
    if not all(result.understood for result in idle + loaded + at_once):
        sys.exit("A recall lost its meaning.")
    if statistics.mean(queued) < 0.5 or not outcomes["refused"]:
        sys.exit("The sidecar was not saturated.")
    conclude([passed])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
