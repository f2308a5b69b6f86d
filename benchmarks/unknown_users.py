"""Checks that, beside many other nodes, a read for a user with no memory costs no more than for a user with one.

python benchmarks/unknown_users.py [NODES]
"""

import sys
from collections.abc import Callable
from functools import partial

from facts import turn
from harness import conclude, median_seconds, report, server, timed

from hygm_client import Client

MAX_RATIO = 2
ROUNDS = 50
READS: dict[str, Callable[[Client, str], object]] = {
    "recall through the client": lambda client, user: client.recall(user, "Town1", signals=["words"]),
    "facts through the client": lambda client, user: client.facts(user),
    "recall by id in Cypher": lambda client, user: client.query(
        "CALL hygm.recall($user, 'Town1', {signals: 'words'}) YIELD text RETURN text", user=user
    ),
    "facts by id in Cypher": lambda client, user: client.query(
        "CALL hygm.facts($user) YIELD tail RETURN tail", user=user
    ),
}


def compare(client: Client, read: Callable[[Client, str], object]) -> list[float]:
    """Return the seconds for the known user, whose memory is one turn, and for a new stranger in each round."""
    assert read(client, "known")
    return median_seconds([lambda _: read(client, "known"), lambda number: read(client, f"stranger{number}")], ROUNDS)


def main(nodes: str = "500000") -> None:
    with server() as client:
        client.query("UNWIND range(1, $nodes) AS n CREATE (:Other {n: n})", nodes=int(nodes))
        client.ingest("known", "s", [turn(5)])
        first = timed(partial(READS["facts by id in Cypher"], client, "the first stranger"))
        print(f"The one scan of {nodes} nodes: {first:.3g} s")
        passed = []
        for name, read in READS.items():
            known, unknown = compare(client, read)
            passed.append(report(f"{name}, for a known user and an unknown one", known, unknown, MAX_RATIO))
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
