"""Faults on a real Memgraph. Each drill ends with `hygm check`."""

from contextlib import ExitStack
from signal import SIGKILL

import pytest

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from tests.support.command import hygm
from tests.support.hosts import Memgraph

DURABLE = ["--storage-wal-enabled", "--storage-wal-file-flush-every-n-tx=1", "--storage-snapshot-interval-sec=3600"]


class Server(ExitStack):
    """A Memgraph that keeps its data and its port when it is killed."""

    def __init__(self, folder, flags, settings):
        super().__init__()
        self.folder = folder
        self._start = lambda port=temp_servers.free_port(): temp_servers.memgraph(  # noqa: B008
            settings, [*DURABLE, "--data-recovery-on-startup", f"--data-directory={folder}", *flags], port, SIGKILL
        )
        self.restart()

    def kill(self):
        self._process.close()

    def restart(self):
        self.close()
        self._process = self.enter_context(ExitStack())
        self.uri = self._process.enter_context(self._start())
        self.client = self.enter_context(Client.connect(self.uri))
        self.host = Memgraph(self.client)

    def set_up(self):
        Database(self.client).set_up()
        return self

    def turns(self):
        rows = self.client.query("MATCH (t:Turn) RETURN t.session_id, t.turn_id, t.text")
        return sorted((tuple(row.values()) for row in rows), key=repr)

    def running(self, procedure):
        rows = self.client.query("SHOW TRANSACTIONS")
        return [row["transaction_id"] for row in rows if any(f".{procedure}(" in query for query in row["query"])]

    def check(self, *arguments, status=0):
        return hygm("check", *arguments, "--uri", self.uri, status=status)


@pytest.fixture
def durable(sidecar, tmp_path):
    if not temp_servers.find_memgraph():
        pytest.skip("needs `memgraph` on PATH")
    with ExitStack() as stack:
        yield lambda name="data", *flags, **settings: stack.enter_context(
            Server(tmp_path / name, flags, {"HYGM_SIDECAR_URL": sidecar.url, **settings})
        )
