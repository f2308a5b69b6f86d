"""Measures how adoption scales, on a temporary Memgraph.

python benchmarks/relabel.py [SMALL]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from harness import conclude, report, server

from hygm_client import Client

ONTOLOGY = """
entity_types: [{label: Firm, identity: global}, {label: Company, identity: global}]
relation_types: [{label: employed_by}, {label: works_for}]
"""
MERGE_NODES = {"op": "merge", "kind": "node", "label": "Firm", "into": "Company"}
MERGE_RELATIONS = {"op": "merge", "kind": "relation", "label": "employed_by", "into": "works_for"}
# Each case has its change, and a function that gives the firm's number for a turn's number.
CASES: dict[str, tuple[dict[str, str], Callable[[int], int]]] = {
    "entities": (MERGE_NODES, lambda number: number),
    "facts, each to its own entity": (MERGE_RELATIONS, lambda number: number),
    "facts, all to one entity": (MERGE_RELATIONS, lambda _: 0),
}
MAX_TENFOLD_RATIO = 15
MAX_CROWDED_RATIO = 1.3


def turn(number: int, firm: int) -> dict[str, Any]:
    text = f"I am at Firm{firm}"
    entities = [{"label": "User", "start": 0, "end": 1}, {"label": "Firm", "start": 8, "end": len(text)}]
    return {
        "id": number,
        "text": text,
        "entities": entities,
        "relations": [{"label": "employed_by", "head": 0, "tail": 1}],
    }


def fill(client: Client, user: str, size: int, firm: Callable[[int], int] = lambda number: number) -> None:
    client.load_ontology(user, ONTOLOGY)
    for first in range(0, size, 500):
        client.ingest(user, first, [turn(number, firm(number)) for number in range(first, min(size, first + 500))])


def adoption_seconds(client: Client, version: int, size: int) -> float:
    """Return the seconds that it takes to adopt and to finish relabelling, as `hygm ontology adopt` does."""
    start = time.perf_counter()
    adopted = client.adopt("ada", version)
    done = adopted.relabelled_entities + adopted.relabelled_relations
    remaining = adopted.remaining
    while remaining:
        batch = client.relabel("ada")
        done += batch.entities + batch.relations
        remaining = batch.remaining
    seconds = time.perf_counter() - start
    assert done == size, f"{done} of {size} were relabelled"
    return seconds


def relabelling_seconds(case: str, size: int) -> float:
    change, firm = CASES[case]
    with server() as client:
        fill(client, "ada", size, firm)
        client.propose("ada", [change])
        return adoption_seconds(client, 2, size)


def beside_others(nodes: int) -> tuple[float, float]:
    """Return the median seconds of a small adoption, alone and beside this many nodes of other users.

    The two servers take turns, to share any noise.
    """
    with server() as alone, server() as crowded:
        for client in (alone, crowded):
            fill(client, "ada", 200)
            client.propose("ada", [MERGE_NODES, MERGE_RELATIONS])
        for user in range(0, nodes, 500_000):
            crowded.query(
                "UNWIND range(1, $count) AS n WITH 'other' + toString($user + n / 100) AS user, $user + n AS id "
                "CREATE (:Hygm:Entity:Firm {user_id: user, entity_id: toString(id), hygm_key: toString(id)})",
                count=min(500_000, nodes - user),
                user=user,
            )
        alone_times = []
        crowded_times = []
        for version in [2, 1] * 15:
            alone_times.append(adoption_seconds(alone, version, 400))
            crowded_times.append(adoption_seconds(crowded, version, 400))
    return statistics.median(alone_times), statistics.median(crowded_times)


def main(small: str = "10000") -> None:
    size = int(small)
    passed = []
    for case in CASES:
        base = relabelling_seconds(case, size)
        tenfold = relabelling_seconds(case, 10 * size)
        passed.append(report(f"{size} and {10 * size} {case}", base, tenfold, MAX_TENFOLD_RATIO))
    alone, crowded = beside_others(100 * size)
    passed.append(report(f"An adoption beside 0 and {100 * size} other nodes", alone, crowded, MAX_CROWDED_RATIO))
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
