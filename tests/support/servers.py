"""A real Memgraph: the one at HYGM_TEST_URI, else the installed one, else our image."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from tests.support import containers


def _start(settings, flags=()):
    if temp_servers.find_memgraph():
        return temp_servers.memgraph(settings, flags)
    if containers.engine():
        return containers.memgraph(settings, flags)
    pytest.skip("needs a real Memgraph: put `memgraph` on PATH, start Docker or set HYGM_TEST_URI")


@pytest.fixture(scope="session")
def external_sidecar_port():
    """A server that is already running has its sidecar's address set, so the scripted one goes there."""
    if "HYGM_TEST_URI" not in os.environ:
        return 0
    with Client.connect(os.environ["HYGM_TEST_URI"]) as client:
        url = urlsplit(next(each.value for each in client.settings() if each.name == "HYGM_SIDECAR_URL"))
    if url.hostname not in ("127.0.0.1", "localhost"):
        pytest.exit("the server at HYGM_TEST_URI must look for its sidecar on this machine's loopback")
    return url.port


@pytest.fixture(scope="session")
def uri(scripted_server):
    if "HYGM_TEST_URI" in os.environ:
        yield os.environ["HYGM_TEST_URI"]
    else:
        with _start({"HYGM_SIDECAR_URL": scripted_server.url}) as started:
            yield started


@pytest.fixture
def client(uri, sidecar):
    """On the shared server, emptied and set up."""
    with Client.connect(uri) as connected:
        connected.query("MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n")
        Database(connected).set_up()
        yield connected


@pytest.fixture
def start_server(sidecar):
    """Starts a bare server for one test, with its own flags and settings, and gives its URI."""
    with ExitStack() as stack:
        yield lambda *flags, **settings: stack.enter_context(
            _start({"HYGM_SIDECAR_URL": sidecar.url, **settings}, flags)
        )
