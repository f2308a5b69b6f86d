"""What the driver and each version of Memgraph report, and what we make of it."""

import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest
from neo4j.exceptions import TransientError

from hygm_client import Client, errors
from hygm_client.admin import doctor


def test_a_write_that_is_locked_out_by_a_change_of_index_is_run_again(start_server):
    with Client.connect(start_server()) as client, client.driver.session() as session:

        def index():
            with suppress(TransientError, errors.WriteConflictError):
                client.query("CREATE INDEX ON :Note(title)")

        # Each of these waits a second for the open transaction, and keeps new writers out meanwhile.
        indexers = [threading.Timer(0.3 * number, index) for number in range(8)]
        with session.begin_transaction() as transaction:
            transaction.run("CREATE (:Note)").consume()
            for indexer in indexers:
                indexer.start()
            time.sleep(0.5)
            assert client.write("CREATE (:Note) RETURN count(*)") == 1
        for indexer in indexers:
            indexer.join()
        assert client.query("MATCH (n:Note) RETURN count(n) AS notes") == [{"notes": 2}]


def test_a_routing_address_of_a_single_server_is_told_to_use_bolt(uri):
    with (
        Client.connect(uri.replace("bolt", "neo4j", 1)) as client,
        pytest.raises(errors.ServerUnavailableError, match="use bolt for a single server"),
    ):
        client.status()


@pytest.mark.parametrize(
    ("mode", "isolation", "result"),
    [
        ("IN_MEMORY_TRANSACTIONAL", "SNAPSHOT_ISOLATION", "ok"),
        ("IN_MEMORY_ANALYTICAL", "SNAPSHOT_ISOLATION", "failed"),
        ("IN_MEMORY_TRANSACTIONAL", "READ_COMMITTED", "failed"),
    ],
)
def test_doctor_judges_a_newer_server_by_its_present_mode_and_accepts_light_edges(mode, isolation, result):
    answers = {
        "SHOW STORAGE INFO": {
            "global_storage_mode": "IN_MEMORY_TRANSACTIONAL",
            "global_isolation_level": "SNAPSHOT_ISOLATION",
        },
        "SHOW STORAGE INFO ON CURRENT DATABASE": {"storage_mode": mode, "storage_isolation_level": isolation},
    }
    server = SimpleNamespace(query=lambda text: [{"storage info": k, "value": v} for k, v in answers[text].items()])
    flags = {"storage_properties_on_edges": "false", "storage_light_edge": "true"}
    assert [finding[:2] for finding in doctor._storage(server, flags)] == [
        ("edge properties", "ok"),
        ("transactions", result),
    ]
