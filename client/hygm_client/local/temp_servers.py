"""Servers that last for one `with` block, on loopback: for the demo, tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from signal import SIGTERM
from tempfile import TemporaryDirectory

from hygm_client.admin import query_modules
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import HygmError, ServerUnavailableError, SidecarUnavailableError
from hygm_procedures.core.settings import Settings

LOOPBACK = "127.0.0.1"
STARTUP_SECONDS = 300

# Not all of site-packages: the `mgp` stub in it would hide Memgraph's own.
_INSIDE_MEMGRAPH = (
    *("hygm_procedures", "hygm_ontologies", "numpy", "yaml", "rdflib", "pyparsing"),
    *("pydantic", "pydantic_core", "annotated_types", "typing_extensions", "typing_inspection"),
)


def find_memgraph() -> str | None:
    return shutil.which("memgraph") or shutil.which("/usr/lib/memgraph/memgraph")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def server_flags(port: int) -> list[str]:
    return [
        "--telemetry-enabled=false",
        *(f"--{listener}-address={LOOPBACK}" for listener in ("bolt", "monitoring", "metrics")),
        f"--bolt-port={port}",
        f"--monitoring-port={free_port()}",
        "--also-log-to-stderr",
        "--storage-properties-on-edges=true",
        "--bolt-num-workers=16",
        "--scheduler=asio",
    ]


@contextmanager
def memgraph(
    settings: Mapping[str, str] = {}, flags: Sequence[str] = (), port: int = 0, stop: int = SIGTERM
) -> Iterator[str]:
    """An empty Memgraph with our modules, under these environment variables. Yields its URI."""
    binary, port = find_memgraph(), port or free_port()
    if binary is None:
        raise ServerUnavailableError("there is no `memgraph` on PATH; install it")
    with TemporaryDirectory(prefix="hygm-") as name:
        folder = Path(name)
        query_modules.install(folder / "modules")
        command = [
            binary,
            *server_flags(port),
            f"--data-directory={folder / 'data'}",
            f"--log-file={folder / 'memgraph.log'}",
            f"--query-modules-directory={folder / 'modules'}",
            *flags,
        ]
        environment = {"PYTHONPATH": str(_link_packages(folder / "python")), **settings}
        with _process(
            command,
            environment,
            lambda: socket.create_connection((LOOPBACK, port)).close(),
            ServerUnavailableError,
            stop,
        ):
            yield f"bolt://{LOOPBACK}:{port}"


@contextmanager
def sidecar(model: str, settings: Mapping[str, str] = {}, port: int = 0, stop: int = SIGTERM) -> Iterator[str]:
    """`hygm serve`, once its model has loaded. Yields its URL."""
    port = port or free_port()
    url = f"http://{LOOPBACK}:{port}"
    command = [
        sys.executable,
        "-m",
        "hygm_client",
        "serve",
        f"--host={LOOPBACK}",
        f"--port={port}",
        f"--model={model}",
    ]
    asking = Settings.from_env(sidecar_url=url, sidecar_token=settings.get("HYGM_SIDECAR_TOKEN"))
    with _process(command, settings, Sidecar(asking).info, SidecarUnavailableError, stop):
        yield url


def _link_packages(folder: Path) -> Path:
    folder.mkdir()
    for spec in filter(None, map(find_spec, _INSIDE_MEMGRAPH)):
        file = Path(str(spec.origin))
        source, name = (file.parent, spec.name) if spec.submodule_search_locations else (file, file.name)
        (folder / name).symlink_to(source)
        for metadata in source.parent.glob(f"{spec.name}-*.dist-info"):
            (folder / metadata.name).symlink_to(metadata)
    return folder


@contextmanager
def _process(
    command: Sequence[str],
    environment: Mapping[str, str],
    probe: Callable[[], object],
    failure: type[HygmError],
    stop: int,
) -> Iterator[None]:
    with TemporaryDirectory(prefix="hygm-") as folder, (Path(folder) / "output").open("w+") as output:
        process = subprocess.Popen(command, env={**os.environ, **environment}, stdout=output, stderr=output)
        try:
            if not _comes_up(process, probe):
                output.seek(0)
                raise failure(f"{Path(command[0]).name} did not start: {output.read()[-1000:]}")
            yield
        finally:
            process.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
            process.wait()


def _comes_up(process: subprocess.Popen[bytes], probe: Callable[[], object]) -> bool:
    deadline = time.monotonic() + STARTUP_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, HygmError):
            probe()
            return True
        time.sleep(0.05)
    return False
