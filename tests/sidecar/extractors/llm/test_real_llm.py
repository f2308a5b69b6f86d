"""From a turn to a fact, with a real LLM as the extractor and the default verifier."""

import os

import pytest

from hygm_client.local import temp_servers
from hygm_procedures.core.settings import LLM

SECONDS = "1800"  # A local model on a CPU can take minutes for one turn.


@pytest.fixture(scope="module")
def real_llm_sidecar(request):
    if not (os.environ.get("HYGM_TEST_LLM_URL") and os.environ.get("HYGM_TEST_LLM_MODEL")):
        pytest.skip("needs a real LLM: set HYGM_TEST_LLM_URL and HYGM_TEST_LLM_MODEL to an OpenAI-compatible server's")
    request.getfixturevalue("real_verifier")  # It skips the test if the weights cannot be had.
    settings = {
        "HYGM_LLM_URL": os.environ["HYGM_TEST_LLM_URL"],
        "HYGM_LLM_MODEL": os.environ["HYGM_TEST_LLM_MODEL"],
        "HYGM_LLM_TIMEOUT": SECONDS,
        "HYGM_LLM_CONCURRENCY": "1",
    }
    with temp_servers.sidecar(LLM, settings) as url:
        yield url


def test_a_real_llms_quotes_become_verified_facts(real_llm_sidecar, start_host):
    host = start_host(HYGM_SIDECAR_URL=real_llm_sidecar, HYGM_SIDECAR_TIMEOUT=SECONDS, HYGM_RECALL_INDEX="false")
    texts = ["I work at Acme.", "I live in Lisbon.", "I saw a photo of Ghent."]
    result = host.call("ingest", "ada", "monday", [{"text": text} for text in texts])
    rows = host.rows("facts", "ada")
    print(result["dropped"], [(row["head"], row["relation"], row["tail"], row["support"]) for row in rows])
    evidence = {(row["head"], row["relation"], row["tail"]): row["evidence"][0]["text"] for row in rows}
    assert evidence[("User", "works_for", "Acme")] == texts[0]
    assert evidence[("User", "lives_in", "Lisbon")] == texts[1]
    assert ("User", "visited", "Ghent") not in evidence
    assert all(row["support"] > 0.5 for row in rows)
    models = {node.properties["model"] for node in host.picture().nodes("Turn")}
    assert models == {f"llm:{os.environ['HYGM_TEST_LLM_MODEL']}"}
