"""An application keeps writing while each of our processes, and Memgraph itself, is killed."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from signal import SIGKILL
from threading import Event, Semaphore

import pytest

from hygm_client import Client, errors
from hygm_client.local import temp_servers
from hygm_procedures.ontology.manual import bundled
from tests.drills.conftest import DURABLE
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.working import eventually, spawn

USERS, WRITERS, MESSAGES = 20, 8, 2000
TEXTS = ["I live in Lisbon.", "Priya works at Siemens.", "Thanks!", "I visited Kyoto last spring."]
INSERT = "MERGE (m:Message {id: $message.id}) ON CREATE SET m += $message"


def message(number):
    """Each session has one writer, so its order is known."""
    return {
        "id": number,
        "user_id": f"user{number // WRITERS % USERS}",
        "session_id": number % WRITERS,
        "role": "assistant" if number % 7 == 0 else "user",
        "text": TEXTS[number // 160 % len(TEXTS)],
        "at": 1_700_000_000 + number,
    }


class Restartable(ExitStack):
    def __init__(self, start):
        super().__init__()
        self._start = start
        self.restart()

    def restart(self):
        self.close()
        self.address = self.enter_context(self._start())


def test_the_graph_ends_as_a_direct_ingest_of_the_committed_messages(stand_in, tmp_path):
    if not temp_servers.find_memgraph():
        pytest.skip("needs `memgraph` on PATH")
    (fixed := tmp_path / "fixed.yaml").write_text(bundled("default").replace("derive: extend", "derive: off"))
    ports = temp_servers.free_port(), temp_servers.free_port()
    settings = {"HYGM_DEFAULT_ONTOLOGY": str(fixed), "HYGM_SIDECAR_URL": f"http://127.0.0.1:{ports[0]}"}
    flags = [*DURABLE, "--data-recovery-on-startup", f"--data-directory={tmp_path / 'data'}"]
    down, stop, allowed = Event(), Event(), Semaphore(0)

    def start_workers():
        for worker in workers:
            worker.kill()
            worker.wait()
        workers[:] = [spawn("worker", HYGM_URI=server.address, HYGM_LEASE_SECONDS="3", **settings) for _ in range(2)]

    def insert(number):
        while not stop.is_set():
            was_down = down.is_set()
            try:
                with Client.connect(server.address) as connection:
                    return connection.query(INSERT, message=message(number))
            except errors.ServerUnavailableError:
                assert was_down or down.is_set(), "an insert failed while the server was up"
                time.sleep(0.1)
        return None

    def write(writer):
        for number in range(writer, MESSAGES, WRITERS):
            allowed.acquire()
            insert(number)

    def count(pattern):
        with suppress(errors.ServerUnavailableError):
            return client.query(f"MATCH ({pattern}) RETURN count(*) AS n")[0]["n"]
        return 0

    def while_busy():
        """Let the next quarter of the messages in, and wait until the workers are processing them."""
        turns = count(":Turn")
        allowed.release(MESSAGES // 4)
        eventually(lambda: count(":Turn") > turns and count(":HygmJob {state: 'running'}"))

    workers = []
    with (
        Restartable(
            lambda: temp_servers.sidecar("stand-in", {"HYGM_VERIFIER": "off"}, port=ports[0], stop=SIGKILL)
        ) as sidecar,
        Restartable(lambda: temp_servers.memgraph(settings, flags, ports[1], SIGKILL)) as server,
        Client.connect(server.address) as client,
        ThreadPoolExecutor(WRITERS) as pool,
    ):
        try:
            client.query("CREATE INDEX ON :Message(id)")
            hygm("setup", "--watch", "Message", "--id", "id", "--uri", server.address)
            client.query("CREATE (:Message {id: -1, text: 'It has no user.'})")
            writers = [pool.submit(write, writer) for writer in range(WRITERS)]
            start_workers()
            while_busy()
            start_workers()
            while_busy()
            sidecar.restart()
            while_busy()
            down.set()
            server.restart()
            down.clear()
            while_busy()
            for writing in writers:
                writing.result(120)
            eventually(lambda: len(client.jobs(limit=2)) == 1, 300)
        finally:
            stop.set()
            allowed.release(MESSAGES)
            for worker in workers:
                worker.kill()

        (dead,) = client.jobs()
        assert (dead.state, "the job's user" in dead.error) == ("dead", True)
        assert count(":Message") == MESSAGES + 1
        queued = Memgraph(client).picture()
        sessions = {}
        for turn in map(message, range(MESSAGES)):
            sessions.setdefault((turn.pop("user_id"), turn.pop("session_id")), []).append(turn)
        with temp_servers.memgraph(settings) as uri, Client.connect(uri) as direct:
            for (user, session_id), turns in sessions.items():
                direct.ingest(user, session_id, turns)
            expected = Memgraph(direct).picture()
    assert len(expected.fact_edges()) > MESSAGES // 10, "there must be facts to compare"
    assert queued.ours().content() == expected.content()
