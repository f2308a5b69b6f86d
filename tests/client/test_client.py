import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from neo4j.exceptions import ClientError

from hygm_client import AsyncClient, Client, errors, procedures
from hygm_client.admin.database import READ_RECORD, list_users
from hygm_client.worker import mirror, queue, stale
from tests.support.hosts import Memgraph

VISIT = [{"role": "user", "text": "I visited Graz"}]


def test_both_clients_have_a_method_for_each_procedure(client):
    rows = client.query("CALL mg.procedures() YIELD name, signature RETURN name, signature")
    names = [row["name"].removeprefix("hygm.") for row in rows if row["name"].startswith("hygm.")]
    assert "ingest" in names
    assert [name for name in names if not (hasattr(Client, name) and hasattr(AsyncClient, name))] == []


def test_results_are_typed(client):
    started_at = datetime(2024, 7, 1, 12, tzinfo=ZoneInfo("Europe/Vienna"))
    assert client.ingest("ada", "s", VISIT, started_at=started_at).relations == 1
    assert Memgraph(client).picture().fact_edges()[0].properties["valid_at"] == started_at
    assert client.ontology_report("ada").top_entities[0].text == "Graz"
    assert [row.tail for user in ("ada", "stranger", None) for row in client.extract(user, VISIT)] == ["Graz"] * 3
    assert client.load_ontology(7, "entity_types: [{label: Pet}]").version == client.ontology(7).version == 1
    assert client.ingest(None, "s", VISIT).turns == client.ontology_report("anon-s").turns == 1
    assert len(Memgraph(client).picture().nodes("User", "Hygm")) == 3


def test_the_versioning_results_are_typed(client):
    client.ingest("ada", "s", VISIT)
    proposed = client.propose("ada", [{"op": "retire", "kind": "node", "label": label} for label in ("Topic", "Date")])
    assert (proposed.changelog[0].label, proposed.vetoed[0].label) == ("Topic", "Date")
    assert client.reject("ada", proposed.version, "not yet").version == 1
    assert client.versions("ada")[1].created_at.tzinfo
    assert client.diff("ada", 0, 1)[0].op == "retire"
    assert (
        client.adopt("ada", 0).previous
        == client.relabel("ada").remaining
        == client.enforce("ada").nonconformant_entities
        == 0
    )
    assert client.reextract("ada", "s").relations == 1
    assert client.configure("ada", max_node_types=9).max_node_types == 9


def test_our_codes_are_exceptions_and_other_errors_pass_through(client):
    with pytest.raises(errors.InvalidTurnError) as raised:
        client.ingest("ada", "s", [{"role": "user"}])
    assert str(raised.value) == "[invalid_turn] turns[0].text is missing"
    assert not Memgraph(client).picture().nodes()
    with pytest.raises(ClientError):
        client.query("NOT CYPHER")


@pytest.mark.parametrize(
    ("method", "arguments"),
    [("facts", ()), ("recall", ("ada",)), ("ontology", ()), ("forget_user", ()), ("corpus_episodes", ())],
)
def test_none_for_a_user_is_refused_by_name(client, method, arguments):
    with pytest.raises(errors.InvalidArgumentError, match=r"(user|corpus) must be"):
        getattr(client, method)(None, *arguments)


def test_a_nul_costs_no_text_and_cannot_join_two_users(client):
    client.ingest("ada", "s", [{"text": "a\0b\ud83d I visited Graz"}])
    picture = Memgraph(client).picture()
    assert picture.node("Turn").name == "a\ufffdb\ufffd I visited Graz"
    assert picture.edges("MENTIONED_IN")[0].properties["spans"] == ((15, 19),)
    with pytest.raises(errors.InvalidArgumentError, match="NUL"):
        client.ingest("ada\0bob", "s", VISIT)


def test_calls_join_the_callers_transaction(client):
    def work(transaction):
        transaction.run("CREATE (:Order)")
        client.using(transaction).ingest("ada", "s", VISIT)
        return client.using(transaction).ontology_report("ada").relations

    with client.driver.session() as session, session.begin_transaction() as transaction:
        assert work(transaction) == 1
        transaction.rollback()
    assert not Memgraph(client).picture().nodes()
    assert client.transact(work) == client.ontology_report("ada").relations == 1


