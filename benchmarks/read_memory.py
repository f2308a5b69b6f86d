"""Measures the memory that Memgraph needs to read a user, and to read one with ten times the history.

python benchmarks/read_memory.py [TURNS]

Each reading is the rise in the server's peak resident size over one call. It is taken on a server that has just been
restored from a snapshot, because one that has ingested has freed memory in hand, which would hide what a call needs.
It needs Linux.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from contenders import memory_bytes, server_process
from harness import conclude, timed

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers

MAX_RATIO = 2
PAGE_SIZE = 100
SESSION_LENGTH = 50

Read = Callable[[Client, str, str], object]
READS: dict[str, Read] = {
    f"a page of {PAGE_SIZE} facts": lambda client, user, cursor: client.facts(user, limit=PAGE_SIZE, after=cursor),
    "a page that no fact matches": lambda client, user, _: client.facts(user, limit=PAGE_SIZE, stance="negated"),
    "the report": lambda client, user, _: client.ontology_report(user),
}


def turn(number: int) -> dict[str, Any]:
    """Return a turn in which the user, or every fourth time a friend, visits a place. Each is visited twice."""
    who, label = ("I", "User") if number % 4 else (f"Friend{number // 8}", "Person")
    place = f"Town{number // 2}"
    text = f"{who} was in {place}"
    return {
        "text": text,
        "at": 1_600_000_000 + number,
        "entities": [
            {"label": label, "start": 0, "end": len(who)},
            {"label": "Location", "start": text.index(place), "end": len(text)},
        ],
        "relations": [{"label": "visited", "head": 0, "tail": 1}],
    }


@contextmanager
def server(folder: str) -> Iterator[tuple[str, Client]]:
    """Start Memgraph on the data in this folder, with no sidecar. Yield its URI and a client."""
    settings = {"HYGM_SIDECAR_URL": f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}"}
    flags = [f"--data-directory={folder}", "--data-recovery-on-startup=true"]
    with temp_servers.memgraph(settings, flags) as uri, Client.connect(uri) as client:
        yield uri, client


def fill(client: Client, user: str, turns: int) -> str:
    """Return the cursor of a fact in the middle of the user's history."""
    for first in range(0, turns, SESSION_LENGTH):
        client.ingest(user, first, [turn(number) for number in range(first, first + SESSION_LENGTH)])
    return client.facts(user, entity=f"Town{turns // 4}")[0].cursor


def measure(folder: str, read: Read, user: str, cursor: str) -> tuple[float, float]:
    """Return the megabytes and the seconds of one call."""
    with server(folder) as (uri, client):
        read(client, "warm-up", cursor)
        process = server_process(uri)
        # This sets the peak back to the present size.
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")
        before = memory_bytes(process)
        seconds = timed(read, client, user, cursor)
        return (memory_bytes(process, "VmHWM") - before) / 1e6, seconds


def main(turns: str = "50000") -> None:
    sizes = {"small": int(turns) // 10, "large": int(turns)}
    passed = []
    with TemporaryDirectory(prefix="hygm-") as folder:
        with server(folder) as (_, client):
            Database(client).set_up()
            client.ingest("warm-up", "s", [turn(int(turns))])
            cursors = {user: fill(client, user, size) for user, size in sizes.items()}
            client.query("CREATE SNAPSHOT")
        for name, read in READS.items():
            small_mb, small_seconds = measure(folder, read, "small", cursors["small"])
            large_mb, large_seconds = measure(folder, read, "large", cursors["large"])
            ratio = large_mb / small_mb
            print(
                f"{name}, at {sizes['small']} and {sizes['large']} turns: {small_mb:.2f} MB and {large_mb:.2f} MB, "
                f"ratio {ratio:.2f} (at most {MAX_RATIO}); {small_seconds:.3g} s and {large_seconds:.3g} s",
                flush=True,
            )
            passed.append(large_mb <= MAX_RATIO * small_mb)
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
