"""Checks that `hygm check` needs the same memory, and the same time a fact, for a user ten times as large.

python benchmarks/check_memory.py [FACTS]

All of the user's turns are in one session, and half of their facts are on two entities and one timeline, so that the
user has every kind of hub. The memory is the peak resident size that Linux reports for each process.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from contenders import memory_bytes, server_process
from harness import conclude, report

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers

MAX_RATIO = 2.0
_RESET_THE_PEAK = "5"


class Cost(NamedTuple):
    """What one run of the check cost."""

    server_before_mb: float
    server_peak_mb: float
    command_peak_mb: float
    seconds: float


def turn(number: int) -> dict[str, Any]:
    """Return a turn that states two facts."""
    spans = [("User", 0, 1), ("Location", 10, 15), ("Organization", 29, 38)]
    return {
        "id": number,
        "at": 1e9 + number,
        "text": f"I live in Town{number % 2} and work for Org{number:06}{' and so on' * 15}",
        "entities": [{"label": label, "start": start, "end": end} for label, start, end in spans],
        "relations": [{"label": "lives_in", "head": 0, "tail": 1}, {"label": "works_for", "head": 0, "tail": 2}],
    }


def measure(facts: int) -> Cost:
    """Store this many facts on a new server, and return what it costs to check them."""
    no_sidecar = {"HYGM_SIDECAR_URL": f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}"}
    with temp_servers.memgraph(no_sidecar) as uri, Client.connect(uri) as client:
        Database(client).set_up()
        for first in range(0, facts // 2, 100):
            client.ingest("ada", "long", [turn(number) for number in range(first, first + 100)])
        client.query("FREE MEMORY")
        server = server_process(uri)
        Path(f"/proc/{server.pid}/clear_refs").write_text(_RESET_THE_PEAK)
        before = memory_bytes(server)
        started = time.perf_counter()
        command = subprocess.Popen([sys.executable, "-m", "hygm_client", "check", "--uri", uri])
        _, status, usage = os.wait4(command.pid, 0)
        seconds = time.perf_counter() - started
        assert status == 0, "the check failed"
        return Cost(before / 1e6, memory_bytes(server, "VmHWM") / 1e6, usage.ru_maxrss / 1e3, seconds)


def main(facts: str = "20000") -> None:
    large_size = int(facts)
    small_size = large_size // 10
    small = measure(small_size)
    large = measure(large_size)
    print(f"At {small_size} and {large_size} facts")
    added = [cost.server_peak_mb - cost.server_before_mb for cost in (small, large)]
    peaks = {
        "Added to the server": (added[0], added[1]),
        "The command's peak": (small.command_peak_mb, large.command_peak_mb),
    }
    passed = []
    for name, (base, grown) in peaks.items():
        print(f"{name}: {base:.1f} MB and {grown:.1f} MB, ratio {grown / base:.2f} (at most {MAX_RATIO})")
        passed.append(grown / base <= MAX_RATIO)
    passed.append(report("Time a fact", small.seconds / small_size, large.seconds / large_size, MAX_RATIO))
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
