"""Our Memgraph image as a test server."""

import os
import time
from contextlib import contextmanager, suppress
from functools import cache

from hygm_client import Client, HygmError
from hygm_client.local import temp_servers
from tests.support.data import ROOT


@cache
def engine():
    import docker

    with suppress(docker.errors.DockerException):
        client = docker.from_env()
        client.ping()
        return client
    return None


@cache
def _image():
    version = {"MEMGRAPH_VERSION": chosen} if (chosen := os.environ.get("HYGM_TEST_MEMGRAPH")) else {}
    return engine().images.build(path=str(ROOT), dockerfile="docker/memgraph.Dockerfile", buildargs=version, rm=True)[0]


@contextmanager
def memgraph(settings, flags):
    """On the host's network, so that it reaches the tests' sidecars on loopback."""
    port = temp_servers.free_port()
    command = [*temp_servers.server_flags(port), *flags]
    container = engine().containers.run(_image().id, command, environment=settings, network_mode="host", detach=True)
    try:
        uri = f"bolt://127.0.0.1:{port}"
        _wait_for(uri, container)
        yield uri
    finally:
        container.remove(force=True, v=True)


def _wait_for(uri, container):
    for _ in range(300):
        with suppress(HygmError), Client.connect(uri) as client:
            client.query("RETURN 1")
            return
        time.sleep(0.2)
    raise RuntimeError(container.logs().decode())
