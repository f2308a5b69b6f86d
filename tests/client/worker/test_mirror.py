"""A watched message reaches its own turn and no other, also where ids are shared."""

import json
from pathlib import Path

import pytest

from hygm_client import Client
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.working import drain

FORMAT_1_TRIGGERS = json.loads((Path(__file__).parents[2] / "compatibility/format-1-triggers.json").read_text())
BY_PATH = ("--user", "-[:IN]->(:Chat).owner", "--session", "-[:IN]->(:Chat).title")


class Application:
    def __init__(self, uri, sidecar):
        self.uri, self.sidecar, self.client = uri, sidecar, Client.connect(uri)

    def hygm(self, *arguments):
        return hygm(*arguments, "--uri", self.uri)

    def says(self, text, user="ada", session="s", label="Message", **properties):
        """Both the message and its chat name the user and the session, so either kind of watch can read it."""
        message = {"id": 1, "text": text, "user_id": user, "session_id": session} | properties
        chat = "MERGE (c:Chat {owner: $m.user_id, title: $m.session_id})"
        return self.does(f"{chat} CREATE (m:{label})-[:IN]->(c) SET m = $m", m=message)

    def changes(self, text, change):
        return self.does(f"MATCH (m {{text: $text}}) WHERE NOT m:Hygm {change}", text=text)

    def does(self, cypher="RETURN 1", **parameters):
        """Returns each turn's user and text, once the worker has caught up."""
        self.client.query(cypher, **parameters)
        drain(self.client, self.sidecar)
        return sorted((turn.properties["user_id"], turn.name) for turn in Memgraph(self.client).picture().nodes("Turn"))


@pytest.fixture
def start(start_server, sidecar):
    return lambda: Application(start_server(), sidecar)


@pytest.mark.parametrize("places", [(), BY_PATH], ids=["on the message", "by path"])
def test_users_and_chats_can_share_an_id(start, places):
    app = start()
    app.hygm("setup", "--watch", "Message", "--id", "id", *places)
    app.says("hi")
    app.says("other chat", session="t")
    assert app.says("hi", user="bob") == [("ada", "hi"), ("ada", "other chat"), ("bob", "hi")]
    assert app.does("MATCH (m:Message {user_id: 'bob'}) DETACH DELETE m") == [("ada", "hi"), ("ada", "other chat")]
    assert app.changes("other chat", "SET m.text = 'edited'") == [("ada", "edited"), ("ada", "hi")]
    move = "MATCH (m)-[r:IN]->() DELETE r SET m.user_id = 'cy' CREATE (m)-[:IN]->(:Chat {owner: 'cy', title: 's'})"
    assert app.changes("hi", move) == [("ada", "edited"), ("cy", "hi")]


def test_two_labels_can_share_an_id_in_one_session(start):
    app = start()
    for label in ("Message", "Note"):
        app.hygm("setup", "--watch", label, "--id", "id")
    app.says("message")
    assert app.says("note", label="Note") == [("ada", "message"), ("ada", "note")]
    assert app.changes("message", "DETACH DELETE m") == [("ada", "note")]
    assert app.changes("note", "SET m.text = 'edited'") == [("ada", "edited")]
    assert app.changes("edited", "DETACH DELETE m") == []


def test_a_message_that_is_deleted_and_created_again_has_one_turn(start):
    app = start()
    app.hygm("setup", "--watch", "Message", "--id", "id")
    app.says("first")
    app.client.query("MATCH (m:Message) DETACH DELETE m")
    assert app.says("second") == [("ada", "second")]
    assert Memgraph(app.client).picture().node("Turn").properties["turn_id"] == 1


