"""A warm `recall` beside a cosine scan in Cypher, and what its index adds to an ingest.

python benchmarks/recall_speed.py [TURNS]
"""

import sys
from functools import partial
from itertools import count, cycle, islice
from typing import Any

import numpy as np
from harness import conclude, in_turns, report, server, timed, together
from questions import questions, sessions

from hygm_client import Client
from hygm_client.local import temp_servers
from hygm_client.local.models import with_a_model
from hygm_client.worker import calls
from hygm_procedures.api.model_answers import Answers
from hygm_procedures.core.settings import Settings
from hygm_procedures.recall.passages import passages_of

LEAST_GAIN, MOST_FOR_OTHERS = 10, 1.15
OTHERS, ROUNDS, DIMENSIONS = 1000, 40, 384
# The lists are named first, because Memgraph copies a parameter or a property for every subscript.
SCAN = """
WITH $q AS q MATCH (v:Vector) WITH q, v, v.unit AS unit
WITH v, reduce(sum = 0.0, i IN range(0, size(q) - 1) | sum + q[i] * unit[i]) AS cosine
RETURN id(v) AS id ORDER BY cosine DESC LIMIT 10
"""
_RANDOM = np.random.default_rng(0)


def fill(client: Client, user: str | int, turns: int) -> None:
    """With users' real sentences, a fact in every tenth turn, and random vectors, which cost the same to search."""
    texts = cycle(turn["text"] for _, own in sessions().values() for turn in own if turn["role"] == "user")
    for first in range(0, turns, 100):
        batch = list(map(turn, count(first), islice(texts, min(100, turns))))
        vectors = {
            passage: (_RANDOM.standard_normal(DIMENSIONS) / DIMENSIONS**0.5).astype("<f4").tobytes()
            for each in batch
            for passage in passages_of(each["text"])
        }
        answers = Answers(embedding_model=Settings().embedding_model, vectors=vectors)
        client.run(calls.commit(calls.Writing(user, first, batch, {}), answers.as_text()))


def turn(number: int, text: str) -> dict[str, Any]:
    if number % 10:
        return {"text": text, "entities": []}
    spans = [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 9, "end": 18}]
    relations = [{"label": "visited", "head": 0, "tail": 1}]
    return {"text": f"I was in Town{number // 10:05}. {text}", "entities": spans, "relations": relations}


def ask(client: Client, number: int) -> None:
    rows = client.recall("ada", questions()[number]["question"])
    assert rows
    assert not rows[0].warnings


def against_a_scan(client: Client, turns: int) -> bool:
    cold, (warm,) = timed(ask, client, 0), in_turns([partial(ask, client)], ROUNDS)
    vector = _RANDOM.standard_normal(DIMENSIONS).tolist()
    client.query("CREATE INDEX ON :Vector")
    client.query("UNWIND range(1, $turns) AS n CREATE (:Vector {unit: $q})", turns=turns, q=vector)
    scan = timed(client.query, SCAN, q=vector)
    print(
        f"At {turns} turns: cold {cold:.3g} s, warm {warm:.3g} s, the scan {scan:.3g} s, {scan / warm:.0f} times",
        flush=True,
    )
    return scan / warm >= LEAST_GAIN


def cost_of_the_index(url: str) -> None:
    some = [turns for _, turns in islice(sessions().values(), 13)]
    with server(HYGM_SIDECAR_URL=url, HYGM_RECALL_INDEX="false") as off, server(HYGM_SIDECAR_URL=url) as on:
        times = [[timed(client.ingest, "ada", n, turns) for client in (off, on)] for n, turns in enumerate(some)][1:]
        (row,) = on.query("MATCH (t:Turn) RETURN avg(size(t.text)) AS text, avg(size(t.hygm_vectors)) AS vectors")
    without, including = map(sum, zip(*times, strict=True))
    print(
        f"Ingest takes {including / without:.2f} times as long with the index ({without:.3g} s and {including:.3g} s)"
    )
    print(f"It stores {row['vectors']:.0f} bytes for a turn of {row['text']:.0f}")


def main(turns: str = "100000") -> None:
    size = int(turns)
    with temp_servers.sidecar(with_a_model(Settings.from_env()).model, {"HYGM_RESULT_CACHE_MB": "0"}) as url:
        cost_of_the_index(url)
        start = partial(server, HYGM_SIDECAR_URL=url)
        with start() as small, start() as crowded, start() as large:
            together(
                *(partial(fill, each, "ada", size if each is large else size // 10) for each in (small, crowded, large))
            )
            for user in range(OTHERS):
                fill(crowded, user, 10)
            held = [against_a_scan(small, size // 10), against_a_scan(large, size)]
            alone, beside = in_turns([partial(ask, small), partial(ask, crowded)], ROUNDS)
    conclude([*held, report(f"A warm recall beside 0 and {OTHERS} other users", alone, beside, MOST_FOR_OTHERS)])


if __name__ == "__main__":
    main(*sys.argv[1:])
