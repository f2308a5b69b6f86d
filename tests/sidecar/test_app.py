import json
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest
import uvicorn
from fastapi.testclient import TestClient

from hygm_client.local.temp_servers import LOOPBACK, free_port
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.sidecar_messages import ExtractResponse
from hygm_procedures.core.errors import SidecarBusyError, SidecarTimeoutError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.app import create_app
from hygm_sidecar.embedding import SentenceEmbedder
from tests.support.models import FACT, TEXT, bundled, counted, engine_for, facts
from tests.support.working import eventually

BROKEN = f"{TEXT} \ud83d"


def serving(engine, token=None):
    loading = Future()
    loading.set_result(engine)
    return TestClient(create_app(loading, SentenceEmbedder(Settings()), token))


def extract(http, ontology=None, **headers):
    body = json.dumps({"ontology": bundled().as_document() if ontology is None else ontology, "texts": [BROKEN]})
    return http.post("/v1/extract", content=body, headers={"Content-Type": "application/json", **headers})


def test_it_is_healthy_at_once_and_ready_when_the_model_has_loaded(engine):
    loading = Future()
    http = TestClient(create_app(loading, SentenceEmbedder(Settings())))
    assert [reply.status_code for reply in (http.get("/health"), http.get("/ready"), extract(http))] == [200, 503, 503]
    loading.set_result(engine)
    assert http.get("/ready").status_code == 200
    (extraction,) = ExtractResponse.model_validate(extract(http).json()).extractions
    assert FACT in facts(extraction, BROKEN)


def test_a_token_guards_the_model_but_not_the_probes(engine):
    http = serving(engine, "s3cret")
    assert [http.get(route).status_code for route in ("/health", "/ready", "/v1/model")] == [200, 200, 401]
    assert http.get("/metrics").status_code == 401
    assert {
        http.post(f"/v1/{route}").status_code for route in ("cache/clear", "embed", "values", "verify", "places")
    } == {401}
    assert extract(http).status_code == extract(http, Authorization="Bearer other").status_code == 401
    assert extract(http, Authorization="Bearer s3cret").status_code == 200


@pytest.mark.parametrize(
    ("ontology", "cause"),
    [
        ({}, "no entity_types"),
        ({"entity_types": [{"label": "[E]"}]}, "'[E]' is not a label"),
        ({"entity_types": [{"label": "A"}], "relation_types": [{"label": "entities"}]}, "'entities' is a name"),
        ({"entity_types": [{"label": "A"}], "relation_types": [{"label": "r", "end_labels": ["B"]}]}, "names 'B'"),
    ],
)
def test_an_ontology_that_would_corrupt_the_prompt_is_refused(engine, ontology, cause):
    reply = extract(serving(engine), ontology)
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith("[invalid_argument] body.ontology")
    assert cause in reply.json()["detail"]


def test_values_are_read_in_order_even_before_the_model_has_loaded():
    http = TestClient(create_app(Future(), SentenceEmbedder(Settings())))
    spans = [{"label": "Date", "text": text, "today": "2024-03-10"} for text in ("some day", "yesterday")]
    unknown, known = http.post("/v1/values", json={"spans": spans}).json()["values"]
    assert (unknown, known["value"]) == (None, "2024-03-09")


def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch):
    from hygm_sidecar import server

    hosts = []
    monkeypatch.setattr(server, "load_engine", lambda _: None)
    monkeypatch.setattr(server.places, "load", lambda: None)
    monkeypatch.setenv("HYGM_VERIFIER", "off")
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda self: hosts.append(self.config.host))
    server.serve(Settings.from_env())
    server.serve(Settings.from_env(sidecar_host="::1"))
    assert hosts == ["127.0.0.1", "::1"]


@contextmanager
def listening(engine):
    """Serve the engine on a real socket, so that a caller can disconnect, and yield its URL."""
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(serving(engine).app, LOOPBACK, port, log_config=None))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(server.run)
        try:
            eventually(lambda: server.started)
            yield f"http://{LOOPBACK}:{port}"
        finally:
            server.should_exit = True


def test_overload_is_refused_and_a_caller_that_gives_up_costs_no_model_time(stand_in, monkeypatch):
    engine = engine_for(stand_in, queue_tokens=1, result_cache_mb=1)
    released, texts_read = Event(), []
    read = engine.reader.read

    def blocked_read(rows):
        texts_read.append(rows[0].text)
        released.wait(30)
        return read(rows)

    monkeypatch.setattr(engine.reader, "read", blocked_read)
    abandoned = counted("hygm_requests_total", outcome="abandoned")
    with listening(engine) as url, ThreadPoolExecutor(1) as pool:
        sidecar, impatient = (Sidecar(Settings(sidecar_url=url, sidecar_timeout=seconds)) for seconds in (30, 1))
        first_texts = [f"Hello {'there ' * number}again." for number in range(engine._plan.concurrent_batches)]
        running = engine.submit(bundled(), first_texts)
        eventually(lambda: len(texts_read) == len(first_texts))
        waiting = pool.submit(impatient.extract, bundled(), ["Never read."])
        eventually(lambda: counted("hygm_queued_tokens"))
        with pytest.raises(SidecarBusyError):
            sidecar.extract(bundled(), [BROKEN])
        with pytest.raises(SidecarTimeoutError):
            waiting.result()
        eventually(lambda: not counted("hygm_queued_tokens"))
        released.set()
        running.done.result()
        assert sidecar.extract(bundled(), [TEXT]).extractions[0].relations
        assert sorted(texts_read) == sorted([*first_texts, TEXT])
        assert sidecar.clear_cache() == len(texts_read)
    assert counted("hygm_requests_total", outcome="abandoned") == abandoned + 1
    assert 'hygm_requests_total{outcome="sidecar_busy"}' in serving(engine).get("/metrics").text