@pytest.mark.parametrize("shared", [True, False], ids=["one client", "a client each"])
def test_eight_threads_ingest_25_sessions_each_for_one_user(client, shared):
    def work(thread):
        own = client if shared else Client(client.driver)
        return sum(own.ingest("ada", f"{thread}-{number}", VISIT).turns for number in range(25))

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(work, range(8))) == 200
    picture = Memgraph(client).picture()
    assert [len(picture.nodes(label)) for label in ("User", "Session", "Turn", "Entity")] == [1, 200, 200, 1]
    assert len(picture.fact_edges()) == 200


def test_a_failed_transaction_leaves_its_connection_to_whoever_took_it_next(client):
    with Client.connect(client._uri) as own, own.driver.session() as session:
        taken = []

        def work(transaction):
            try:
                transaction.run("RETURN 1 / 0").consume()
            finally:
                taken.append(session.begin_transaction())
                taken[0].run("CREATE (:Theirs)").consume()

        with pytest.raises(ClientError, match="Invalid types"):
            own.transact(work)
        taken[0].commit()
    assert len(client.query("MATCH (n:Theirs) RETURN n")) == 1


def test_work_that_raises_is_rolled_back(client):
    def work(transaction):
        client.using(transaction).ingest("ada", "s", VISIT)
        raise KeyError

    with pytest.raises(KeyError):
        client.transact(work)
    assert client.ingest("ada", "s", VISIT).turns == 1


def test_a_conflict_is_retried_until_the_other_writer_is_done_or_time_is_up(client):
    client.ingest("ada", "s", VISIT)
    with client.driver.session() as session, session.begin_transaction() as other, ThreadPoolExecutor() as pool:
        client.using(other).ingest("ada", "t", VISIT)
        patient = pool.submit(client.ingest, "ada", "u", VISIT)
        with pytest.raises(errors.WriteConflictError):
            Client(client.driver, retry_seconds=0.3).ingest("ada", "v", VISIT)
        assert not patient.done()
        other.commit()
        assert patient.result(30).turns == 1


def test_the_async_client_does_the_same(client, uri):
    async def main():
        async with AsyncClient.connect(uri) as hygm:
            rivals = [hygm, hygm, AsyncClient(hygm.driver), AsyncClient(hygm.driver)]
            await asyncio.gather(*(rival.ingest("ada", number, VISIT) for number, rival in enumerate(rivals * 3)))
            with pytest.raises(errors.UnknownVersionError):
                await hygm.ontology("ada", version=9)
            async with hygm.driver.session() as session, await session.begin_transaction() as transaction:
                await hygm.using(transaction).ingest("ada", "undone", VISIT)
                await transaction.rollback()
            return await hygm.ontology_report("ada")

    report = asyncio.run(main())
    assert (report.sessions, report.entities) == (12, 1)


@pytest.mark.parametrize(
    "cypher",
    [
        procedures.ingest("a", "s", []).query(""),
        procedures.ontology("a").query(""),
        READ_RECORD,
        list_users(""),
        procedures.forget_user("a").query(""),
        procedures.jobs().query(""),
        procedures.recall("a", "").query(""),
        procedures.forget(None, "s").query(""),
        queue.ANY_UNFINISHED,
        queue.RUNNING,
        queue.NEXT_LANE,
        queue.FRONT_OF_LANE,
        queue.OF_MESSAGES,
        mirror.bound_to_source(""),
        mirror.with_tag(""),
        stale.sessions_of("") + " RETURN s",
    ],
)
def test_each_lookup_uses_an_index(client, cypher):
    parameters = {
        "user": "ada",
        "session": "s",
        "turns": [],
        "options": {},
        **dict.fromkeys(("text", "second_user", "first", "lane", "source", "tag"), "s"),
        "most": 1,
        "job_states": ["queued", "running"],
        "most_jobs": 1,
        "most_turns": 1,
        "messages": ["m"],
    }
    scans = [
        row["QUERY PLAN"] for row in client.query(f"EXPLAIN {cypher}", **parameters) if "Scan" in row["QUERY PLAN"]
    ]
    assert scans
    assert all("ScanAllByLabelProperties" in scan for scan in scans), scans
