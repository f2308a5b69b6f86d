"""What can be checked of the images and the Compose file without an engine."""

import re

import pytest
import yaml

from hygm_procedures.core.settings import Settings, environment_variable
from tests.support.data import ROOT

SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]


def dockerfile(service):
    return (ROOT / SERVICES[service]["build"]["dockerfile"]).read_text()


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert ports == ["127.0.0.1:7687:7687", "127.0.0.1:3000:3000"]


@pytest.mark.parametrize("service", ["memgraph", "sidecar"])
def test_an_image_is_pinned_has_a_health_check_and_does_not_run_as_root(service):
    text = dockerfile(service)
    assert re.search(r"^(FROM \S+:|ARG MEMGRAPH_VERSION=)\d+\.\d+\.\d+", text, re.MULTILINE)
    assert "\nHEALTHCHECK " in text
    assert re.findall(r"^USER (\w+)", text, re.MULTILINE)[-1] != "root"


def test_the_image_has_more_bolt_workers_than_can_wait_for_the_sidecar():
    assert int(re.search(r"--bolt-num-workers=(\d+)", dockerfile("memgraph"))[1]) >= 2 * Settings().sidecar_waiters


def test_compose_sets_only_settings_that_exist_and_points_memgraph_at_the_sidecar():
    used = {name for service in SERVICES.values() for name in service["environment"] if name.startswith("HYGM_")}
    assert used <= set(map(environment_variable, Settings.model_fields))
    assert SERVICES["memgraph"]["environment"]["HYGM_SIDECAR_URL"] == f"http://sidecar:{Settings().sidecar_port}"


@pytest.mark.parametrize(
    ("service", "names"),
    [
        ("memgraph", ["skip_assistant", "recall_index", "recall_cache_mb", "recall_timeout", "verifier"]),
        ("sidecar", ["embedding_model", "verifier", "verifier_threshold", "llm_url", "llm_key", "llm_concurrency"]),
        ("worker", ["llm_timeout", "verifier"]),
    ],
)
def test_compose_passes_a_setting_on_to_the_service_that_reads_it(service, names):
    assert {environment_variable(name): None for name in names}.items() <= SERVICES[service]["environment"].items()
