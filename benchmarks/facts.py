"""Checks that `facts` and `forget` cost the same for a user with a long history as for one with a short one.

python benchmarks/facts.py [TURNS]
"""

import sys
import time
from dataclasses import replace
from functools import partial
from typing import Any

from harness import conclude, median_seconds, report, run_together, server

from hygm_client import Client, procedures

MAX_RATIO = 2
MAX_TENFOLD_RATIO = 15
ROUNDS = 30
SHORT_SESSION = 10
LONG_SESSION = 100


def turn(number: int) -> dict[str, Any]:
    """Return a turn with one fact. One in a hundred is a change of home, and each place is named five times."""
    text = f"I was in Town{number // 5}"
    return {
        "text": text,
        "at": 1_600_000_000 + number,
        "entities": [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 9, "end": len(text)}],
        "relations": [{"label": "visited" if number % 100 else "lives_in", "head": 0, "tail": 1}],
    }


def fill(client: Client, turns: int) -> None:
    """Store the turns. The sessions that will be forgotten are short, and the rest are long, which is quicker."""

    def store_session(first: int, length: int) -> None:
        client.ingest("ada", first // SHORT_SESSION, [turn(number) for number in range(first, first + length)])

    turns_to_forget = ROUNDS * SHORT_SESSION
    for first in range(0, turns_to_forget, SHORT_SESSION):
        store_session(first, SHORT_SESSION)
    for first in range(turns_to_forget, turns, LONG_SESSION):
        store_session(first, LONG_SESSION)


def facts(client: Client, number: int) -> None:
    assert client.facts("ada", entity=f"Town{number}", history=True)


def forget_but_delete_nothing(client: Client, number: int) -> None:
    with client.driver.session() as session, session.begin_transaction() as transaction:
        call = replace(procedures.forget("ada", number), deletes_obsolete=False)
        assert client.using(transaction).run(call).relations == SHORT_SESSION
        transaction.rollback()


def forget(client: Client, number: int) -> None:
    assert client.forget("ada", number).relations == SHORT_SESSION


def forget_user(*clients: Client) -> list[float]:
    """Forget the user on every server, and return the seconds that each one took.

    The server with the largest share still to go runs the next batch, to share any noise.
    """
    turns = [client.query("MATCH (n:Turn) RETURN count(n) AS n")[0]["n"] for client in clients]
    share_left = [1.0] * len(clients)
    seconds = [0.0] * len(clients)
    while any(share_left):
        index = share_left.index(max(share_left))
        start = time.perf_counter()
        share_left[index] = clients[index].forget_user("ada").remaining / turns[index]
        seconds[index] += time.perf_counter() - start
    assert not any(client.query("MATCH (n:Turn) RETURN n LIMIT 1") for client in clients)
    return seconds


def main(turns: str = "100000") -> None:
    size = int(turns)
    with server() as small, server() as large:
        run_together(partial(fill, small, size // 10), partial(fill, large, size))
        reading = median_seconds([partial(facts, small), partial(facts, large)], ROUNDS)
        undeleted = median_seconds([partial(forget_but_delete_nothing, client) for client in (small, large)], ROUNDS)
        whole = median_seconds([partial(forget, small), partial(forget, large)], ROUNDS)
        sizes = f"at {size // 10} and {size} turns"
        passed = [
            report(f"facts for one entity, {sizes}", reading[0], reading[1], MAX_RATIO),
            report(f"forget for one session, before its deletions, {sizes}", undeleted[0], undeleted[1], MAX_RATIO),
        ]
        deleting = [whole[0] - undeleted[0], whole[1] - undeleted[1]]
        print(f"Memgraph's deletions, User edges too: {deleting[0]:.3g} s and {deleting[1]:.3g} s")
        erasing = forget_user(small, large)
        passed.append(report(f"forget_user, {sizes}", erasing[0], erasing[1], MAX_TENFOLD_RATIO))
    conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
