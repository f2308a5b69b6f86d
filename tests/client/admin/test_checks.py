"""`hygm check` over a whole database."""

import json
import re
import sqlite3
import tracemalloc

import pytest

from hygm_client import Client
from hygm_client.admin import checks
from hygm_client.admin.database import Database
from hygm_client.admin.user_copy import UserCopy
from hygm_procedures.core.errors import InvalidArgumentError, NewerFormatError
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.memories import fill
from tests.support.turns import lives


@pytest.fixture
def damaged(client):
    """Three users with a misspelt entity each."""
    for user in ("ada", "bob", "cyd"):
        client.ingest(user, "s", [lives("Graz", "2024-01-01")])
    client.query("MATCH (n:Entity) SET n.text = 'Gratz'")
    return client


def move(client, user, numbers):
    for first in range(numbers.start, numbers.stop, 100):
        part = range(first, min(first + 100, numbers.stop))
        client.ingest(user, "long", [lives(f"Town{number}", 1e9 + number, id=number) for number in part])


def peak_megabytes(client):
    info = {row["storage info"]: row["value"] for row in client.query("SHOW STORAGE INFO")}
    number, unit = re.fullmatch(r"([\d.]+)([MG])iB", info["peak_memory_res"]).groups()
    return float(number) * {"M": 1, "G": 1024}[unit]


@pytest.mark.parametrize("flags", [[], ["--repair"]])
def test_one_users_error_is_a_finding_and_the_others_are_still_checked(damaged, uri, flags):
    damaged.query("MATCH (n:HygmMemory {user_id: 'bob'}) SET n.format = 99")
    output = hygm("check", *flags, "--uri", uri, status=1)
    assert re.search(r"ada +1 +entity has a wrong text", output)
    assert re.search(r"bob +1 +could not be checked: \[newer_format]", output)
    assert re.search(r"cyd +1 +entity has a wrong text", output)
    misspelt = damaged.query("MATCH (n:Entity {text: 'Gratz'}) RETURN n.user_id AS user ORDER BY user")
    assert [row["user"] for row in misspelt] == (["bob"] if flags else ["ada", "bob", "cyd"])
    with pytest.raises(NewerFormatError):
        list(checks.check(damaged))


def test_a_repair_that_fails_for_one_user_goes_on_and_exits_with_1(damaged, uri):
    damaged.query("MATCH (n:Entity {user_id: 'bob'}) SET n:Unique CREATE (:Unique {text: 'Graz'})")
    damaged.query("CREATE CONSTRAINT ON (n:Unique) ASSERT n.text IS UNIQUE")
    try:
        output = hygm("check", "--repair", "--json", "--uri", uri, status=1)
    finally:
        damaged.query("DROP CONSTRAINT ON (n:Unique) ASSERT n.text IS UNIQUE")
    found, _ = json.JSONDecoder().raw_decode(output)
    assert [(problem["user_id"], problem["problem"][:21]) for problem in found if problem["failed"]] == [
        ("bob", "could not be repaired")
    ]
    assert [problem.user_id for problem in checks.check(damaged)] == ["bob"]


def test_a_full_disk_is_a_finding_that_says_what_to_do(damaged, monkeypatch):
    def connect_to_a_small_disk(place, connect=sqlite3.connect):
        connection = connect(place)
        connection.execute("PRAGMA max_page_count = 3")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_to_a_small_disk)
    (problem,) = checks.check(damaged, "ada")
    assert problem.failed
    assert "disk is full" in problem.problem


def test_a_memory_with_no_user_is_reported_with_the_way_to_erase_it(damaged, uri):
    damaged.query("MATCH (n:User {user_id: 'bob'}) DETACH DELETE n")
    assert re.search(r"user is missing .* `hygm forget --all` erases it", hygm("check", "--uri", uri, status=1))


def test_an_id_that_has_only_a_set_aside_memory_is_among_everyone(damaged):
    damaged.query("MATCH (n:User {user_id: 'bob'}) DETACH DELETE n")
    damaged.ingest("bob", "s", [lives("Oslo", "2025-01-01")])
    damaged.query("MATCH (n) WHERE n.user_id IS NOT NULL DETACH DELETE n")
    assert [problem.user_id for problem in checks.check(damaged, repair=True)] == ["bob"]
    assert not Memgraph(damaged).picture().nodes()
    with pytest.raises(InvalidArgumentError, match="holds nothing"):
        list(checks.check(damaged, "bob"))


@pytest.mark.parametrize("lost", ["n:Turn", "n:Hygm", "n.user_id", "n:Turn, n.user_id, n.turn_id"])
def test_a_turn_that_no_index_finds_is_still_checked_and_kept(client, lost):
    fill(Memgraph(client))
    client.query(f"MATCH (n:Turn {{text: 'I live in Graz'}}) REMOVE {lost}")
    assert any(re.match("turn (lacks a label|has a wrong user_id)", found.problem) for found in checks.check(client))
    list(checks.check(client, repair=True))
    assert list(checks.check(client)) == []
    assert [fact.tail for fact in client.facts("ada", relation="lives_in")] == ["Graz"]


def test_any_kind_of_value_that_the_application_stores_can_be_copied(client):
    fill(Memgraph(client))
    values = (
        "{a: point({x: 1, y: 2}), b: duration('P1DT2H'), c: localDateTime(), d: localTime(), e: date(), "
        "f: {g: [1.5, null, datetime({year: 2024, timezone: 'Europe/Vienna'})]}}"
    )
    client.query(f"MATCH (user:User)-[fact:lives_in]->(place) SET user += {values}, fact += {values}")
    client.query(f"MATCH (n:Entity) SET n += {values}")
    assert list(checks.check(client)) == []


def test_writes_between_the_batches_of_a_check_cause_no_finding(client, monkeypatch):
    move(client, "ada", range(5))
    rows, numbers = UserCopy._rows, iter(range(5, 100))

    def rows_after_a_write(copy, *arguments, **parameters):
        number = next(numbers)
        move(client, "ada", range(number, number + 1))
        client.forget("ada", "long", turn_ids=[number - 4])
        return rows(copy, *arguments, **parameters)

    monkeypatch.setattr(UserCopy, "_rows", rows_after_a_write)
    assert list(checks.check(client)) == []
    assert next(numbers) > 10


def test_a_check_holds_no_user_in_the_servers_memory_or_its_own(start_server):
    with Client.connect(start_server(new_process=True)) as client:
        Database(client).set_up()
        move(client, "ada", range(1500))
        before = peak_megabytes(client)
        tracemalloc.start()
        try:
            assert list(checks.check(client)) == []
            _, own_peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        # Holding this user whole adds about 50 MB.
        assert peak_megabytes(client) - before < 8
        assert own_peak < 8e6
