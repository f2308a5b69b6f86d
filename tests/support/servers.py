"""Fixtures for a real Memgraph: the one at HYGM_TEST_URI, else the installed one, else our image."""

import os
from contextlib import ExitStack, closing
from signal import SIGKILL
from urllib.parse import urlsplit

import pytest

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from tests.support import containers
from tests.support.reusable_servers import ServerPool


def _new_server(settings, flags=()):
    """Return a context manager that runs a new Memgraph, or skip the test if there is none to run."""
    if temp_servers.find_memgraph():
        # Its data is thrown away, so there is no need to wait for a clean shutdown.
        return temp_servers.memgraph(settings, flags, stop=SIGKILL)
    if containers.engine():
        return containers.memgraph(settings, flags)
    pytest.skip("needs a real Memgraph: put `memgraph` on PATH, start Docker or set HYGM_TEST_URI")


@pytest.fixture(scope="session")
def external_sidecar_port():
    """Return the port at which the server at HYGM_TEST_URI looks for its sidecar, or 0 if there is no such server.

    A running server cannot be given another address, so the scripted sidecar has to listen there.
    """
    if "HYGM_TEST_URI" not in os.environ:
        return 0
    with Client.connect(os.environ["HYGM_TEST_URI"]) as client:
        settings = {setting.name: setting.value for setting in client.settings()}
    url = urlsplit(settings["HYGM_SIDECAR_URL"])
    if url.hostname not in ("127.0.0.1", "localhost"):
        pytest.exit("the server at HYGM_TEST_URI must look for its sidecar on this machine's loopback")
    return url.port


@pytest.fixture(scope="session")
def uri(scripted_server):
    """Yield the URI of the server that the tests of this process share."""
    if "HYGM_TEST_URI" in os.environ:
        yield os.environ["HYGM_TEST_URI"]
    else:
        with _new_server({"HYGM_SIDECAR_URL": scripted_server.url}) as shared_uri:
            yield shared_uri


@pytest.fixture
def client(uri, sidecar):
    """Yield a client of the shared server, which has been emptied and set up."""
    with Client.connect(uri) as shared_client:
        shared_client.query("MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n")
        Database(shared_client).set_up()
        yield shared_client


@pytest.fixture(scope="session")
def server_pool(scripted_server):
    with closing(ServerPool({"HYGM_SIDECAR_URL": scripted_server.url})) as pool:
        yield pool


@pytest.fixture
def start_server(sidecar, server_pool):
    """Yield a function that returns the URI of an empty server, which is not set up and is this test's alone.

    The function takes Memgraph's flags and environment variables. With any of them, or with `new_process=True`, it
    starts a new process. Otherwise the server may be one that has been reset after an earlier test.
    """
    with ExitStack() as stack:

        def start(*flags, new_process=False, **settings):
            if new_process or flags or settings or not temp_servers.find_memgraph():
                return stack.enter_context(_new_server({"HYGM_SIDECAR_URL": sidecar.url, **settings}, flags))
            return stack.enter_context(server_pool.lend())

        yield start
