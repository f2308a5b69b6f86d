"""Memgraph servers that are made like new after each test, so that the next test need not start one.

A reset takes a quarter of a second. A new process takes two: one to start, and one to parse its first queries.
"""

import math
import shutil
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from signal import SIGKILL
from tempfile import TemporaryDirectory

from neo4j.exceptions import DriverError, Neo4jError

from hygm_client import Client, HygmError
from hygm_client.local import temp_servers

# A server is used again only if each of these gives what it gave when the server was new.
_STATE_QUERIES = (
    "SHOW CONSTRAINT INFO",
    "SHOW DATABASE SETTINGS",
    "SHOW ENUMS",
    "SHOW INDEX INFO",
    "SHOW REPLICAS",
    "SHOW REPLICATION ROLE",
    "SHOW ROLES",
    "SHOW STREAMS",
    "SHOW TRIGGERS",
    "SHOW USERS",
    "MATCH (n) RETURN count(n)",
)
_STORAGE_SETTINGS = ("storage_mode", "global_isolation_level")
_MOST_MEGABYTES_GAINED = 40
"""A server that has grown by more is replaced, because its old peak would hide a test's own use of memory."""


class ReusableServer:
    """An installed Memgraph, and a snapshot of it from when it was empty."""

    def __init__(self, settings):
        with ExitStack() as stack:
            self.uri = stack.enter_context(temp_servers.memgraph(settings, stop=SIGKILL))
            self._folder = Path(stack.enter_context(TemporaryDirectory(prefix="hygm-")))
            self._snapshot_numbers = count()
            with Client.connect(self.uri) as client:
                client.query("CREATE SNAPSHOT")
                (snapshot,) = client.query("SHOW SNAPSHOTS")
                shutil.copy(snapshot["path"], self._folder / "empty")
                # The first test gets a recovered snapshot too, so that every test sees the same vertex ids.
                self._recover_empty_snapshot(client)
                self._megabytes_when_new = _peak_megabytes(client)
                self._state_when_new = _state(client)
            self.stop = stack.pop_all().close

    def reset(self):
        """Remove what a test left behind, and return whether the server is now like new."""
        try:
            with Client.connect(self.uri) as client:
                if _is_busy(client) or _peak_megabytes(client) > self._megabytes_when_new + _MOST_MEGABYTES_GAINED:
                    return False
                for trigger in client.query("SHOW TRIGGERS"):
                    client.query(f"DROP TRIGGER `{trigger['trigger name']}`")
                self._recover_empty_snapshot(client)
                # A reload imports our package again, which empties its caches.
                client.query("CALL mg.load_all()")
                return _state(client) == self._state_when_new
        except (DriverError, HygmError, Neo4jError):
            return False

    def _recover_empty_snapshot(self, client):
        """Drop all data, indexes and constraints, and start the vertex ids again."""
        # Memgraph keeps the file that it is given, and refuses a second one of the same name.
        snapshot = shutil.copy(self._folder / "empty", self._folder / f"empty-{next(self._snapshot_numbers)}")
        client.query(f"RECOVER SNAPSHOT '{snapshot}' FORCE")


def _is_busy(client):
    """Tell whether any transaction is open, besides the one that asks."""
    return len(client.query("SHOW TRANSACTIONS")) > 1


def _state(client):
    storage_info = _storage_info(client)
    storage_settings = {name: storage_info.get(name) for name in _STORAGE_SETTINGS}
    return storage_settings | {query: client.query(query) for query in _STATE_QUERIES}


def _storage_info(client):
    return {row["storage info"]: row["value"] for row in client.query("SHOW STORAGE INFO")}


def _peak_megabytes(client):
    peak = _storage_info(client).get("peak_memory_res", "")
    return float(peak.removesuffix("MiB")) if peak.endswith("MiB") else math.inf


class ServerPool:
    """Lends servers that all have the same settings, each to one test at a time."""

    def __init__(self, settings):
        self._settings = settings
        self._idle = []

    @contextmanager
    def lend(self):
        """Yield the URI of a server that is like new."""
        server = self._idle.pop() if self._idle else ReusableServer(self._settings)
        is_like_new = False
        try:
            yield server.uri
            is_like_new = server.reset()
        finally:
            if is_like_new:
                self._idle.append(server)
            else:
                server.stop()

    def close(self):
        while self._idle:
            self._idle.pop().stop()
