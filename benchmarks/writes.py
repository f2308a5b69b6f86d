"""Whether a write costs the same in a large graph as in a small one.

python benchmarks/writes.py [ENTITIES]
"""

import sys
from functools import partial
from typing import Any

from harness import conclude, in_turns, report, server, together

from hygm_client import Client

MOST = 1.3
ROUNDS = 60
PER_TURN, PER_USER = 10, 40
"""Entities."""
FILLER = " and so on" * 15


def turn(number: int, entities: int = PER_TURN) -> dict[str, Any]:
    """About 250 characters, with a fact on the user for every fifth entity."""
    names = [f"Org{number:06}{each}" for each in range(entities)]
    spans = [{"label": "Organization", "start": 2 + 11 * n, "end": 12 + 11 * n} for n in range(entities)]
    return {
        "id": number,
        "text": f"I {' '.join(names):{11 * PER_TURN}}{FILLER}",
        "entities": [{"label": "User", "start": 0, "end": 1}, *spans],
        "relations": [{"label": "works_for", "head": 0, "tail": each} for each in range(1, entities, 5)],
    }


def fill_user(client: Client, turns: int, entities: int = PER_TURN, session: str | None = None) -> None:
    for first in range(0, turns, 50):
        client.ingest("ada", session or first, [turn(each, entities) for each in range(first, first + 50)])


def fill_users(client: Client, entities: int) -> None:
    for user in ("ada", *range(1, entities // PER_USER)):
        client.ingest(user, 0, list(map(turn, range(PER_USER // PER_TURN))))


def write_session(client: Client, number: int) -> None:
    """Half of its entities are known to the user already."""
    assert client.ingest(
        "ada", f"new{number}", [turn(0), turn(1), turn(500_000 + number), turn(600_000 + number)]
    ).turns


def append(client: Client, number: int) -> None:
    assert client.ingest("ada", "long", [turn(500_000 + number, 2)]).turns


def move(client: Client, numbers: range) -> None:
    """Each turn gives the user another home, which ends the one before."""
    spans = [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 10, "end": 20}]
    fact = {"entities": spans, "relations": [{"label": "lives_in", "head": 0, "tail": 1}]}
    turns = [{"id": number, "text": f"I live in Town{number:06}", "at": 1e9 + number} for number in numbers]
    for first in range(0, len(turns), 500):
        assert client.ingest("ada", "moves", [turn | fact for turn in turns[first : first + 500]]).turns


def move_again(client: Client, moves: int, number: int) -> None:
    move(client, range(moves + number, moves + number + 1))


def main(entities: str = "400000") -> None:
    size, held = int(entities), []
    with server() as one_small, server() as one, server() as many_small, server() as many:
        together(partial(fill_user, one, size // PER_TURN), partial(fill_users, many, size))
        together(partial(fill_user, one_small, size // PER_TURN // 100), partial(fill_users, many_small, size // 100))
        for name, clients in (("one user", (one_small, one)), (f"{size // PER_USER} users", (many_small, many))):
            times = in_turns([partial(write_session, client) for client in clients], ROUNDS)
            held.append(report(f"A session at {size // 100} and {size} entities, {name}", times[0], times[1], MOST))
    with server() as short, server() as long:
        fill_user(long, 5000, 2, "long")
        fill_user(short, 50, 2, "long")
        times = in_turns([partial(append, short), partial(append, long)], ROUNDS)
        held.append(report("Appending to 50 and 5000 turns", times[0], times[1], MOST))
    few, many_moves = size // 1000, size // 10
    with server() as short, server() as long:
        move(short, range(few))
        move(long, range(many_moves))
        times = in_turns([partial(move_again, short, few), partial(move_again, long, many_moves)], ROUNDS)
        held.append(report(f"A new home after {few} and {many_moves} others", times[0], times[1], MOST))
    conclude(held)


if __name__ == "__main__":
    main(*sys.argv[1:])
