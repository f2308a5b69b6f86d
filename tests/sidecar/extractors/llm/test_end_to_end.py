"""The rest of hygm with an LLM as its extractor: ingest, the verifier, the worker, growth and the commands."""

import json
import os
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from hygm_procedures.core.errors import SidecarFailedError, SidecarUnavailableError
from hygm_procedures.core.settings import DEFAULT_MODEL, LLM, Settings
from hygm_sidecar import server
from tests.support.command import hygm, hygm_in_process
from tests.support.hosts import Embedded
from tests.support.llm import completion
from tests.support.llm_extractor import fact, reply, text_in
from tests.support.models import bundled
from tests.support.working import drain, worker

TEXT = "I live in Oslo."
LIVES = fact("I|User", "lives_in", "Oslo|Location")
MADE_UP = fact("I|User", "works_for", "Acme|Organization")


def facts_of(host, user="ada"):
    return {(row["head"], row["relation"], row["tail"]) for row in host.rows("facts", user)}


@pytest.fixture
def connect(start_server, request):
    """Return a function that gives a client of a Memgraph that uses this sidecar."""

    def start(sidecar):
        client = Client.connect(start_server(HYGM_SIDECAR_URL=sidecar.url))
        request.addfinalizer(client.close)
        Database(client).set_up()
        return client

    return start


def test_the_llms_facts_are_verified_and_its_made_up_spans_are_counted(
    llm, start_llm_sidecar, real_verifier, start_host
):
    host = start_host(HYGM_SIDECAR_URL=start_llm_sidecar(real_verifier).url)
    llm.reply = reply(LIVES, MADE_UP, fact("I|User", "lives_in", "Porto|Location"))
    result = host.call("ingest", "ada", "s", [{"text": f"{TEXT} I saw a photo of Porto."}])
    assert result["dropped"] == {"not_in_text": 1, "unsupported": 1}
    assert facts_of(host) == {("User", "lives_in", "Oslo")}
    assert host.call("reextract", "ada", "s")["dropped"] == result["dropped"]
    assert host.check("ada") == {}
    checks = {row["check"]: (row["ok"], row["detail"]) for row in host.rows("status")}
    assert checks["model"] == (True, "llm:small")


def test_a_bad_reply_stores_nothing(llm, start_llm_sidecar):
    host = Embedded(HYGM_SIDECAR_URL=start_llm_sidecar().url)
    llm.reply = completion("I cannot help with that.")
    with pytest.raises(SidecarFailedError, match="does not fit the schema"):
        host.call("ingest", "ada", "s", [{"text": TEXT}])
    assert host.picture().nodes() == []


def test_the_worker_waits_out_an_outage_and_the_status_names_it(llm, start_llm_sidecar, connect):
    sidecar = start_llm_sidecar()
    client = connect(sidecar)
    client.enqueue("ada", "s", [{"text": TEXT}])
    llm.reply, llm.get_status = (401, ""), 401
    for _ in range(3):
        with pytest.raises(SidecarUnavailableError):
            worker(client, sidecar, max_attempts=1).step()
        client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")
    (check,) = [check for check in client.status() if not check.ok]
    assert (check.check, "HYGM_LLM_KEY" in check.detail) == ("model", True)
    llm.reply = reply(LIVES)
    drain(client, sidecar, max_attempts=1)
    assert [found.tail for found in client.facts("ada")] == ["Oslo"]


def test_growth_observes_its_trial_types_through_the_llm(llm, start_llm_sidecar, connect):
    instruments = ["cello", "oboe", "banjo", "sitar", "tuba", "harp"]

    def answer(body):
        instructions = body["messages"][0]["content"]
        label = "Instrument" if "\n- Instrument:" in instructions else "Topic"
        found = [f"{name}|{label}" for name in instruments if name in text_in(body) and f"\n- {label}:" in instructions]
        if "\n- likes(" in instructions:
            return reply(*(fact("I|User", "likes", entity) for entity in found))
        return reply(others=found)

    llm.reply = answer
    sidecar = start_llm_sidecar()
    client = connect(sidecar)
    client.ingest("ada", "s", [{"text": f"I like {name}."} for name in instruments])
    client.derive("ada")
    drain(client, sidecar, max_attempts=1)
    version = client.versions("ada")[-1]
    assert (version.status, [entry.label for entry in version.changelog]) == ("adopted", ["Instrument"])


def test_a_preview_starts_the_llm_extractor_and_shows_what_it_made_up(llm):
    llm.reply = reply(LIVES, MADE_UP)
    settings = {"HYGM_MODEL": LLM, "HYGM_LLM_URL": llm.url, "HYGM_LLM_MODEL": "small", "HYGM_VERIFIER": "off"}
    # With no sidecar at the default address, a preview starts one of its own.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hygm_client.local.preview.sidecar._info_of_running_sidecar", lambda _: None)
        chat = json.dumps([{"role": "user", "content": TEXT}])
        output = hygm_in_process("preview", "-", "--json", stdin=chat, HF_HUB_OFFLINE="1", **settings)
    findings, _ = json.JSONDecoder().raw_decode(output)
    assert [found["tail"] for found in findings["facts"]] == ["Oslo"]
    assert [(drop["reason"], drop["count"]) for drop in findings["dropped"]] == [("not_in_text", 1)]
    assert f"Model: llm:small, so the turns are sent to 127.0.0.1:{llm.server_port}" in output


def test_an_llm_for_growth_does_not_become_the_extractor(llm, monkeypatch):
    monkeypatch.setattr(server, "_load_gliner2", lambda settings: settings.model)
    assert server.load_engine(Settings(llm_url=llm.url, llm_model="small")) == DEFAULT_MODEL


def test_the_llm_extractor_loads_neither_gliner2_nor_the_hubs_client(llm):
    code = (
        "import sys; from hygm_procedures.core.settings import Settings; from hygm_sidecar.server import load_engine;"
        "print(load_engine(Settings.from_env()).name, *{'gliner2', 'huggingface_hub'} & set(sys.modules))"
    )
    environment = os.environ | {"HYGM_MODEL": LLM, "HYGM_LLM_URL": llm.url}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "llm:unnamed\n"


def test_a_sidecar_without_the_llms_address_says_so_and_ends():
    output = hygm("serve", "--model", LLM, "--port", temp_servers.free_port(), status=1)
    assert "[invalid_setting] HYGM_MODEL is `llm`, so set HYGM_LLM_URL" in output


def test_a_ray_replica_extracts_with_the_llm(llm, monkeypatch):
    pytest.importorskip("ray.serve", reason="needs the `ray` extra")
    from hygm_sidecar.ray_serve import _replica_app

    for name, value in {"HYGM_MODEL": LLM, "HYGM_LLM_URL": llm.url, "HYGM_VERIFIER": "off"}.items():
        monkeypatch.setenv(name, value)
    llm.reply = reply(LIVES)
    response = TestClient(_replica_app()).post(
        "/v1/extract", json={"ontology": bundled().as_document(), "texts": [TEXT]}
    )
    assert response.json()["extractions"][0]["relations"][0]["label"] == "lives_in"
