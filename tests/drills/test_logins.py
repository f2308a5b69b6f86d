"""Logins come and go, and the server restarts, while our triggers are in place."""

import json

import pytest
from neo4j.exceptions import Neo4jError

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.admin.triggers import TriggerState
from hygm_client.corpus import grounding
from tests.support.command import hygm
from tests.support.episodes import backed, gi
from tests.support.working import drain

LINK = "CREATE (:Own)-[:LINKS]->(:Own)"
MESSAGE = "CREATE (:Message {user_id: 'ada', session_id: 's', kind: 'grüß; \\'dich\\'', body: $text})"
WATCH = ("--watch", "Message", "--text", "body", "--where", "kind=grüß; 'dich'")


class Operator:
    """Runs statements and commands with their latest login, each on a new connection."""

    def __init__(self, server):
        self.server = server
        self.login = {}

    def connect(self):
        return Client.connect(self.server.uri, **self.login)

    def query(self, cypher, **parameters):
        with self.connect() as client:
            return client.query(cypher, **parameters)

    def run(self, *arguments, status=0):
        environment = {f"HYGM_{name.upper()}": value for name, value in self.login.items()}
        return hygm(*arguments, "--uri", self.server.uri, status=status, **environment)

    def add_login(self, name="admin"):
        self.query(f"CREATE USER {name} IDENTIFIED BY 'secret'")
        self.login = {"username": name, "password": "secret"}

    def owners(self):
        return {row["trigger name"]: row["owner"] for row in self.query("SHOW TRIGGERS")}

    def statements(self):
        return {row["trigger name"]: (row["event type"], row["statement"]) for row in self.query("SHOW TRIGGERS")}

    def diagnosis(self, status=0):
        findings = json.loads(self.run("doctor", "--json", status=status))
        return next(f"{row['result']}: {row['detail']}" for row in findings if row["check"] == "triggers")

    def set_up_in_format_1(self, *options):
        """Leave the grounding triggers, and a record that has names and no definitions."""
        self.run("setup", *options)
        created = json.loads(self.query("MATCH (r:HygmSetup) RETURN r.created AS created")[0]["created"])
        for name, definition in grounding.triggers("").items():
            if name not in self.owners():
                self.query(f"CREATE TRIGGER {name} {definition}")
                created.append(["trigger", name, []])
        if options:
            replaced = next(name for name in self.owners() if "_create_" in name)[:-8] + "00000000"
            created.append(["trigger", replaced, []])
        self.query("MATCH (r:HygmSetup) SET r = {hygm_key: 'setup', created: $created}", created=json.dumps(created))

    def places_after_a_message(self, sidecar):
        with self.connect() as client:
            client.query(MESSAGE, text="I visited Graz")
            drain(client, sidecar)
            return [fact.tail for fact in client.facts("ada")]


@pytest.fixture
def operator(durable):
    return Operator(durable())


def test_a_login_added_after_a_plain_setup_breaks_no_write(operator):
    output = operator.run("setup")
    operator.add_login()
    operator.query(LINK)
    assert operator.owners() == {}
    assert "warning" not in output
    assert operator.diagnosis() == "ok: none needed"


def test_setup_and_doctor_warn_about_triggers_until_a_login_owns_them(operator):
    assert "no login yet" in operator.run("setup", "--dry-run", *WATCH)
    assert "no login yet" in operator.run("setup", *WATCH)
    assert operator.diagnosis().startswith("warning: Memgraph has no login yet")
    operator.add_login()
    assert "warning" not in operator.run("setup")
    assert operator.diagnosis() == "ok: 3, each with an owner"


def test_doctor_finds_ownerless_triggers(operator):
    operator.run("setup", *WATCH)
    operator.add_login()
    diagnosis = operator.diagnosis(status=1)
    assert "have no owner" in diagnosis
    assert all(name in diagnosis for name in operator.owners())


@pytest.mark.parametrize("restart", [False, True])
def test_a_plain_setup_repairs_a_watch_after_a_login_is_added(operator, sidecar, restart):
    operator.run("setup", *WATCH)
    before = operator.statements()
    operator.add_login()
    if restart:
        operator.server.restart()
        assert operator.owners() == {}
    planned = operator.run("setup", "--dry-run")
    output = operator.run("setup")
    assert operator.places_after_a_message(sidecar) == ["Graz"]
    assert output == planned.replace("Would run", "Ran")
    assert ("were not queued" in output) == restart
    operator.server.restart()
    assert operator.statements() == before
    assert operator.run("setup") == "// Already set up.\n"


def test_doctor_finds_a_watch_that_has_vanished(operator):
    operator.run("setup", *WATCH)
    operator.add_login()
    operator.server.restart()
    diagnosis = operator.diagnosis(status=1)
    assert "are missing; run `hygm setup`" in diagnosis
    assert "_create_" in diagnosis


@pytest.mark.parametrize("restart", [False, True])
def test_grounding_that_was_asked_for_is_kept_and_repaired_with_no_corpus(operator, restart):
    assert "no login yet" in operator.run("setup", "--grounding")
    operator.add_login()
    if restart:
        operator.server.restart()
    assert "hygm_grounding_" in operator.diagnosis(status=1)
    operator.run("setup")
    operator.query(LINK)
    assert operator.owners() == dict.fromkeys(grounding.triggers(""), "admin")


