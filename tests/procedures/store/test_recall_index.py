"""A closed shelf stores its block, and that copy never outlives what it was built from."""

import re

import pytest

from hygm_procedures.recall.block import LAYOUT
from hygm_procedures.recall.words import STEMMER_VERSION
from hygm_procedures.store.recall import recall_index
from hygm_procedures.store.recall.recall_index import CAPACITY, MAX_CHARACTERS, MOST_REBUILT
from tests.support.hosts import Embedded
from tests.support.turns import said


def fillers(count):
    return [said(f"filler {number}", id=number) for number in range(count)]


def stored_blocks(host):
    return [shelf for shelf in host.picture().nodes("HygmShelf") if "block" in shelf.properties]


def found(host, text):
    return [row["text"] for row in host.rows("recall", "ada", text)]


@pytest.fixture
def small_shelves(sidecar, monkeypatch):
    """A host in this process, whose shelves hold two turns."""
    monkeypatch.setattr(recall_index, "CAPACITY", 2)
    return Embedded(HYGM_SIDECAR_URL=sidecar.url)


def test_a_closed_shelf_answers_by_words_and_meaning_and_follows_changes(host):
    host.call("ingest", "ada", "s", [said("A spaniel", id="first"), *fillers(CAPACITY)])
    assert len(stored_blocks(host)) == 1
    assert found(host, "dog") == found(host, "spaniel") == ["A spaniel"]
    host.call("ingest", "ada", "s", [said("A puppy", id=0)])
    host.call("forget", "ada", "s", {"turn_ids": ["first"]})
    assert (found(host, "dog"), len(stored_blocks(host)), host.check("ada")) == (["A puppy"], 1, {})


def test_a_first_question_reads_no_turn_of_a_closed_shelf(small_shelves, monkeypatch):
    small_shelves.call("ingest", "ada", "s", [said("A spaniel"), *fillers(6)])
    read = []
    read_turn = recall_index.read_turn
    monkeypatch.setattr(recall_index, "read_turn", lambda node: read.append(node.get("text")) or read_turn(node))
    assert (found(small_shelves, "dog"), read) == (["A spaniel"], ["filler 5"])


@pytest.mark.parametrize("count", [6, 150], ids=["in one bucket", "in several buckets"])
def test_a_warm_cache_gives_the_same_rows_when_the_listed_ids_lead_to_other_nodes(small_shelves, count):
    host = small_shelves
    host.call("ingest", "ada", "s", [said("A spaniel", id="first"), *fillers(count), said("A puppy", id="last")])
    before = found(host, "dog")
    for node in host.picture().nodes("Hygm"):
        if children := node.properties.get("children"):
            host.set(node, children=[child and child + 1 for child in children])
        elif entries := node.properties.get("entries"):
            host.set(node, entries=re.sub(r"(?<= )\d{1,6}(?= )", lambda node_id: str(int(node_id[0]) + 1), entries))
    assert found(host, "dog") == before
    assert sorted(before) == ["A puppy", "A spaniel"]


def test_long_turns_close_a_shelf_early(sidecar):
    host = Embedded(HYGM_SIDECAR_URL=sidecar.url)
    host.call("ingest", "ada", "s", [said("Some words. " * (MAX_CHARACTERS // 20), id=number) for number in range(3)])
    assert [len(shelf.properties["turns"].split()) for shelf in stored_blocks(host)] == [2]


def test_a_wide_change_leaves_the_answers_right_and_asks_for_a_reindex(small_shelves):
    host = small_shelves
    host.call("ingest", "ada", "s", [*fillers(60), said("A kettle")])
    host.call("forget", "ada", "s", {"turn_ids": list(range(0, 60, 2))})
    assert len(stored_blocks(host)) == MOST_REBUILT
    assert (found(host, "58"), found(host, "59")) == ([], ["filler 59"])
    assert "hygm.reindex" in host.call("recall", "ada", "kettle")["warnings"][0]
    assert [host.call("reindex", "ada", {"limit": 150})["remaining"] for _ in range(2)] == [7, 0]
    assert (len(stored_blocks(host)), host.call("recall", "ada", "kettle")["warnings"]) == (30, [])


@pytest.mark.parametrize("damage", [{"block": "{"}, {"block": 7}, {"block": '{"keys": []}'}])
def test_a_damaged_block_is_passed_over_and_is_found_and_repaired(small_shelves, damage):
    host = small_shelves
    host.call("ingest", "ada", "s", [said("A spaniel"), *fillers(2)])
    host.set(stored_blocks(host)[0], **damage)
    assert found(host, "dog") == ["A spaniel"]
    assert host.check("ada", repair=True) == {"recall's index is wrong about a turn": 1}
    assert (host.check("ada"), len(stored_blocks(host))) == ({}, 1)


def test_a_block_from_another_stemmer_is_not_used_and_reindex_replaces_it(small_shelves):
    host = small_shelves
    host.call("ingest", "ada", "s", [said("A spaniel"), *fillers(4)])
    first, second = sorted(stored_blocks(host), key=lambda shelf: shelf.id)
    host.set(first, layout=LAYOUT.replace(STEMMER_VERSION, "2.2.0"), block=second.properties["block"])
    assert (found(host, "spaniel"), host.check("ada")) == (["A spaniel"], {})
    host.call("reindex", "ada")
    assert first.properties["block"] in [shelf.properties["block"] for shelf in stored_blocks(host)]


def test_a_user_who_outgrows_the_cache_is_told_which_setting_to_raise(start_host):
    host = start_host(HYGM_RECALL_CACHE_MB="0.001")
    host.call("ingest", "ada", "s", [said("A spaniel")])
    row = host.call("recall", "ada", "dog")
    assert (row["text"], "HYGM_RECALL_CACHE_MB" in row["warnings"][0]) == ("A spaniel", True)
