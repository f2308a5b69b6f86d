"""The key index, seen through the procedures."""

from collections import Counter

import pytest

from hygm_client import Client
from hygm_procedures.core.errors import NewerFormatError
from hygm_procedures.core.schema import FORMAT
from hygm_procedures.store.graph import in_memory
from tests.support.hosts import ByNode, Embedded, Memgraph
from tests.support.turns import said


def visits(numbers):
    return [said(f"[I|User] saw [Town{n}|Location]", ("visited", 0, 1), id=n) for n in numbers]


def counting(function, calls):
    """Wrap a function so that it counts its calls in `calls`, under its name."""

    def wrapper(*arguments):
        calls[function.__name__] += 1
        return function(*arguments)

    return wrapper


def test_every_key_is_found_again_after_buckets_have_split(host):
    for first in range(0, 600, 200):
        host.call("ingest", "ada", "s", visits(range(first, first + 200)))
    assert len(host.picture().nodes("HygmBucket")) > 16
    assert host.call("ingest", "ada", "s", visits(range(600)))["skipped"] == 600
    host.call("ingest", "ada", "other", visits(range(600)))
    assert len(host.picture().entities()) == host.call("ontology_report", "ada")["entities"] == 600


def test_ingest_touches_hardly_more_as_a_user_and_a_session_grow_and_never_walks_or_scans(monkeypatch):
    host, touched = Embedded(), Counter()
    user = ByNode(host.create_node("User", user_id="ada"))
    for owner, name in [
        (in_memory.InMemoryGraph, "node"),
        (in_memory.InMemoryGraph, "nodes"),
        (in_memory._Node, "out_edges"),
    ]:
        monkeypatch.setattr(owner, name, counting(getattr(owner, name), touched))

    def cost_after(numbers):
        host.call("ingest", user, "s", visits(numbers))
        touched.clear()
        host.call("ingest", user, "s", visits([numbers.stop]))
        return touched.copy()

    small, large = cost_after(range(200)), cost_after(range(201, 8000))
    assert set(small) == set(large) == {"node"}
    assert large["node"] <= small["node"] + 4


def test_an_entity_deleted_by_hand_is_made_anew_and_nothing_else_is_doubled(host):
    host.call("ingest", "ada", "s", visits(range(200)))
    host.delete(host.picture().node("Entity", text="Town7"))
    host.create_node("Stranger", text="may get the deleted node's id")
    host.call("ingest", "ada", "other", visits(range(10)))
    assert host.picture().entities() == sorted(("Location", f"Town{n}") for n in range(200))


def test_a_user_node_that_the_application_overwrote_keeps_its_memory(host):
    host.create_node("User", user_id="ada")
    host.call("ingest", "ada", "s", visits([1]))
    host.set(host.picture().node("User"), hygm_memory=None)
    assert host.call("ingest", "ada", "s", visits([1, 2]))["skipped"] == 1


def test_a_dump_restored_under_other_vertex_ids_is_read_and_written_whole(client, start_server):
    client.ingest("ada", "s", visits(range(200)))
    with Client.connect(start_server()) as restored:
        restored.query("UNWIND range(1, 37) AS n CREATE (:Padding)")
        for row in client.query("DUMP DATABASE"):
            restored.query(row["QUERY"])
        before = Memgraph(restored).picture()
        assert restored.ontology_report("ada") == client.ontology_report("ada")
        assert Memgraph(restored).picture() == before
        for writer in (client, restored):
            assert writer.ingest("ada", "s", visits(range(205))).skipped == 200
            writer.ingest("ada", "other", visits(range(5)))
        assert Memgraph(restored).picture().of("ada").content() == Memgraph(client).picture().content()


def test_a_newer_format_is_refused(host):
    host.call("ingest", "ada", "s", visits([1]))
    host.set(host.picture().node("HygmMemory"), format=FORMAT + 1)
    with pytest.raises(NewerFormatError, match="upgrade"):
        host.call("ontology", "ada")
