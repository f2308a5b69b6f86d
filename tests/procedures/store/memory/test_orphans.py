"""The application deletes its own User node, or something else that a memory hangs on."""

import pytest

from hygm_client import Client, errors
from tests.support.command import hygm
from tests.support.hosts import ByNode, Memgraph
from tests.support.memories import fill, visits
from tests.support.turns import lives

OSLO = [lives("Oslo", "2025-01-01")]


@pytest.fixture
def orphaned(host):
    host.create_node("User", user_id="ada")
    fill(host)
    host.call("ingest", "ada", "long", visits(0, 150))
    host.delete(host.picture().node("User"))
    return host


def forget_all(host, user, **options):
    batches = [host.call("forget_user", user, options)]
    while batches[-1]["remaining"]:
        batches.append(host.call("forget_user", user, options))
    return sum(batch["turns"] for batch in batches)


def test_forgetting_the_user_erases_their_memory_and_no_one_elses(orphaned):
    fill(orphaned, "bob")
    bob = orphaned.picture().of("bob")
    assert forget_all(orphaned, "ada", limit=60) == 155
    assert orphaned.picture() == bob


def test_forgetting_a_session_erases_it(orphaned):
    assert orphaned.call("forget", "ada", "old")["turns"] == 2
    assert "Porto" not in repr(orphaned.picture())
    assert [node for node in orphaned.picture().nodes() if "Hygm" not in node.labels] == []


@pytest.mark.parametrize("given", ["an id", "an id, with a new node", "the new node"])
def test_a_user_who_is_created_again_starts_empty_and_the_old_memory_can_still_be_erased(orphaned, given):
    node = None if given == "an id" else orphaned.create_node("User", user_id="ada")
    user = ByNode(node) if given == "the new node" else "ada"
    assert orphaned.rows("facts", user) == orphaned.rows("recall", user, "Graz") == []
    assert orphaned.call("ingest", user, "old", OSLO)["ontology_version"] == 0
    assert [row["tail"] for row in orphaned.rows("facts", user, {"history": True})] == ["Oslo"]
    assert [turn.name for turn in orphaned.picture().nodes("Turn", user_id="ada")] == ["I live in Oslo"]
    assert forget_all(orphaned, user, limit=20) == 156
    assert [remaining.id for remaining in orphaned.picture().nodes()] == ([] if node is None else [node])


def test_a_node_that_was_given_another_id_frees_the_old_one(host):
    host.create_node("User", user_id="ada")
    host.call("ingest", "ada", "s", OSLO)
    host.set(host.picture().node("User"), user_id="anonymised")
    assert host.call("forget_user", "ada")["turns"] == 1
    assert [node.properties for node in host.picture().nodes()] == [{"user_id": "anonymised"}]


def test_a_second_node_with_the_same_id_is_refused_rather_than_given_the_memory(host):
    host.call("ingest", "ada", "s", OSLO)
    with pytest.raises(errors.InvalidArgumentError, match="another User node"):
        host.call("ingest", ByNode(host.create_node("User", user_id="ada")), "s", OSLO)


@pytest.mark.parametrize("deleted", ["User", "HygmMemory", "Session", "User|HygmMemory", "User|Session|HygmBucket"])
def test_the_command_erases_every_turn_whatever_was_deleted_by_hand(client, uri, deleted):
    fill(Memgraph(client))
    client.ingest("ada", "long", visits(0, 150))
    client.query(
        "MATCH (n) WHERE any(label IN labels(n) WHERE label IN $gone) DETACH DELETE n", gone=deleted.split("|")
    )
    assert "155 turns" in hygm("forget", "--user", "ada", "--all", "--uri", uri)
    assert Memgraph(client).picture().nodes() == []


@pytest.mark.parametrize("created_again", [False, True])
def test_an_orphan_is_erased_after_a_restore_has_changed_its_vertex_ids(client, start_server, created_again):
    client.ingest("ada", "s", visits(0, 20))
    client.query("MATCH (u:User) DETACH DELETE u")
    with Client.connect(start_server()) as restored:
        for row in client.query("DUMP DATABASE"):
            restored.query(row["QUERY"])
        host = Memgraph(restored)
        if created_again:
            host.call("ingest", "ada", "s", visits(0, 1))
        assert forget_all(host, "ada") == 20 + created_again
        assert host.picture().nodes() == []
