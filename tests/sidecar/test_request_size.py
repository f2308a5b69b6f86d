from concurrent.futures import Future

import httpx
import pytest
from fastapi.testclient import TestClient

from hygm_procedures.core import limits
from hygm_sidecar.app import create_app

JSON = {"Content-Type": "application/json"}


def test_a_request_just_past_the_limit_is_refused_though_it_gives_no_length(real_sidecar):
    body = iter([b" " * 10**6] * (limits.REQUEST_BYTES // 10**6) + [b" "])
    response = httpx.post(f"{real_sidecar}/v1/extract", content=body, headers=JSON, timeout=60)
    assert (response.status_code, response.json()["detail"][:16]) == (413, "[limit_exceeded]")


@pytest.mark.parametrize("body", [b"\xff\xfe\xfd", b"[" * 100_000, b"{", b"9" * 5000], ids=len)
def test_a_body_that_is_not_json_gets_a_coded_error(body):
    response = TestClient(create_app(Future(), None)).post("/v1/values", content=body, headers=JSON)
    assert response.json()["detail"].startswith("[invalid_argument]")
