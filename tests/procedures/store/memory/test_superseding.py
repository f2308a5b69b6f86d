"""Long timelines, seen through the procedures."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from hygm_procedures.store.graph import in_memory
from tests.support.hosts import Embedded
from tests.support.turns import lives


def moves(numbers, homes):
    return [lives(f"Town{number % homes}", 1e9 + number, id=number) for number in numbers]


@pytest.fixture
def touched(monkeypatch):
    """Count the characters that go to and from timeline nodes, and the facts whose time is read."""
    counts = Counter()
    get, set_properties = in_memory._Element.get, in_memory._Element.set

    def is_timeline(element):
        return isinstance(element, in_memory._Node) and "HygmTimeline" in element.labels()

    def counting_get(element, name):
        value = get(element, name)
        if isinstance(value, str) and is_timeline(element):
            counts["characters read"] += len(value)
        if name == "valid_at":
            counts["facts reworked"] += 1
        return value

    def counting_set(element, properties):
        if is_timeline(element):
            counts["characters written"] += sum(len(str(value)) for value in properties.values())
        set_properties(element, properties)

    monkeypatch.setattr(in_memory._Element, "get", counting_get)
    monkeypatch.setattr(in_memory._Element, "set", counting_set)
    return counts


def test_a_move_reads_and_writes_a_small_part_of_a_long_timeline(touched):
    host = Embedded()
    host.call("ingest", "ada", "s", moves(range(4000), homes=5000))
    whole = touched["characters written"]
    touched.clear()
    host.call("ingest", "ada", "s", moves([4000], homes=5000))
    assert 0 < touched["characters written"] < whole / 10
    assert 0 < touched["characters read"] < whole / 3


def test_a_move_between_two_homes_leaves_alone_the_facts_that_had_ended(touched):
    def cost_after(earlier):
        host = Embedded()
        host.call("ingest", "ada", "s", moves(range(earlier), homes=2))
        touched.clear()
        host.call("ingest", "ada", "s", moves([earlier], homes=2))
        return touched["facts reworked"]

    assert 0 < cost_after(400) == cost_after(10)


def test_each_home_ends_with_the_next_as_turns_come_and_go_across_pages(host):
    numbers = random.Random(1).sample(range(600), 600)
    for first in range(0, 600, 150):
        host.call("ingest", "ada", "s", moves(numbers[first : first + 150], homes=1000))
    assert len(host.picture().nodes("HygmTimeline")) > 2
    host.call("forget", "ada", "s", {"turn_ids": numbers[::2]})
    kept = sorted(numbers[1::2])
    ends = [datetime.fromtimestamp(1e9 + number, UTC) for number in kept[1:]]
    facts = sorted(host.picture().edges("lives_in"), key=lambda edge: edge.properties["turn_id"])
    assert [edge.properties.get("superseded_at") for edge in facts] == [*ends, None]
    assert host.check("ada") == {}
    host.call("forget", "ada", "s")
    assert not host.picture().nodes("HygmTimeline")
