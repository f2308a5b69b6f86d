"""A long call is stopped by the server, or let down by the sidecar."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from neo4j.exceptions import Neo4jError

from hygm_client import errors
from tests.support.memories import fill, visits
from tests.support.working import eventually


def assert_unharmed_by(server, fault):
    fill(server.set_up().host)
    before = server.host.picture()
    fault()
    assert server.host.picture() == before
    assert server.client.ingest("ada", "after", visits(0, 3)).turns == 3
    server.check()


def test_terminate_transactions(durable):
    def fault():
        with ThreadPoolExecutor() as pool:
            working = pool.submit(server.client.ingest, "ada", "long", visits(0, 10_000))
            eventually(lambda: server.running("ingest"))
            server.client.query(f"TERMINATE TRANSACTIONS '{server.running('ingest')[0]}'")
            assert isinstance(working.exception(60), Neo4jError)

    assert_unharmed_by(server := durable(), fault)


def test_a_query_timeout(durable):
    def fault():
        with pytest.raises(Neo4jError, match=r"(?i)abort|timeout"):
            server.client.ingest("ada", "long", visits(0, 10_000))

    assert_unharmed_by(server := durable("data", "--query-execution-timeout-sec=3"), fault)


def test_a_memory_limit(durable):
    def fault():
        with pytest.raises(Neo4jError, match=r"(?i)memory|allocate"):
            server.client.transact(
                lambda transaction: [
                    server.client.using(transaction).ingest("ada", n, [{"text": "word " * 190_000, "entities": []}])
                    for n in range(400)
                ]
            )
        server.client.query("FREE MEMORY")

    assert_unharmed_by(server := durable("data", "--memory-limit=200", HYGM_RECALL_INDEX="false"), fault)


def test_a_sidecar_that_hangs_closes_early_or_talks_nonsense(durable, sidecar):
    def fault():
        beyond = {"model": "m", "extractions": [{"entities": [{"label": "Person", "start": 2, "end": 99}]}]}
        for sidecar.reply, sidecar.promised, error in [
            ((0, ""), None, errors.SidecarUnavailableError),
            ((200, '{"model": '), 500, errors.SidecarUnavailableError),
            ((200, "\0junk"), None, errors.SidecarFailedError),
            ((200, json.dumps(beyond)), None, errors.SidecarFailedError),
        ]:
            with pytest.raises(error):
                server.client.ingest("ada", "s", "Graz")
            assert "ranked by words" in server.client.recall("ada", "Graz")[0].warnings[0]
        sidecar.reset()
        sidecar.may_answer.clear()
        with pytest.raises(errors.SidecarTimeoutError):
            server.client.ingest("ada", "s", "Graz")
        sidecar.reset()

    assert_unharmed_by(server := durable(HYGM_SIDECAR_TIMEOUT="3"), fault)
