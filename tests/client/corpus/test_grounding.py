import json

import pytest

from hygm_client.admin.database import Database
from hygm_client.corpus import grounding
from hygm_procedures.corpus.artifacts import edge
from tests.support.command import hygm
from tests.support.episodes import backed, gi, insight, quote
from tests.support.hosts import Memgraph

FIRST = "MATCH (i:Insight {corpus: 'c', id: 'insight:1'})"


@pytest.fixture(autouse=True)
def _leave_no_triggers(client):
    yield
    Memgraph(client).clear()
    Database(client).set_up()
    assert trigger_names(client) == set()


@pytest.fixture
def loaded(client):
    client.corpus_load("c", gi("e1", *backed(1), quote(2), edge("insight:1", "SUPPORTED_BY", "quote:2"), insight(2)))
    Database(client).add_grounding()
    return client


def trigger_names(client):
    return {row["trigger name"] for row in client.query("SHOW TRIGGERS")}


def grounded(client):
    stored = {row["id"]: row["is"] for row in client.query("MATCH (i:Insight) RETURN i.id AS id, i.grounded AS `is`")}
    nodes = json.loads(client.corpus_export("c", "e1", "gi").artifact)["nodes"]
    assert {node["id"]: node["properties"]["grounded"] for node in nodes if node["type"] == "Insight"} == stored
    assert client.corpus_report("c").issues == []
    return stored


@pytest.mark.parametrize("deletion", ["DELETE r", "DETACH DELETE q"])
def test_losing_its_last_evidence_ungrounds_an_insight_in_that_transaction(loaded, deletion):
    for quote_id, expected in (("quote:1", True), ("quote:2", False)):
        loaded.query(f"{FIRST}-[r:SUPPORTED_BY]->(q {{id: $id}}) {deletion}", id=quote_id)
        assert grounded(loaded)["insight:1"] is expected


def test_evidence_added_in_cypher_grounds_and_other_edges_do_not(loaded):
    ends = "MATCH (i:Insight {id: 'insight:2'}), (q:Quote {id: 'quote:2'})"
    loaded.query(f"{ends} CREATE (i)-[:SEE_ALSO]->(q)")
    assert loaded.query(f"{ends} RETURN i.grounded AS grounded") == [{"grounded": False}]
    loaded.query("MATCH ()-[r:SEE_ALSO]->() DELETE r")
    loaded.query(f"{ends} CREATE (i)-[:SUPPORTED_BY]->(q)")
    assert grounded(loaded)["insight:2"]


def test_an_insight_can_be_deleted_with_its_evidence_and_loaded_again(loaded):
    loaded.query(f"{FIRST} DETACH DELETE i")
    assert grounded(loaded) == {"insight:2": False}
    loaded.corpus_load("c", gi("e1", *backed(1)))
    assert grounded(loaded) == {"insight:1": True}


def test_the_applications_own_insights_are_left_alone(client):
    Database(client).add_grounding()
    client.query("CREATE (:Insight {corpus: 'mine'})-[:SUPPORTED_BY]->(:Quote)")
    assert client.query("MATCH (i:Insight) RETURN properties(i) AS p") == [{"p": {"corpus": "mine"}}]


def test_the_first_import_adds_the_triggers_and_they_stay_while_a_corpus_has_an_episode(client, uri, tmp_path):
    (tmp_path / "e1.gi.json").write_text("{")
    hygm("corpus", "import", tmp_path, "--corpus", "c", "--uri", uri, status=1)
    assert trigger_names(client) == set()

    (tmp_path / "e1.gi.json").write_text(json.dumps(gi("e1", *backed(1))))
    output = hygm("corpus", "import", tmp_path, "--corpus", "c", "--uri", uri)
    assert "Added the triggers" in output
    assert "no login yet" in output
    assert "triggers" not in hygm("corpus", "import", tmp_path, "--corpus", "c", "--uri", uri)
    assert "Already set up" in hygm("setup", "--uri", uri)
    client.query(f"{FIRST}-[r:SUPPORTED_BY]->() DELETE r")
    assert grounded(client) == {"insight:1": False}

    client.corpus_remove("c", "e1")
    assert "Removed the grounding triggers" in hygm("setup", "--uri", uri)
    assert trigger_names(client) == set()


def test_ingesting_a_transcript_adds_the_triggers(client, uri, sidecar, tmp_path):
    assert trigger_names(client) == set()
    transcript = tmp_path / "e1.vtt"
    transcript.write_text("WEBVTT\n\n00:00:00.000 --> 00:00:02.000\n<v Sarah>Soil matters.\n")
    details = ("--podcast", "Soil", "--title", "One", "--date", "2024-03-01", "--no-enrich")
    hygm("corpus", "ingest", transcript, *details, "--uri", uri, HYGM_SIDECAR_URL=sidecar.url)
    assert trigger_names(client) == grounding.triggers("").keys()


def test_a_corpus_loaded_in_cypher_gets_no_triggers_and_its_report_says_how_to_mend_an_edit(client, uri):
    document = gi("e1", *backed(1))
    client.corpus_load("c", document)
    hygm("setup", "--uri", uri)
    client.query(f"{FIRST}-[r:SUPPORTED_BY]->() DELETE r")
    (issue,) = client.corpus_report("c").issues
    assert "run `hygm setup --grounding`, and load it again" in issue
    client.corpus_load("c", document)
    assert client.corpus_report("c").issues == []


def test_looking_for_a_corpus_uses_an_index(client):
    scans = [
        row["QUERY PLAN"] for row in client.query(f"EXPLAIN {grounding.ANY_CORPUS}") if "Scan" in row["QUERY PLAN"]
    ]
    assert ["ScanAllByLabelProperties" in scan for scan in scans] == [True]
