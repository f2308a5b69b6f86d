"""Measures what a turn, an entity and a user add to Memgraph's resident memory. Nothing is embedded.

python benchmarks/sizing.py [TURNS]
"""

import sys
from collections.abc import Callable

from harness import server
from writes import ENTITIES_PER_TURN, fill_user, turn

from hygm_client import Client


def resident_bytes(client: Client) -> float:
    """Return the server's resident size, which it shows as text such as "1.50GiB"."""
    client.query("FREE MEMORY")
    shown = next(row["value"] for row in client.query("SHOW STORAGE INFO") if row["storage info"] == "memory_res")
    number = float(shown[:-3])
    unit = shown[-3]
    return number * 1024.0 ** "BKMG".index(unit)


def added_bytes(fill: Callable[[Client], object]) -> float:
    """Return how much `fill` adds to a new server's resident size."""
    with server() as client:
        client.ingest("warm-up", 0, [turn(number) for number in range(50)])
        before = resident_bytes(client)
        fill(client)
        return resident_bytes(client) - before


def add_users(client: Client, users: int) -> None:
    """Store one turn without entities for each user."""
    for user in range(users):
        client.ingest(user, 0, [turn(0, 0)])


def main(turns: str = "5000") -> None:
    size = int(turns)
    bare_turn = added_bytes(lambda client: fill_user(client, size, 0)) / size
    full_turn = added_bytes(lambda client: fill_user(client, size)) / size
    user_with_turn = added_bytes(lambda client: add_users(client, size)) / size
    print(f"Bytes for a turn of {len(turn(0)['text'])} characters: {bare_turn:.0f}")
    print(f"For an entity, with its mention and a fifth of a fact: {(full_turn - bare_turn) / ENTITIES_PER_TURN:.0f}")
    print(f"For a user, with a session and no ontology of their own: {user_with_turn - bare_turn:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
