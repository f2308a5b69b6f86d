import json

import pytest

from hygm_client.local import models, temp_servers
from hygm_client.local.demo import show
from hygm_client.readers import read_sessions
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import DEFAULT_VERIFIER, Settings
from tests.support.command import hygm, hygm_in_process
from tests.support.data import ROOT

# Model-labelled.
EXPECTED = set(map(tuple, json.loads((ROOT / "tests/support/sample_facts.json").read_text(encoding="utf-8"))))


def triples(memory):
    return [(fact.head, fact.relation, fact.tail) for fact in memory.facts()]


@pytest.fixture(scope="module")
def in_memory_triples(real_sidecar):
    """The facts that the stand-in finds in the sample, on the in-memory graph."""
    return triples(show.ingest_in_memory(read_sessions(show.SAMPLE), Sidecar(Settings(sidecar_url=real_sidecar))))


def test_the_stand_in_finds_the_samples_facts(in_memory_triples):
    found = set(in_memory_triples)
    assert len(found & EXPECTED) / len(found) >= 0.7, found - EXPECTED
    assert len(found & EXPECTED) / len(EXPECTED) >= 0.7, EXPECTED - found


def test_both_hosts_print_the_same_facts(real_sidecar, in_memory_triples):
    if not temp_servers.find_memgraph():
        pytest.skip("needs `memgraph` on PATH")
    assert triples(show.ingest_on_memgraph(read_sessions(show.SAMPLE), real_sidecar)) == in_memory_triples


def test_the_demo_names_its_model_and_graph_and_prints_dated_evidence(stand_in, tmp_path):
    without_the_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    output = hygm("demo", "--html", tmp_path / "demo.html", HYGM_MODEL="stand-in", **without_the_hub)
    assert f"The weights of {DEFAULT_VERIFIER} are not available" in output
    assert "these facts are unverified" in output
    assert "Bergen" in (tmp_path / "demo.html").read_text(encoding="utf-8")
    assert "Model: the stand-in" in output
    assert f"Graph: {'a temporary Memgraph' if temp_servers.find_memgraph() else 'in memory'}" in output
    assert any(
        "2025-02-03" in line and "lives_in" in line and "I live in Bergen" in line for line in output.splitlines()
    )


def test_the_demo_takes_the_stand_in_only_when_the_default_is_unavailable_and_says_so(stand_in, monkeypatch, capsys):
    monkeypatch.setattr(models, "locate", lambda _: stand_in)
    assert models.with_a_model(Settings.from_env()).model == "fastino/gliner2.5-base-v1"

    def refuse(_):
        raise ModelUnavailableError("refused")

    monkeypatch.setattr(models, "locate", refuse)
    assert models.with_a_model(Settings.from_env()).model == "stand-in"
    assert "are not available" in capsys.readouterr().err


def test_the_demo_never_goes_without_a_verifier_that_was_asked_for(tmp_path):
    output = hygm_in_process("demo", status=1, HYGM_VERIFIER=str(tmp_path / "nowhere"))
    assert "[model_unavailable]" in output
    assert "set HYGM_VERIFIER" in output
