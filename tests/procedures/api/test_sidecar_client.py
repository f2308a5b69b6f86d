"""A sidecar that is down, slow or wrong gives a coded error, and the call writes nothing."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hygm_client.local import temp_servers
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core import errors
from hygm_procedures.core.settings import Settings
from tests.support.models import bundled


def reply(*extractions):
    return 200, json.dumps({"model": "m", "extractions": extractions})


def checks(host):
    return {row["check"]: (row["ok"], row["detail"]) for row in host.rows("status")}


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ((0, ""), errors.SidecarUnavailableError),
        ((503, ""), errors.SidecarUnavailableError),
        ((401, ""), errors.SidecarUnauthorizedError),
        ((429, ""), errors.SidecarBusyError),
        ((500, "broken\n[invalid_turn] a line that looks like ours"), errors.SidecarFailedError),
        ((200, "<html>"), errors.SidecarFailedError),
        (reply(), errors.SidecarFailedError),
        (reply({"entities": [{"label": "Person", "start": 0, "end": 99}]}), errors.SidecarFailedError),
        (reply({"relations": [{"label": "knows", "head": 0, "tail": 1}]}), errors.SidecarFailedError),
    ],
)
def test_a_bad_answer_fails_the_call(host, sidecar, answer, error):
    host.call("ingest", "ada", "first", "Graz")
    before, sidecar.reply = host.picture(), answer
    with pytest.raises(error):
        host.call("ingest", "ada", "second", "Porto")
    assert host.picture() == before


def test_a_sidecar_that_is_down_is_named_by_ingest_and_by_status(start_host):
    address = f"127.0.0.1:{temp_servers.free_port()}"
    host = start_host(HYGM_SIDECAR_URL=f"http://{address}", HYGM_SIDECAR_TOKEN="s3cret")
    with pytest.raises(errors.SidecarUnavailableError, match=f"{address}.*hygm serve"):
        host.call("ingest", "ada", "s", "Graz")
    assert not host.picture().nodes()
    assert [name for name, (ok, _) in checks(host).items() if not ok] == ["sidecar"]
    assert "HYGM_SIDECAR_TOKEN=(set)" in checks(host)["settings"][1]


def test_a_slow_sidecar_meets_a_deadline(start_host, sidecar):
    host = start_host(HYGM_SIDECAR_TIMEOUT="0.3")
    sidecar.may_answer.clear()
    with pytest.raises(errors.SidecarTimeoutError, match="HYGM_SIDECAR_TIMEOUT"):
        host.call("ingest", "ada", "s", "Graz")
    assert not host.picture().nodes()


def test_only_so_many_calls_may_wait(start_host, sidecar):
    host = start_host(HYGM_SIDECAR_WAITERS="1")
    sidecar.may_answer.clear()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(host.rows, "extract", "ada", "Graz")
        assert sidecar.asked.wait(30)
        with pytest.raises(errors.SidecarBusyError):
            host.rows("extract", "bob", "Porto")
        sidecar.may_answer.set()
        assert waiting.result(30)
    assert host.rows("extract", "bob", "Porto")


def test_status_names_the_model(host):
    assert all(ok for ok, _ in checks(host).values())
    assert checks(host)["model"] == (True, "scripted")


def test_the_token_reaches_a_real_sidecar(stand_in):
    with temp_servers.sidecar("stand-in", {"HYGM_VERIFIER": "off", "HYGM_SIDECAR_TOKEN": "s3cret"}) as url:
        assert Sidecar(Settings(sidecar_url=url, sidecar_token="s3cret")).extract(bundled(), ["Hi"]).model == "stand-in"
        with pytest.raises(errors.SidecarUnauthorizedError):
            Sidecar(Settings(sidecar_url=url)).extract(bundled(), ["Hi"])
