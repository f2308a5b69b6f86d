"""`hygm doctor` finds what was stored unverified, and `hygm reextract` has it verified."""

import json

import pytest

from tests.support.command import hygm_in_process
from tests.support.working import drain

TURNS = [{"text": "I visited Graz"}, {"text": "I perchance visited Porto"}]


@pytest.fixture
def doctor(uri):
    def finding_of(check):
        findings = json.loads(hygm_in_process("doctor", "--json", HYGM_URI=uri))
        return next((f"{row['result']}: {row['detail']}" for row in findings if row["check"] == check), None)

    return finding_of


def places(client, user):
    return {fact.tail for fact in client.facts(user, stance="any")}


def test_what_was_stored_unverified_is_verified_once_the_verifier_is_on(client, uri, sidecar, doctor):
    sidecar.verifier = None
    client.ingest("ada", "trips", TURNS)
    client.ingest("ada", "no relation", [{"text": "Graz is lovely"}])
    client.ingest(7, 1, TURNS[1:])
    assert places(client, "ada") == {"Graz", "Porto"}
    assert doctor("verifier").startswith("warning: off, so facts are stored unverified")
    assert doctor("stored facts") is None
    output = hygm_in_process("reextract", "ada", HYGM_URI=uri)
    assert "Queued 0 sessions" in output
    assert "The verifier is off" in output

    sidecar.verifier = "credulous"
    assert doctor("verifier") == "ok: credulous"
    assert doctor("stored facts").startswith("warning: 3 turns of 'ada', 7 are unverified; run `hygm reextract`")
    assert "Queued 1 sessions" in hygm_in_process("reextract", "ada", HYGM_URI=uri)
    assert "Queued 0 sessions" in hygm_in_process("reextract", "--user", "ada", HYGM_URI=uri)
    drain(client, sidecar)
    assert (places(client, "ada"), places(client, 7)) == ({"Graz"}, {"Porto"})

    assert "Queued 1 sessions" in hygm_in_process("reextract", HYGM_URI=uri)
    drain(client, sidecar)
    assert places(client, 7) == set()
    assert doctor("stored facts").startswith("ok")
    assert "Queued 0 sessions" in hygm_in_process("reextract", "--stale", HYGM_URI=uri)


def test_doctor_names_only_a_few_users(client, sidecar, doctor):
    sidecar.verifier = None
    for user in "abcde":
        client.ingest(user, "trips", TURNS)
    sidecar.verifier = "credulous"
    assert "and 2 more users are unverified" in doctor("stored facts")


def test_supplied_spans_and_foreign_or_spoilt_turns_are_never_due(client, doctor):
    spans = [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": 10, "end": 14}]
    relations = [{"label": "visited", "head": 0, "tail": 1}]
    client.ingest("ada", "supplied", [{"text": "I visited Graz", "entities": spans, "relations": relations}])
    client.ingest("ada", "spoilt", TURNS)
    client.query("MATCH (t:Turn {session_id: 'spoilt'}) SET t.extraction = 7")
    client.query("CREATE (:Turn {user_id: 'ada', model: 'theirs', extraction: $text})", text='"head":')
    assert doctor("stored facts").startswith("ok")


def test_two_different_users_are_refused():
    assert "give only one" in hygm_in_process("reextract", "ada", "--user", "bob", status=2)
