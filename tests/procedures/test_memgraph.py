"""What only a real server can show: transactions, conflicts, reloads and the shape of errors."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from neo4j.exceptions import ClientError, Neo4jError

from hygm_client import Client
from hygm_client.admin import query_modules
from hygm_client.local import temp_servers
from hygm_procedures.core.errors import EdgePropertiesOffError, WriteConflictError
from tests.support.hosts import Memgraph

INGEST = "CALL hygm.ingest('ada', $session, [{text: 'I visited Graz'}]) YIELD session RETURN session"


def test_an_ingest_is_seen_by_the_next_statement_and_leaves_no_trace_after_a_rollback(client):
    host = Memgraph(client)
    for session_id in ("first", "second"):
        before = host.picture()
        with client.driver.session() as session, session.begin_transaction() as transaction:
            assert transaction.run(INGEST, session=session_id).single()["session"]["session_id"] == session_id
            seen = transaction.run("MATCH (:User)-[f:visited {session_id: $s}]->(t) RETURN t.text", s=session_id)
            assert seen.value() == ["Graz"]
            transaction.rollback()
        assert host.picture() == before
        client.query(INGEST, session=session_id)
    assert host.picture().facts() == [("User", "visited", "Graz")] * 2


def test_an_errors_last_line_is_its_code_and_message(client):
    with client.driver.session() as session, pytest.raises(ClientError) as raised:
        session.run("CALL hygm.ingest('ada', 's', [{role: 'user'}]) YIELD turns RETURN turns").consume()
    assert raised.value.message.strip().splitlines()[-1] == "[invalid_turn] turns[0].text is missing"


def test_cyphers_own_times_are_taken(client):
    client.query(
        "CALL hygm.ingest('ada', 's', [{text: 'a', at: datetime('2024-07-01T12:00:00[Europe/Vienna]')}, "
        "{text: 'b', at: localDateTime('2024-07-01T10:00:00')}, "
        "{text: 'c', at: timestamp(localDateTime('2024-07-01T10:00:00'))}]) "
        "YIELD turns RETURN turns"
    )
    times = [turn.properties["at"].timestamp() for turn in Memgraph(client).picture().nodes("Turn")]
    assert times == [1719828000] * 3


def test_the_second_of_two_writers_for_one_user_fails_before_it_asks_the_model(client, sidecar):
    client.ingest("ada", "s0", "Hello")
    with client.driver.session() as one, client.driver.session() as other:
        first, second = one.begin_transaction(), other.begin_transaction()
        client.using(first).ingest("ada", "s1", "first")
        client.ingest("bob", "s1", "another user")
        with pytest.raises(WriteConflictError):
            client.using(second).ingest("ada", "s2", "second")
        first.commit()
    assert sidecar.texts == ["Hello", "first", "another user"]


def test_a_call_that_waits_for_the_sidecar_can_be_terminated_and_holds_up_no_write_to_the_user(client, sidecar):
    client.query("CREATE (:User {user_id: 'ada'})")
    sidecar.may_answer.clear()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.query, INGEST, session="s")
        assert sidecar.asked.wait(30)
        client.query("MATCH (u:User) SET u.name = 'Ada'")
        (running,) = [row for row in client.query("SHOW TRANSACTIONS") if "hygm.ingest" in row["query"][0]]
        client.query(f"TERMINATE TRANSACTIONS '{running['transaction_id']}'")
        assert isinstance(waiting.exception(30), Neo4jError)
    assert len(Memgraph(client).picture().nodes()) == 1


def test_the_modules_survive_reloads(client):
    for number in range(3):
        client.query("CALL mg.load_all()")
        client.query(INGEST, session=number)
    assert Memgraph(client).picture().entities() == [("Location", "Graz")]


@pytest.mark.parametrize("from_the_start", [True, False])
def test_the_modules_survive_reloads_beside_the_imports_of_memgraphs_own(start_server, tmp_path, from_the_start):
    if not temp_servers.find_memgraph():
        pytest.skip("the image has such modules already")
    (tmp_path / "other.py").write_text("import copy, datetime, enum, inspect, itertools, mgp, re, typing, zoneinfo")
    if from_the_start:
        query_modules.install(tmp_path)
    with Client.connect(start_server(f"--query-modules-directory={tmp_path}")) as client:
        query_modules.install(tmp_path)
        for user in ("ada", "bob", "cy"):
            client.query("CALL mg.load_all()")
            client.ingest(user, "s", [{"text": "I visited Graz", "at": "2024-03-01T09:00:00Z"}])
            assert client.recall(user, "Graz")
            client.load_ontology(user, client.ontology(user, format="turtle").source, adopt=False)


def test_a_server_without_edge_properties_says_so(start_server):
    with Client.connect(start_server("--storage-properties-on-edges=false")) as client:
        with pytest.raises(EdgePropertiesOffError, match="--storage-properties-on-edges=true"):
            client.query(INGEST, session="s")
        assert not Memgraph(client).picture().nodes()
