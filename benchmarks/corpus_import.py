"""Measures how `hygm corpus import` scales, on a temporary Memgraph.

python benchmarks/corpus_import.py [SMALL]
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import conclude, report, server, timed

from hygm_client.corpus.folders import artifact_files, import_file
from hygm_procedures.corpus.artifacts import Json, edge, node

MAX_TENFOLD_RATIO = 12
INSIGHTS = 4


def artifacts(number: int) -> Iterator[tuple[str, Json]]:
    """Yield the layer and the document of each of an episode's two files.

    There are five shows with a host each, and twenty topics, so that shared nodes grow with the corpus.
    """
    episode = f"episode:e{number}"
    show = f"podcast:s{number % 5}"
    host = f"person:host{number % 5}"
    guest = f"person:guest{number // 2}"
    topic = f"topic:t{number % 20}"
    shared = [
        node(show, "Podcast", title=show, rss_url="https://example.org/feed"),
        node(episode, "Episode", podcast_id=show, title=episode, publish_date="2024-01-01T00:00:00Z"),
        node(topic, "Topic", label=topic, slug=topic),
        node(host, "Person", name=host),
        node(guest, "Person", name=guest),
    ]
    links = [edge(show, "HAS_EPISODE", episode), edge(host, "HOSTS", show), edge(guest, "GUESTS_ON", show)]
    links += [edge(mentioned, "MENTIONS", episode) for mentioned in (host, guest, topic)]
    header = {"episode_id": f"e{number}"}
    yield "kg", header | {"schema_version": "2.0", "extraction": {}, "nodes": shared, "edges": links}

    nodes = list(shared)
    edges = []
    places = dict.fromkeys(("char_start", "char_end", "timestamp_start_ms", "timestamp_end_ms"), 0)
    for index in range(INSIGHTS):
        insight = f"insight:{index}"
        quote = f"quote:{index}"
        nodes += [
            node(insight, "Insight", text="A claim."),
            node(quote, "Quote", text="So.", transcript_ref="t", **places),
        ]
        edges += [edge(episode, "HAS_INSIGHT", insight), edge(insight, "SUPPORTED_BY", quote)]
        edges += [edge(insight, "ABOUT", topic), edge(quote, "SPOKEN_BY", host)]
    yield "gi", header | {"schema_version": "3.0", "model_version": "none", "nodes": nodes, "edges": edges}


def import_seconds(episodes: int) -> float:
    """Return the seconds that it takes to import this many episodes, in a shuffled order."""
    with TemporaryDirectory() as name, server() as client:
        folder = Path(name)
        shuffled = random.Random(0).sample(range(episodes), episodes)
        for place, number in enumerate(shuffled):
            for layer, document in artifacts(number):
                (folder / f"{place:06}.{layer}.json").write_text(json.dumps(document))
        seconds = sum(timed(import_file, client, "c", path, folder) for path in artifact_files(folder))
        found = client.corpus_report("c")
        assert (found.grounded, found.issues) == (INSIGHTS * episodes, [])
    return seconds


def main(small: str = "200") -> None:
    size = int(small)
    base = import_seconds(size)
    tenfold = import_seconds(10 * size)
    conclude([report(f"{size} and {10 * size} episodes", base, tenfold, MAX_TENFOLD_RATIO)])


if __name__ == "__main__":
    main(*sys.argv[1:])
