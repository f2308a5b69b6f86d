"""Python and Cypher create the same job node, and its payload reads back as it was given."""

from datetime import UTC, datetime

import pytest

from hygm_procedures.api import jobs
from hygm_procedures.api.jobs import (
    DerivePayload,
    IngestPayload,
    MessageFields,
    MessagePayload,
    ReextractPayload,
    RelabelPayload,
)
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.store.graph.in_memory import InMemoryGraph
from hygm_procedures.store.jobs.job_nodes import queue_job
from tests.support.hosts import Memgraph

STARTED_AT = datetime(2024, 3, 1, tzinfo=UTC)
MESSAGE = MessagePayload("s", 1, "Message#4", MessageFields("hello", "user"))
PAYLOADS = [
    IngestPayload("s", [{"id": None, "text": "héllo"}], STARTED_AT, append=3, anonymous=True),
    MESSAGE,
    MessagePayload(None, 1, "Message#4", MessageFields(), gone=True),
    ReextractPayload(7),
    RelabelPayload(),
    DerivePayload(),
]


def create_in_cypher(client, user_id, payload):
    values = {"user_id": user_id, **payload.to_properties()}
    client.query(jobs.create_job_cypher(type(payload), {name: f"${name}" for name in values}), **values)
    return max(Memgraph(client).picture().nodes("HygmJob"), key=lambda node: node.id)


def shared_properties(node_id, properties):
    """Check the properties that differ from job to job, and return the others."""
    properties = dict(properties)
    assert properties.pop("hygm_place") == node_id
    assert len(properties.pop("job_id")) == 36
    assert properties.pop("created_at") / 1e6 == pytest.approx(datetime.now(UTC).timestamp(), abs=60)
    return properties


def test_python_and_cypher_create_the_same_node_for_every_kind_and_any_user(client):
    cases = [(user_id, payload) for user_id in ("ada", "7", 7) for payload in PAYLOADS]
    cases += [(not_an_id, MESSAGE) for not_an_id in (None, True, 1.5, [1], {"a": 1})]
    for user_id, payload in cases:
        graph = InMemoryGraph()
        with graph.transaction():
            queue_job(graph, user_id, payload)
        (from_python,) = graph.nodes()
        from_cypher = create_in_cypher(client, user_id, payload)
        assert from_cypher.labels == from_python.labels()
        assert shared_properties(from_cypher.id, from_cypher.properties) == shared_properties(
            from_python.id, from_python.properties()
        )
        assert jobs.read_payload(from_cypher.properties) == payload


def test_a_procedure_inside_memgraph_creates_the_same_node_as_cypher(client):
    client.enqueue(7, "s", [{"text": "hello"}], started_at=STARTED_AT, append=3)
    client.derive("ada")
    from_procedures = Memgraph(client).picture().nodes("HygmJob")
    assert sorted(node.properties["hygm_lane"] for node in from_procedures) == ["integer 7", "run text ada"]
    for node in from_procedures:
        from_cypher = create_in_cypher(client, node.properties["user_id"], jobs.read_payload(node.properties))
        assert from_cypher.labels == node.labels
        assert shared_properties(from_cypher.id, from_cypher.properties) == shared_properties(node.id, node.properties)


def test_cypher_cannot_give_a_job_a_property_that_its_kind_lacks():
    with pytest.raises(ValueError, match="turns"):
        jobs.create_job_cypher(ReextractPayload, {"user_id": "$user", "turns": "$turns"})


@pytest.mark.parametrize(
    "properties",
    [
        {},
        {"kind": "other"},
        {"kind": "ingest", "session_id": "s"},
        {"kind": "ingest", "session_id": "s", "turns": "["},
        {"kind": "message", "fields": ["only a text"]},
        {"kind": "reextract"},
    ],
)
def test_a_damaged_job_is_an_invalid_argument(properties):
    with pytest.raises(InvalidArgumentError):
        jobs.read_payload(properties)
