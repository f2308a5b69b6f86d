"""Measures what ten times the usual input costs, in time and in memory, on the in-memory graph.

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

MAX_RATIO = 12
ROUNDS = 5
SENTENCE = "I visited Town{:06} and liked it. "

Call = tuple[Any, ...]
"""A procedure, followed by its arguments."""


def turn(first: int, sentences: int, facts: int) -> dict[str, Any]:
    """Return a turn whose towns are numbered from `first`. Its first `facts` sentences have a fact each."""
    width = len(SENTENCE.format(0))
    entities = []
    relations = []
    for number in range(facts):
        offset = number * width
        entities.append({"label": "User", "start": offset, "end": offset + 1})
        entities.append({"label": "Location", "start": offset + 10, "end": offset + 20})
        relations.append({"label": "visited", "head": 2 * number, "tail": 2 * number + 1})
    text = "".join(SENTENCE.format(town) for town in range(first, first + sentences))
    return {"text": text, "entities": entities, "relations": relations}


def json_ontology(types: int) -> str:
    nodes = [{"label": f"Type{n}"} for n in range(types)]
    links = [{"label": f"link{n}", "end_labels": [f"Type{n}"]} for n in range(types)]
    return json.dumps({"entity_types": nodes, "relation_types": links})


def turtle_ontology(types: int) -> str:
    prefixes = "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    prefixes += "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    return prefixes + "".join(
        f":T{n} a owl:Class . :l{n} a owl:ObjectProperty; rdfs:range :T{n} .\n" for n in range(types)
    )


def artifact(insights: int) -> str:
    nodes = []
    edges = []
    for number in range(insights):
        insight = f"insight:{number}"
        quote = f"quote:{number}"
        nodes.append({"id": insight, "type": "Insight", "properties": {"text": "It works."}})
        nodes.append({"id": quote, "type": "Quote", "properties": {"text": "It works."}})
        edges.append({"type": "SUPPORTED_BY", "from": insight, "to": quote})
    return json.dumps(
        {"schema_version": "3.0", "model_version": "m", "episode_id": "e", "nodes": nodes, "edges": edges}
    )


# Each case has its usual size, and a function that builds its call for any size.
CASES: dict[str, tuple[int, Callable[[int], Call]]] = {
    "sentences in a turn": (2000, lambda size: (calls.ingest.ingest, "s", [turn(0, size, 1)])),
    "turns in a call": (200, lambda size: (calls.ingest.ingest, "s", [turn(n, 1, 1) for n in range(size)])),
    "facts in a turn": (200, lambda size: (calls.ingest.ingest, "s", [turn(0, size, size)])),
    "types in JSON": (100, lambda size: (calls.ontology.load_ontology, json_ontology(size))),
    "types in Turtle": (100, lambda size: (calls.ontology.load_ontology, turtle_ontology(size))),
    "insights in an artifact": (200, lambda size: (calls.corpus.load, artifact(size))),
}


def run(call: Call) -> None:
    settings = Settings.from_env(sidecar_url=f"http://{temp_servers.LOOPBACK}:{temp_servers.free_port()}")
    sources.read.cache_clear()
    LocalMemory(settings, Sidecar(settings)).call(*call)


def seconds(call: Call) -> float:
    """Return the call's time with the garbage collector off. Memgraph's graph would not need its passes."""
    gc.collect()
    gc.disable()
    try:
        return timed(run, call)
    finally:
        gc.enable()


def peak_bytes(call: Call) -> int:
    tracemalloc.start()
    run(call)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def compare(name: str, size: int, build: Callable[[int], Call]) -> bool:
    """Print the ratios of time and of memory, and return whether both are within the limit."""
    usual = build(size)
    tenfold = build(10 * size)
    usual_times = []
    tenfold_times = []
    for _ in range(ROUNDS):
        usual_times.append(seconds(usual))
        tenfold_times.append(seconds(tenfold))
    time_ratio = min(tenfold_times) / min(usual_times)
    memory_ratio = peak_bytes(tenfold) / peak_bytes(usual)
    print(
        f"{size} and {10 * size} {name}: time {time_ratio:.1f}, memory {memory_ratio:.1f} (at most {MAX_RATIO})",
        flush=True,
    )
    return max(time_ratio, memory_ratio) <= MAX_RATIO


if __name__ == "__main__":
    conclude([compare(name, size, build) for name, (size, build) in CASES.items()])
