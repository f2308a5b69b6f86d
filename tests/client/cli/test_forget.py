"""`hygm forget` erases what was named, and says what really happened."""

import pytest

from tests.support.command import hygm_in_process
from tests.support.hosts import Memgraph


@pytest.fixture
def forget(client, uri):
    return lambda *options, **keywords: hygm_in_process("forget", "--user", "1", *options, "--uri", uri, **keywords)


def stored(client):
    return sorted(turn.name for turn in Memgraph(client).picture().nodes("Turn"))


def test_a_padded_number_is_only_text(client, forget):
    client.ingest("1", 7, [{"text": "number", "id": 7}, {"text": "text", "id": "007"}])
    client.ingest("1", "007", [{"text": "other session"}])
    forget("--session", "007")
    assert stored(client) == ["number", "text"]
    forget("--session", "7", "--turn", "007")
    assert stored(client) == ["number"]


def test_a_number_that_is_stored_as_both_types_must_be_told_apart(client, forget):
    client.ingest("1", "7", [{"text": "text session"}])
    client.ingest("1", 7, [{"text": "number", "id": 3}])
    client.enqueue("1", 7, [{"text": "text", "id": "3"}])
    assert "--session-type" in forget("--session", "7", status=1)
    assert "--turn-type" in forget("--session", "7", "--session-type", "integer", "--turn", "3", status=1)
    assert stored(client) == ["number", "text session"]
    forget("--session", "7", "--session-type", "integer", "--turn", "3", "--turn-type", "integer")
    assert (stored(client), len(client.jobs())) == (["text session"], 1)


def test_an_id_that_matches_nothing_is_named_and_nothing_is_called_erased(client, forget):
    client.ingest(1, "monday", [{"text": "kept"}])
    for options, warning in [
        (["--all"], "nothing on the user '1'; 1 would be another user"),
        (["--integer-id", "--session", "mnoday"], "has no session 'mnoday'"),
    ]:
        output = forget(*options)
        assert (warning in output, "Erased" in output) == (True, False)
    assert stored(client) == ["kept"]
