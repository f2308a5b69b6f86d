"""Whether `facts` and `forget` cost the same for a user with a long history as for one with a short.

python benchmarks/facts.py [TURNS]
"""

import sys
import time
from dataclasses import replace
from functools import partial
from typing import Any

from harness import conclude, in_turns, report, server, together

from hygm_client import Client, procedures

MOST, MOST_FOR_TEN_TIMES = 2, 15
ROUNDS, SESSION = 30, 10


def turn(number: int) -> dict[str, Any]:
    """One in a hundred is a change of home. Each place is named five times."""
    text = f"I was in Town{number // 5}"
    return {
        "text": text,
        "at": 1_600_000_000 + number,
        "entities": [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 9, "end": len(text)}],
        "relations": [{"label": "visited" if number % 100 else "lives_in", "head": 0, "tail": 1}],
    }


def fill(client: Client, turns: int) -> None:
    """The sessions that will be forgotten are short. The rest are long, to fill it sooner."""
    short = ROUNDS * SESSION
    for first in (*range(0, short, SESSION), *range(short, turns, 100)):
        last = first + (SESSION if first < short else 100)
        client.ingest("ada", first // SESSION, list(map(turn, range(first, last))))


def facts(client: Client, number: int) -> None:
    assert client.facts("ada", entity=f"Town{number}", history=True)


def forget_but_delete_nothing(client: Client, number: int) -> None:
    with client.driver.session() as session, session.begin_transaction() as transaction:
        call = replace(procedures.forget("ada", number), deletes_obsolete=False)
        assert client.using(transaction).run(call).relations == SESSION
        transaction.rollback()


def forget(client: Client, number: int) -> None:
    assert client.forget("ada", number).relations == SESSION


def forget_user(*clients: Client) -> list[float]:
    """Seconds for each. Whichever has the larger share still to go runs the next batch, to share any noise."""
    turns = [client.query("MATCH (n:Turn) RETURN count(n) AS n")[0]["n"] for client in clients]
    left, seconds = [1.0] * len(clients), [0.0] * len(clients)
    while any(left):
        number, start = left.index(max(left)), time.perf_counter()
        left[number] = clients[number].forget_user("ada").remaining / turns[number]
        seconds[number] += time.perf_counter() - start
    assert not any(client.query("MATCH (n:Turn) RETURN n LIMIT 1") for client in clients)
    return seconds


def main(turns: str = "100000") -> None:
    size = int(turns)
    with server() as small, server() as large:
        together(partial(fill, small, size // 10), partial(fill, large, size))
        reading, working, whole = (
            in_turns([partial(work, small), partial(work, large)], ROUNDS)
            for work in (facts, forget_but_delete_nothing, forget)
        )
        sizes = f"at {size // 10} and {size} turns"
        held = [
            report(f"facts for one entity, {sizes}", reading[0], reading[1], MOST),
            report(f"forget for one session, before its deletions, {sizes}", working[0], working[1], MOST),
        ]
        print(f"Memgraph's deletions, User edges too: {whole[0] - working[0]:.3g} s and {whole[1] - working[1]:.3g} s")
        erasing = forget_user(small, large)
        held.append(report(f"forget_user, {sizes}", erasing[0], erasing[1], MOST_FOR_TEN_TIMES))
    conclude(held)


if __name__ == "__main__":
    main(*sys.argv[1:])
