from itertools import islice

from hygm_client.readers import Session, bulk_load
from hygm_procedures.api.turns import parse_turns
from tests.support.changes import merge
from tests.support.hosts import Memgraph
from tests.support.working import eventually

SESSIONS = [Session(n, None, parse_turns([{"text": f"I visited Graz {n}", "at": "2024-01-01"}])) for n in range(8)]


def test_the_model_reads_ahead_and_an_interrupted_load_resumes_to_the_same_graph(client, sidecar):
    for session in SESSIONS:
        client.ingest("ada", session.session_id, next(session.calls()))
    expected = Memgraph(client).picture().content()
    Memgraph(client).clear()
    sidecar.reset()

    loading = bulk_load.load(client, "ada", SESSIONS)
    assert [result.session_id for result in islice(loading, 2)] == [0, 1]
    eventually(lambda: len(sidecar.texts) == 2 + bulk_load.AHEAD)
    loading.close()
    sidecar.reset()
    assert [result.skipped for result in bulk_load.load(client, "ada", SESSIONS)] == [1] * 2 + [0] * 6
    assert len(sidecar.texts) == 6
    assert Memgraph(client).picture().content() == expected


def test_what_was_read_under_a_version_that_has_gone_is_read_again(client):
    loading = bulk_load.load(client, "ada", SESSIONS)
    list(islice(loading, 2))
    client.adopt("ada", client.propose("ada", [merge("Organization", "Firm")]).version)
    assert [result.ontology_version for result in loading] == [1] * 6
    assert len(client.facts("ada")[0].evidence) == 8
