"""What ten times the usual input costs, in time and in memory, on the embedded host.

python benchmarks/growth.py
"""

import gc
import json
import tracemalloc
from collections.abc import Callable
from typing import Any

from harness import conclude, timed

from hygm_client.local import temp_servers
from hygm_client.local.local_memory import LocalMemory
from hygm_procedures import calls
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology import sources

MOST = 12
ROUNDS = 5
SENTENCE = "I visited Town{:06} and liked it. "

Call = tuple[Any, ...]


def turn(first: int, sentences: int, facts: int) -> dict[str, Any]:
    width, ends = len(SENTENCE.format(0)), (("User", 0, 1), ("Location", 10, 20))
    return {
        "text": "".join(map(SENTENCE.format, range(first, first + sentences))),
        "entities": [
            {"label": t, "start": n * width + a, "end": n * width + b} for n in range(facts) for t, a, b in ends
        ],
        "relations": [{"label": "visited", "head": 2 * n, "tail": 2 * n + 1} for n in range(facts)],
    }


def yaml(types: int) -> str:
    nodes = [{"label": f"Type{n}"} for n in range(types)]
    links = [{"label": f"link{n}", "end_labels": [f"Type{n}"]} for n in range(types)]
    return json.dumps({"entity_types": nodes, "relation_types": links})


def turtle(types: int) -> str:
    prefixes = "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    prefixes += "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    return prefixes + "".join(
        f":T{n} a owl:Class . :l{n} a owl:ObjectProperty; rdfs:range :T{n} .\n" for n in range(types)
    )


def artifact(insights: int) -> str:
    nodes = [
        {"id": f"{kind.lower()}:{n}", "type": kind, "properties": {"text": "It works."}}
        for n in range(insights)
        for kind in ("Insight", "Quote")
    ]
    edges = [{"type": "SUPPORTED_BY", "from": f"insight:{n}", "to": f"quote:{n}"} for n in range(insights)]
    return json.dumps(
        {"schema_version": "3.0", "model_version": "m", "episode_id": "e", "nodes": nodes, "edges": edges}
    )


CASES: dict[str, tuple[int, Callable[[int], Call]]] = {
    "sentences in a turn": (2000, lambda size: (calls.ingest.ingest, "s", [turn(0, size, 1)])),
    "turns in a call": (200, lambda size: (calls.ingest.ingest, "s", [turn(n, 1, 1) for n in range(size)])),
    "facts in a turn": (200, lambda size: (calls.ingest.ingest, "s", [turn(0, size, size)])),
    "types in JSON": (100, lambda size: (calls.ontology.load_ontology, yaml(size))),
    "types in Turtle": (100, lambda size: (calls.ontology.load_ontology, turtle(size))),
    "insights in an artifact": (200, lambda size: (calls.corpus.load, artifact(size))),
}


def run(call: Call) -> None:
    settings = Settings.from_env(sidecar_url=f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}")
    sources.read.cache_clear()
    LocalMemory(settings, Sidecar(settings)).call(*call)


def seconds(call: Call) -> float:
    """Without the collector, whose passes over the embedded graph Memgraph's would not need."""
    gc.collect()
    gc.disable()
    try:
        return timed(run, call)
    finally:
        gc.enable()


def peak(call: Call) -> int:
    tracemalloc.start()
    run(call)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def compare(name: str, size: int, build: Callable[[int], Call]) -> bool:
    usual, tenfold = build(size), build(10 * size)
    times = [(seconds(usual), seconds(tenfold)) for _ in range(ROUNDS)]
    time, memory = min(each[1] for each in times) / min(each[0] for each in times), peak(tenfold) / peak(usual)
    print(f"{size} and {10 * size} {name}: time {time:.1f}, memory {memory:.1f} (at most {MOST})", flush=True)
    return max(time, memory) <= MOST


if __name__ == "__main__":
    conclude([compare(name, *case) for name, case in CASES.items()])
