"""Checks that a write costs the same in a large graph as in a small one.

python benchmarks/writes.py [ENTITIES]
"""

import sys
from functools import partial
from typing import Any

from harness import conclude, median_seconds, report, run_together, server

from hygm_client import Client

MAX_RATIO = 1.3
ROUNDS = 60
ENTITIES_PER_TURN = 10
ENTITIES_PER_USER = 40
FILLER = " and so on" * 15


def turn(number: int, entities: int = ENTITIES_PER_TURN) -> dict[str, Any]:
    """Return a turn of about 250 characters, with a fact on the user for every fifth entity."""
    names = [f"Org{number:06}{index}" for index in range(entities)]
    spans = [{"label": "Organization", "start": 2 + 11 * n, "end": 12 + 11 * n} for n in range(entities)]
    return {
        "id": number,
        "text": f"I {' '.join(names):{11 * ENTITIES_PER_TURN}}{FILLER}",
        "entities": [{"label": "User", "start": 0, "end": 1}, *spans],
        "relations": [{"label": "works_for", "head": 0, "tail": tail} for tail in range(1, entities, 5)],
    }


def fill_user(client: Client, turns: int, entities: int = ENTITIES_PER_TURN, session: str | None = None) -> None:
    for first in range(0, turns, 50):
        client.ingest("ada", session or first, [turn(number, entities) for number in range(first, first + 50)])


def fill_users(client: Client, entities: int) -> None:
    for user in ("ada", *range(1, entities // ENTITIES_PER_USER)):
        client.ingest(user, 0, [turn(number) for number in range(ENTITIES_PER_USER // ENTITIES_PER_TURN)])


def write_session(client: Client, number: int) -> None:
    """Store a new session. Half of its entities are known to the user already."""
    turns = [turn(0), turn(1), turn(500_000 + number), turn(600_000 + number)]
    assert client.ingest("ada", f"new{number}", turns).turns


def append(client: Client, number: int) -> None:
    assert client.ingest("ada", "long", [turn(500_000 + number, 2)]).turns


def move(client: Client, numbers: range) -> None:
    """Store a turn for each number. Each gives the user another home, which ends the one before."""
    spans = [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 10, "end": 20}]
    fact = {"entities": spans, "relations": [{"label": "lives_in", "head": 0, "tail": 1}]}
    turns = [{"id": number, "text": f"I live in Town{number:06}", "at": 1e9 + number} for number in numbers]
    for first in range(0, len(turns), 500):
        assert client.ingest("ada", "moves", [turn | fact for turn in turns[first : first + 500]]).turns


def move_again(client: Client, moves: int, number: int) -> None:
    move(client, range(moves + number, moves + number + 1))


def compare_sessions(size: int) -> list[bool]:
    """Time a new session in graphs of two sizes: with all the entities on one user, and spread over many users."""
    small_size = size // 100
    turns = size // ENTITIES_PER_TURN
    passed = []
    with server() as one_small, server() as one_large, server() as many_small, server() as many_large:
        run_together(partial(fill_user, one_large, turns), partial(fill_users, many_large, size))
        run_together(partial(fill_user, one_small, turns // 100), partial(fill_users, many_small, small_size))
        cases = {"one user": (one_small, one_large), f"{size // ENTITIES_PER_USER} users": (many_small, many_large)}
        for name, clients in cases.items():
            small, large = median_seconds([partial(write_session, client) for client in clients], ROUNDS)
            passed.append(report(f"A session at {small_size} and {size} entities, {name}", small, large, MAX_RATIO))
    return passed


def compare_appends() -> bool:
    """Time one more turn in a short session and in a long one."""
    with server() as short, server() as long:
        fill_user(long, 5000, 2, "long")
        fill_user(short, 50, 2, "long")
        times = median_seconds([partial(append, short), partial(append, long)], ROUNDS)
        return report("Appending to 50 and 5000 turns", times[0], times[1], MAX_RATIO)


def compare_moves(few: int, many: int) -> bool:
    """Time a new home after few others and after many."""
    with server() as short, server() as long:
        move(short, range(few))
        move(long, range(many))
        times = median_seconds([partial(move_again, short, few), partial(move_again, long, many)], ROUNDS)
        return report(f"A new home after {few} and {many} others", times[0], times[1], MAX_RATIO)


def main(entities: str = "400000") -> None:
    size = int(entities)
    passed = compare_sessions(size)
    passed.append(compare_appends())
    passed.append(compare_moves(size // 1000, size // 10))
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