def test_a_copy_of_a_user_does_not_follow_the_originals_messages_and_the_user_imported_again_does(start, tmp_path):
    app = start()
    app.hygm("setup", "--watch", "Message", "--id", "id")
    app.says("stored")
    app.client.query("CREATE (:Message {id: 2, text: 'queued', user_id: 'ada', session_id: 's'})")
    app.hygm("export", "ada", "-o", tmp_path / "ada.json")
    app.hygm("import", tmp_path / "ada.json", "--user", "copy")
    app.hygm("forget", "--user", "ada", "--all")
    app.hygm("import", tmp_path / "ada.json")
    copy = [("copy", "queued"), ("copy", "stored")]
    assert app.does() == [("ada", "queued"), ("ada", "stored"), *copy]
    assert app.changes("stored", "SET m.user_id = 'bob'") == [("ada", "queued"), ("bob", "stored"), *copy]
    assert app.does("MATCH (m:Message) DETACH DELETE m") == copy


@pytest.mark.parametrize("before", [(), ("--id", "id")], ids=["the vertex id", "another property"])
def test_old_turns_stay_within_reach_when_the_id_changes(start, before):
    app = start()
    app.hygm("setup", "--watch", "Message", *before)
    for number, text in enumerate("abc", 1):
        app.says(text, id=number, serial=number % 3 + 1)
    app.hygm("setup", "--watch", "Message", "--id", "serial")
    assert app.changes("a", "SET m.text = 'edited'") == [("ada", "b"), ("ada", "c"), ("ada", "edited")]
    assert app.changes("b", "DETACH DELETE m") == [("ada", "c"), ("ada", "edited")]
    app.hygm("setup", "--watch", "Message", "--id", "serial", "--backfill")
    assert app.does() == [("ada", "c"), ("ada", "edited")]
    assert app.does("MATCH (m:Message) DETACH DELETE m") == []


def test_after_a_restore_no_job_reaches_another_messages_turn(start):
    app, restored = start(), start()
    app.hygm("setup", "--watch", "Message", "--id", "id")
    messages = "UNWIND range(0, 5) AS n CREATE (:Message {id: 1, text: toString(n), user_id: n, session_id: 's'})"
    app.does(messages)
    app.client.query("MATCH (m:Message {user_id: 2}) SET m.text = 'edited'")
    restored.client.query("CREATE (:Padding), (:Padding)")
    for row in app.client.query("DUMP DATABASE"):
        if "TRIGGER" not in row["QUERY"]:
            restored.client.query(row["QUERY"])
    restored.hygm("setup")
    expected = [(0, "0"), (1, "1"), (2, "edited"), (4, "4"), (5, "5")]
    assert restored.does("MATCH (m:Message {user_id: 3}) DELETE m") == expected


@pytest.mark.parametrize("watch", FORMAT_1_TRIGGERS)
def test_setup_upgrades_a_watch_from_format_1_with_its_turns_and_jobs(start, watch):
    app = start()
    for statement in FORMAT_1_TRIGGERS[watch]["statements"]:
        app.client.query(statement)
    app.says("old", id=1)
    app.says("deleted before the upgrade", id=2)
    app.client.query("MATCH (m:Message {id: 2}) DETACH DELETE m")
    app.hygm("setup")
    assert "Already set up" in app.hygm("setup", "--watch", "Message", *FORMAT_1_TRIGGERS[watch]["options"])
    assert app.says("old", user="bob") == [("ada", "old"), ("bob", "old")]
    assert app.does("MATCH (m:Message {user_id: 'ada'}) DETACH DELETE m") == [("bob", "old")]


def test_a_delete_that_could_mean_several_turns_erases_none_and_says_so(start):
    app = start()
    app.hygm("setup", "--watch", "Message", "--id", "id")
    app.says("a")
    app.says("b", user="bob")
    app.client.query("MATCH (t:Turn) REMOVE t.hygm_source, t.hygm_bound")
    assert app.changes("a", "DETACH DELETE m") == [("ada", "a"), ("bob", "b")]
    assert "none was erased" in app.client.jobs(state="dead")[0].error
    app.hygm("setup")
    app.hygm("jobs", "--retry")
    assert app.does() == [("bob", "b")]
