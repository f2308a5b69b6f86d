"""Checks that a job, and the client's recall, cost the same in a long queue as in a short one.

python benchmarks/backlog.py [JOBS]
"""

import sys
from functools import partial

from harness import conclude, median_seconds, report, server

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.admin.watched_labels.watch import Place, Watch
from hygm_client.local import temp_servers
from hygm_client.local.models import ensure_stand_in
from hygm_client.worker.loop import Worker
from hygm_procedures.core.settings import STAND_IN, Settings

MAX_RATIO = 2
ROUNDS = 60
SHORT_QUEUE = 1000
PLACES = {name: Place.parse(name) for name in ("text", "role", "at", "speaker", "user_id", "session_id")}
# Every message has the same text, so that the sidecar's cache answers and the queue's own cost shows.
CREATE_MESSAGES = """
UNWIND range(1, $count) AS n
CREATE (:Message {id: n, text: 'Thanks!', user_id: 'user' + toString(n % $users), session_id: n / 50})
"""


def fill(client: Client, jobs: int, users: int) -> None:
    """Store one turn for recall to find, and queue this many jobs."""
    client.ingest("user0", "old", [{"text": "I visited Graz."}])
    client.query(CREATE_MESSAGES, count=jobs, users=users)
    watch = Watch("Message", PLACES, "id", {})
    Database(client).set_up(watch)
    assert Database(client).backfill(watch) == jobs


def work_one_job(worker: Worker, _: int) -> None:
    assert worker.step() == 1


def recall(client: Client, _: int) -> None:
    assert client.recall("user0", "Where have I been? In Graz?")[0].queued


def compare(url: str, jobs: int, users: int) -> list[bool]:
    """Time a short queue and a long one, and return whether each ratio is within the limit."""
    with server(HYGM_SIDECAR_URL=url) as short, server(HYGM_SIDECAR_URL=url) as long:
        fill(short, SHORT_QUEUE, users)
        fill(long, jobs, users)
        recalls = median_seconds([partial(recall, client) for client in (short, long)], ROUNDS)
        workers = [Worker(client, Settings.from_env(sidecar_url=url, worker_batch=1)) for client in (short, long)]
        steps = median_seconds([partial(work_one_job, worker) for worker in workers], ROUNDS)
    sizes = f"among {SHORT_QUEUE} and {jobs} jobs of {users} users"
    return [
        report(f"A job, {sizes}", steps[0], steps[1], MAX_RATIO),
        report(f"recall, {sizes}", recalls[0], recalls[1], MAX_RATIO),
    ]


def main(jobs: str = "100000") -> None:
    ensure_stand_in(Settings.from_env())
    with temp_servers.sidecar(STAND_IN) as url:
        passed = []
        for users in (1, 1000):
            passed += compare(url, int(jobs), users)
        conclude(passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
