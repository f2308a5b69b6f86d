"""What a long queue costs, counted in the rows that Memgraph reads, and how jobs get their places."""

import pytest
from neo4j import Transaction

from hygm_client.worker.queue import Queue
from hygm_procedures.core.settings import Settings
from tests.support.hosts import Memgraph
from tests.support.working import drain, worker

# As a trigger of format 1 made them.
BACKLOG = """
UNWIND range(1, $count) AS n
CREATE (:Hygm:HygmJob {
  job_id: randomUUID(), kind: 'message', state: 'queued', created_at: timestamp(), hygm_message: $user + toString(n),
  user_id: $user, session_id: 's', fields: [toString(n), 'user', null, null]
})
"""


def rows_read(client, monkeypatch, work):
    """Do the work, and return how many rows Memgraph scans for the read-only queries on jobs that it sent."""
    sent = []
    real_run, real_query = Transaction.run, client.query

    def record_run(transaction, cypher, parameters=None, **named):
        sent.append((cypher, (parameters or {}) | named))
        return real_run(transaction, cypher, parameters, **named)

    def record_query(cypher, **parameters):
        sent.append((cypher, parameters))
        return real_query(cypher, **parameters)

    with monkeypatch.context() as patched:
        patched.setattr(Transaction, "run", record_run)
        patched.setattr(client, "query", record_query)
        work()
    total = 0
    for cypher, parameters in sent:
        if "HygmJob" in cypher and " SET " not in cypher:
            steps = client.query(f"PROFILE {cypher}", **parameters)
            total += sum(step["ACTUAL HITS"] for step in steps if "Scan" in step["OPERATOR"])
    assert total
    return total


@pytest.mark.parametrize("work", ["claim", "recall"])
def test_a_claim_and_a_recall_read_no_more_in_a_long_queue_than_in_a_short_one(client, sidecar, monkeypatch, work):
    client.ingest("ada", "old", [{"text": "I visited Graz"}])
    costs = []

    def claim():
        assert len(Queue(client, Settings(worker_batch=2)).claim()) == 2

    for length in (1100, 5000):
        client.query("MATCH (j:HygmJob) DELETE j")
        client.query(BACKLOG, count=length, user="ada")
        assert worker(client, sidecar, worker_batch=1).step()
        costs.append(rows_read(client, monkeypatch, claim if work == "claim" else lambda: client.recall("ada", "Graz")))
    assert costs[1] <= 1.1 * costs[0]
    assert client.recall("ada", "Graz")[0].queued == 1000
    assert "At least 1000 recent messages" in client.recall_prompt("ada", "Graz")


def test_jobs_from_format_1_run_in_order_and_a_new_user_does_not_wait_for_them(client, sidecar):
    client.query(BACKLOG, count=12, user="ada")
    working = worker(client, sidecar, worker_batch=4)
    assert working.step() == 4
    client.enqueue("aaron", "s", "hello")
    working.step()
    assert len(Memgraph(client).picture().nodes("Turn", user_id="aaron")) == 1
    drain(client, sidecar)
    turns = Memgraph(client).picture().nodes("Turn", user_id="ada")
    assert sorted((turn.properties["position"] + 1, int(turn.name)) for turn in turns) == [(n, n) for n in range(1, 13)]


def test_jobs_keep_their_order_when_a_restore_has_changed_their_vertex_ids(client, sidecar):
    client.enqueue("ada", "s", [{"text": "first"}])
    client.query("MATCH (j:HygmJob) SET j.hygm_place = j.hygm_place + 1000")
    client.enqueue("ada", "s", [{"text": "second"}])
    worker(client, sidecar, worker_batch=1).run(until_empty=True)
    assert Memgraph(client).picture().node("Turn", position=0).name == "first"


def test_the_client_lists_the_oldest_jobs_that_match(client):
    ids = [client.enqueue(user, "s", "hello").job_id for user in ("ada", "bob", "ada", "bob")]
    assert [job.job_id for job in client.jobs(limit=3)] == ids[:3]
    assert [job.job_id for job in client.jobs(user_id="bob", limit=1)] == ids[1:2]
    assert [job.job_id for job in client.jobs(job_id=ids[3], limit=1)] == ids[3:]
