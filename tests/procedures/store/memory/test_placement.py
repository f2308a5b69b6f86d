"""Which turns of a call are new: repeats, the option `append`, and anonymous sessions."""

import re

import pytest

from hygm_client.admin import archive
from tests.support.hosts import Memgraph
from tests.support.working import drain

YES, NO = {"text": "yes"}, {"text": "no"}


def texts(host, **properties):
    turns = host.picture().nodes("Turn", **properties)
    return [turn.name for turn in sorted(turns, key=lambda turn: turn.properties["position"])]


def test_a_repeat_that_is_taken_for_a_resend_is_named_in_a_warning(host):
    assert host.call("ingest", "ada", "s", [YES])["warnings"] == []
    assert ["append" in warning for warning in host.call("ingest", "ada", "s", [YES])["warnings"]] == [True]
    assert host.call("ingest", "ada", "s", [YES, NO])["warnings"] == []
    for known in (YES | {"id": 1}, YES | {"at": "2024-01-01"}):
        assert [host.call("ingest", "ada", "s", [known])["warnings"] for _ in range(2)] == [[], []]


def test_appended_turns_are_new_and_the_whole_history_is_still_a_resend(host):
    calls = [[YES], [YES], [NO, YES, YES], *[[YES]] * 5]
    for request, turns in enumerate(calls):
        assert host.call("ingest", "ada", "s", turns, {"append": request})["turns"] == len(turns)
    history = [turn for turns in calls for turn in turns]
    assert host.call("ingest", "ada", "s", history)["skipped"] == len(history)
    assert texts(host) == [turn["text"] for turn in history]
    assert host.check("ada") == {}


@pytest.mark.parametrize("again", [[YES], [NO], [YES, YES]])
def test_the_same_request_again_stores_nothing_in_that_session(host, again):
    host.call("ingest", "ada", "s", [YES], {"append": "r1"})
    before = host.picture()
    result = host.call("ingest", "ada", "s", again, {"append": "r1"})
    assert (result["turns"], result["skipped"], host.picture()) == (0, len(again), before)
    assert "'r1' is stored already" in result["warnings"][0]
    assert host.call("ingest", "ada", "other", again, {"append": "r1"})["turns"] == len(again)


def test_a_request_is_forgotten_with_its_turn(host):
    host.call("ingest", "ada", "s", [YES], {"append": "r1"})
    host.call("forget", "ada", "s")
    assert host.call("ingest", "ada", "s", [YES], {"append": "r1"})["turns"] == 1


def test_requests_survive_an_export_and_a_rebuilt_directory(client, sidecar):
    client.ingest("ada", "s", [YES], append="stored")
    client.enqueue("ada", "s", [YES], append="queued")
    archive.import_user(client, archive.export_user(client, "ada"), "copy")
    drain(client, sidecar)
    host = Memgraph(client)
    memory = host.picture().node("HygmMemory", user_id="copy")
    host.set(memory, entries=re.sub(r" (\d+) ", r" 99999\1 ", memory.properties["entries"]))
    assert [client.ingest("copy", "s", [YES], append=request).turns for request in ("stored", "queued")] == [0, 0]
    assert texts(Memgraph(client), user_id="copy") == ["yes", "yes"]


@pytest.mark.parametrize(("first", "second"), [(7, "7"), ("7", 7)])
def test_anonymous_sessions_whose_ids_look_alike_have_a_user_each(host, first, second):
    host.call("ingest", None, first, [YES])
    warnings = host.call("ingest", None, second, [NO])["warnings"]
    assert texts(host, user_id="anon-7") == ["yes"]
    assert host.picture().node("Turn", text="no").properties["user_id"] in warnings[0]
    assert host.call("forget", None, first)["turns"] == host.call("ingest", None, second, [NO])["skipped"] == 1
    assert host.call("forget", None, second)["turns"] == 1


def test_the_client_and_the_queue_keep_them_apart_too(client, sidecar):
    client.enqueue(None, 7, [YES])
    client.enqueue(None, "7", [NO])
    drain(client, sidecar)
    assert len(Memgraph(client).picture().nodes("User")) == 2
    assert client.ingest(None, "7", [NO]).skipped == client.forget(None, "7").turns == 1
    assert texts(Memgraph(client)) == ["yes"]
