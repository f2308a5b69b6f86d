"""Adoption beside other transactions, on a real server."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from hygm_client import Client, errors
from tests.support.changes import FIRMS, add, merge
from tests.support.hosts import Memgraph
from tests.support.turns import said

JOBS = [said(f"[I|User] [{name}|Firm]", ("employed_by", 0, 1)) for name in ("Acme", "Bolt", "Cog")]
LOOK = """
MATCH (u:User {user_id: 'ada'})-[:ADOPTED]->(v)
WITH u, collect(v.version) AS versions
MATCH (u)-[fact]->(e:Entity)
RETURN versions, collect(type(fact) + ' ' + e.entity_type + ' ' + toString(e:Firm) + ' ' + toString(e:Company)) AS facts
"""
BEFORE = {"versions": [1], "facts": ["employed_by Firm true false"] * 3}
AFTER = {"versions": [2], "facts": ["works_for Company false true"] * 3}


@pytest.fixture
def ready(client):
    client.load_ontology("ada", FIRMS)
    client.ingest("ada", "s", JOBS)
    client.propose("ada", [merge("Firm", "Company"), merge("employed_by", "works_for")])
    return client


@pytest.fixture
def transactions(ready):
    with ready.driver.session() as one, ready.driver.session() as other:
        yield one.begin_transaction(), other.begin_transaction()


def test_an_adoption_commits_or_rolls_back_with_the_callers_transaction(ready):
    before = Memgraph(ready).picture()
    for end in ("rollback", "commit"):
        assert Memgraph(ready).picture() == before
        with ready.driver.session() as session, session.begin_transaction() as transaction:
            transaction.run(
                "MATCH (u:User {user_id: 'ada'}) CALL hygm.adopt(u, 2) YIELD version RETURN version"
            ).consume()
            assert (transaction.run(LOOK).data(), ready.query(LOOK)) == ([AFTER], [BEFORE])
            getattr(transaction, end)()
    assert ready.query(LOOK) == [AFTER]


def test_a_reader_always_sees_one_adopted_version_and_labels_that_match_it(ready):
    done = Event()

    def read():
        seen = []
        while not done.is_set():
            seen.append(ready.query(LOOK))
        return seen

    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read)
        try:
            for number in range(200):
                assert ready.adopt("ada", 2 - number % 2).relabelled_relations == 3
        finally:
            done.set()
    seen = reading.result()
    assert [BEFORE] in seen
    assert [AFTER] in seen
    assert [rows for rows in seen if rows not in ([BEFORE], [AFTER])] == []


def test_of_two_racing_adoptions_one_wins(ready):
    rival = ready.propose("ada", [add("Bird")]).version
    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(Client(ready.driver).adopt, "ada", version) for version in (2, rival)]
    assert {type(attempt.exception()) for attempt in attempts} == {type(None), errors.StaleVersionError}
    assert len(Memgraph(ready).picture().edges("ADOPTED")) == 1


@pytest.mark.parametrize("winner_has_committed", [False, True])
@pytest.mark.parametrize("order", [1, -1], ids=["adoption first", "ingest first"])
def test_an_ingest_that_races_an_adoption_conflicts_and_leaves_no_alias(
    ready, transactions, order, winner_has_committed
):
    # This turn touches neither the user's node nor any entity that the adoption does.
    late = [said("[Late|Firm]")]
    first, second = [lambda c: c.adopt("ada", 2), lambda c: c.ingest("ada", "s", late)][::order]
    transactions[1].run("MATCH (n) RETURN count(n)").consume()
    first(ready.using(transactions[0]))
    if winner_has_committed:
        transactions[0].commit()
    with pytest.raises(errors.WriteConflictError):
        second(ready.using(transactions[1]))
    if not winner_has_committed:
        transactions[0].commit()
    second(ready)
    assert {label for label, _ in Memgraph(ready).picture().entities()} == {"Company"}
