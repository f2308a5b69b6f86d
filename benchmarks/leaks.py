"""Checks that the sidecar and Memgraph's Python do not grow over many calls under many ontologies.

python benchmarks/leaks.py [CALLS]

Each call replaces its user's one turn with a new text, so the graph stays the same size. The result cache is small
enough to be full by the first reading. Memgraph's resident size swings by a tenth with its own garbage collection, so
its Python's allocations are counted instead.
"""

import json
import random
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import workloads
from contenders import memory_bytes, scrape, server_process, stack

from hygm_client import Client
from hygm_client.admin import query_modules
from hygm_client.local.models import ensure_stand_in
from hygm_procedures.core.settings import Settings

ONTOLOGIES = 200
READINGS = 5
MAX_RATIO = 1.03


@contextmanager
def servers() -> Iterator[tuple[str, Client]]:
    """Yield a sidecar's URL, and a client of a Memgraph that has also loaded `heap.py`."""
    with TemporaryDirectory(prefix="hygm-") as folder:
        query_modules.install(Path(folder))
        shutil.copy(Path(__file__).with_name("heap.py"), folder)
        settings = {"HYGM_RESULT_CACHE_MB": "0.25"}
        flags = [f"--query-modules-directory={folder}"]
        with stack(ensure_stand_in(Settings.from_env()), settings, flags) as (url, _, client):
            yield url, client


def main(calls: str = "5000") -> None:
    texts = [text[:200] for text in workloads.texts(workloads.sessions())]
    with servers() as (url, client):
        sources = {json.dumps(workloads.grown_ontology(21, 33, seed).as_document()) for seed in range(ONTOLOGIES + 20)}
        for user, source in enumerate(sorted(sources)[:ONTOLOGIES]):
            client.load_ontology(user, source)

        def call(number: int) -> int:
            text = f"{random.Random(number).choice(texts)} Ref {number:x}."
            return client.ingest(number % ONTOLOGIES, "chat", [{"id": 1, "role": "user", "text": text}]).turns

        step = int(calls) // READINGS
        readings = []
        with ThreadPoolExecutor(4) as pool:
            for done in range(step, int(calls) + 1, step):
                assert sum(pool.map(call, range(done - step, done))) == step, "a call stored nothing"
                megabytes = memory_bytes(server_process(url), "RssAnon") / 1e6
                blocks = client.query("CALL heap.blocks() YIELD blocks RETURN blocks")[0]["blocks"]
                readings.append((megabytes, blocks))
                print(f"{done} calls: sidecar {megabytes:.0f} MB, Memgraph's Python {blocks} blocks", flush=True)
        assert scrape(url)["hygm_windows_total main model"] >= done, "the model did not read every call"
    ratios = [last / first for first, last in zip(readings[0], readings[-1], strict=True)]
    print(f"Last to first: sidecar {ratios[0]:.3f}, Memgraph's Python {ratios[1]:.3f} (at most {MAX_RATIO})")
    if max(ratios) > MAX_RATIO:
        sys.exit("Memory grew.")


if __name__ == "__main__":
    main(*sys.argv[1:])