def test_triggers_whose_owner_was_dropped_are_found_before_a_write_fails(operator, sidecar):
    operator.add_login("leaver")
    operator.run("setup", *WATCH)
    operator.add_login("successor")
    assert operator.run("setup") == "// Already set up.\n"
    operator.query("DROP USER leaver")
    assert "have no owner" in operator.diagnosis(status=1)
    operator.run("setup")
    assert operator.places_after_a_message(sidecar) == ["Graz"]


class StoppedError(Exception):
    pass


def set_up_one_step(client, monkeypatch):
    """Run setup, and stop it once it has created or dropped a trigger. Return whether it finished instead."""
    query = client.query

    def stopping(cypher, **parameters):
        rows = query(cypher, **parameters)
        if cypher.startswith(("CREATE TRIGGER", "DROP TRIGGER")):
            raise StoppedError
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(client, "query", stopping)
        try:
            Database(client).set_up()
        except StoppedError:
            return False
    return True


def test_a_repair_misses_no_write_and_can_be_interrupted_after_any_statement(operator, sidecar, monkeypatch):
    operator.set_up_in_format_1(*WATCH)
    watch = {name: statement for name, statement in operator.statements().items() if "grounding" not in name}
    operator.add_login()
    with operator.connect() as client:
        written, finished = [], False
        for step in range(30):
            finished = set_up_one_step(client, monkeypatch)
            try:
                client.query(MESSAGE, text=str(step))
                written.append(str(step))
            except Neo4jError:
                assert not written, "a write failed again after one had succeeded"
            if finished:
                break
        assert finished
        assert len(written) > 1
        drain(client, sidecar)
        assert [
            row["text"] for row in client.query("MATCH (t:Turn) RETURN t.text AS text ORDER BY t.position")
        ] == written
    assert operator.statements() == watch


@pytest.mark.parametrize("login", [False, True])
def test_upgrading_removes_grounding_with_no_corpus_and_keeps_a_watch(operator, sidecar, login):
    operator.set_up_in_format_1(*WATCH)
    watch = {name: statement for name, statement in operator.statements().items() if "grounding" not in name}
    if login:
        operator.add_login()
    output = operator.run("setup")
    operator.query(LINK)
    assert operator.statements() == watch
    assert "Removed the grounding triggers, because there is no corpus" in output
    assert "not recorded" not in output

    operator.add_login("second")
    operator.server.restart()
    operator.run("setup")
    assert operator.statements() == watch
    assert operator.places_after_a_message(sidecar) == ["Graz"]


@pytest.mark.parametrize("restart", [False, True])
def test_upgrading_keeps_and_repairs_grounding_beside_a_corpus(operator, restart):
    operator.set_up_in_format_1()
    operator.server.client.corpus_load("c", gi("e1", *backed(1)))
    operator.add_login()
    if restart:
        operator.server.restart()
    assert "Removed" not in operator.run("setup")
    operator.query("MATCH (q:Quote) DETACH DELETE q")
    assert operator.query("MATCH (i:Insight) RETURN i.grounded AS grounded") == [{"grounded": False}]


def test_a_watch_that_vanished_before_the_upgrade_comes_back_with_its_options(operator, sidecar):
    operator.set_up_in_format_1(*WATCH)
    operator.add_login()
    operator.server.restart()
    operator.query(MESSAGE, text="I visited Porto")
    assert "with its --watch options" in operator.run("setup")
    assert "with its --watch options" in operator.diagnosis(status=1)
    assert "warning" not in operator.run("setup", *WATCH, "--backfill")
    assert sorted(operator.places_after_a_message(sidecar)) == ["Graz", "Porto"]
    assert operator.diagnosis() == "ok: 3, each with an owner"


def test_triggers_are_repaired_after_the_graph_was_emptied_of_our_record(operator, sidecar):
    operator.set_up_in_format_1(*WATCH)
    operator.query("MATCH (n) DETACH DELETE n")
    operator.add_login()
    operator.run("setup")
    operator.query(LINK)
    assert operator.places_after_a_message(sidecar) == ["Graz"]


def test_uninstalling_drops_vanished_triggers_so_that_they_cannot_return(operator):
    operator.run("setup", *WATCH)
    operator.add_login()
    operator.server.restart()
    operator.run("uninstall")
    operator.query("DROP USER admin")
    operator.login = {}
    operator.server.restart()
    assert operator.owners() == {}


def test_a_watch_that_is_given_up_stays_gone_and_others_stay(operator):
    operator.run("setup", "--watch", "Note")
    notes = operator.statements()
    with operator.connect() as client:
        definitions = TriggerState.read(client).watches()
    assert {name: text.partition(" EXECUTE ")[2] for name, text in definitions.items()} == {
        name: statement for name, (_, statement) in notes.items()
    }
    operator.run("setup", *WATCH)
    operator.run("setup", "--unwatch", "Message")
    assert "Already set up" in operator.run("setup")
    assert operator.statements() == notes
    assert "is not watched" in operator.run("setup", "--unwatch", "Message", status=1)
