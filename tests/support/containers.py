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
    """Return a Docker client, or None if no engine answers."""
    import docker

    with suppress(docker.errors.DockerException):
        client = docker.from_env()
        client.ping()
        return client
    return None


@cache
def _image():
    build_arguments = {}
    if version := os.environ.get("HYGM_TEST_MEMGRAPH"):
        build_arguments["MEMGRAPH_VERSION"] = version
    image, _logs = engine().images.build(
        path=str(ROOT), dockerfile="docker/memgraph.Dockerfile", buildargs=build_arguments, rm=True
    )
    return image


@contextmanager
def memgraph(settings, flags):
    """Run our image and yield its URI. It is on the host's network, so that it reaches sidecars on loopback."""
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
