"""The first release wrote this dump: 300 moves between three homes, all on one timeline node."""

import gzip
from pathlib import Path

from hygm_client.admin import checks
from tests.support import scripted
from tests.support.hosts import Memgraph
from tests.support.turns import lives

DUMP = Path(__file__).with_name("format-1-long-timeline.cypherl.gz")


def move(number):
    return lives(("Graz", "Porto", "Oslo")[number % 3], 1e9 + number, id=number)


def timelines(client):
    return {frozenset(node.properties.items()) for node in Memgraph(client).picture().nodes("HygmTimeline")}


def test_a_timeline_in_format_1_is_read_as_it_is_and_split_when_it_changes(client, monkeypatch):
    # The first release looked up no places, so the lines are comparable only if none is known now either.
    monkeypatch.setattr(scripted, "PLACES", {})
    for statement in gzip.decompress(DUMP.read_bytes()).decode().splitlines():
        client.query(statement)
    assert list(checks.check(client)) == []
    assert "Oslo" in client.recall("ada", "Where do I live?")[0].text
    assert len(timelines(client)) == 1

    client.ingest("ada", "moves", [move(300)])
    assert [fact.tail for fact in client.facts("ada")] == ["Graz"]
    assert list(checks.check(client)) == []
    split = timelines(client)
    assert len(split) > 1

    client.forget_user("ada")
    client.ingest("ada", "moves", list(map(move, range(301))))
    assert timelines(client) == split
