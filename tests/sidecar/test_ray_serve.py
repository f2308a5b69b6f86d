import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

import httpx
import psutil
import pytest

from hygm_client.local import temp_servers
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.sidecar_messages import Pair
from hygm_procedures.core.errors import InvalidArgumentError, SidecarUnauthorizedError
from hygm_procedures.core.settings import Settings
from tests.support.models import FACT, TEXT, bundled, facts

pytest.importorskip("ray.serve", reason="needs the `ray` extra")

SERVE = """
import sys, ray
from ray import serve
from hygm_sidecar.ray_serve import application

def keep_to_loopback():
    # A replica opens a gRPC port on every interface, and Ray has no setting for it.
    from ray.serve._private import replica

    replica.add_port_to_grpc_server = lambda server, _: server.add_insecure_port("127.0.0.1:0")

ray.init(
    "local", num_cpus=2, include_dashboard=False, object_store_memory=80_000_000, log_to_driver=False,
    runtime_env={"worker_process_setup_hook": keep_to_loopback},
)
serve.start(http_options={"host": "127.0.0.1", "port": int(sys.argv[1])})
serve.run(application({"replicas": "2"}))
print("serving", flush=True)
sys.stdin.read()
ray.shutdown()
"""


def listening_hosts(process):
    """Return the addresses that the process's descendants listen on."""
    hosts = set()
    for child in process.children(recursive=True):
        for socket in child.net_connections():
            if socket.status == psutil.CONN_LISTEN:
                hosts.add(socket.laddr.ip.removeprefix("::ffff:"))
    return hosts


def scrape_replicas(url):
    """Return the metrics of every replica. A request reaches one at random, so this asks many times."""
    metrics_by_replica = {}
    with httpx.Client(headers={"Authorization": "Bearer s3cret"}) as http:
        for _ in range(40):
            metrics = dict(line.rsplit(" ", 1) for line in http.get(f"{url}/metrics").text.splitlines())
            metrics_by_replica[metrics["hygm_batches_created"]] = metrics
    return list(metrics_by_replica.values())


@pytest.fixture
def url(stand_in, tiny_verifier):
    port = temp_servers.free_port()
    with TemporaryDirectory(prefix="hygm-") as home:
        # Without this file Ray asks the clouds' metadata addresses where it is, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        environment = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # Despite its name, this is what keeps Ray to loopback on Linux too.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "HYGM_MODEL": str(stand_in.folder),
            "HYGM_VERIFIER": tiny_verifier,
            "HYGM_CACHE_DIR": str(Settings.from_env().cache_dir.expanduser()),
            "HYGM_SIDECAR_TOKEN": "s3cret",
        }
        command = [sys.executable, "-c", SERVE, str(port)]
        with subprocess.Popen(command, env=os.environ | environment, stdin=PIPE, stdout=PIPE, text=True) as process:
            assert "serving\n" in process.stdout
            assert listening_hosts(psutil.Process(process.pid)) == {"127.0.0.1"}
            yield f"http://127.0.0.1:{port}"


def test_two_replicas_answer_as_one_sidecar_does_and_keep_no_results(url):
    sidecar = Sidecar(Settings(sidecar_url=url, sidecar_token="s3cret"))
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: sidecar.extract(bundled(), [TEXT]), range(24)))
    assert all(FACT in facts(reply.extractions[0], TEXT) for reply in replies)

    answered = [float(metrics['hygm_requests_total{outcome="answered"}']) for metrics in scrape_replicas(url)]
    assert len(answered) == 2
    assert sum(answered) == 24

    asking = Sidecar(Settings(sidecar_url=url, sidecar_token="s3cret"), questions=True)
    assert len(asking.embed(["Do I own a dog?"]).vectors) == 1
    assert any(metrics["hygm_question_seconds_count"] == "1.0" for metrics in scrape_replicas(url))

    assert sidecar.info().verifier == "tiny-verifier"
    assert len(sidecar.verify([Pair(premise=TEXT, hypothesis="I live in Lisbon.")]).scores) == 1
    assert sidecar.places(["Austria"]) == [("EU/AT/",)]

    assert sidecar.clear_cache() == 0
    with pytest.raises(SidecarUnauthorizedError):
        Sidecar(Settings(sidecar_url=url)).info()


def test_a_mistyped_argument_is_named():
    from hygm_sidecar.ray_serve import application

    with pytest.raises(InvalidArgumentError, match="replica "):
        application({"replica": "2"})
