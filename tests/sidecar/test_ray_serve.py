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


@pytest.fixture
def url(stand_in):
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
            "HYGM_SIDECAR_TOKEN": "s3cret",
        }
        command = [sys.executable, "-c", SERVE, str(port)]
        with subprocess.Popen(command, env=os.environ | environment, stdin=PIPE, stdout=PIPE, text=True) as process:
            assert "serving\n" in process.stdout
            sockets = [one for each in psutil.Process(process.pid).children(True) for one in each.net_connections()]
            hosts = {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == psutil.CONN_LISTEN}
            assert hosts == {"127.0.0.1"}
            yield f"http://127.0.0.1:{port}"


def test_two_replicas_answer_as_one_sidecar_does_and_keep_no_results(url):
    sidecar = Sidecar(Settings(sidecar_url=url, sidecar_token="s3cret"))
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: sidecar.extract(bundled(), [TEXT]), range(24)))
    assert all(FACT in facts(each.extractions[0], TEXT) for each in replies)

    answered = {}
    for _ in range(40):
        text = httpx.get(f"{url}/metrics", headers={"Authorization": "Bearer s3cret"}).text
        values = dict(line.rsplit(" ", 1) for line in text.splitlines())
        answered[values["hygm_batches_created"]] = float(values['hygm_requests_total{outcome="answered"}'])
    assert len(answered) == 2
    assert sum(answered.values()) == 24

    asking = Sidecar(Settings(sidecar_url=url, sidecar_token="s3cret"), questions=True)
    assert len(asking.embed(["Do I own a dog?"]).vectors) == 1
    scraped = [httpx.get(f"{url}/metrics", headers={"Authorization": "Bearer s3cret"}).text for _ in range(40)]
    assert any("hygm_question_seconds_count 1.0" in text for text in scraped)

    assert sidecar.clear_cache() == 0
    with pytest.raises(SidecarUnauthorizedError):
        Sidecar(Settings(sidecar_url=url)).info()


def test_a_mistyped_argument_is_named():
    from hygm_sidecar.ray_serve import application

    with pytest.raises(InvalidArgumentError, match="replica "):
        application({"replica": "2"})
