"""What the procedures do with who is meant: forgetting a name, the user's own names, and group chats."""

import pytest

from hygm_client.admin import archive, checks
from hygm_procedures.core.errors import InvalidArgumentError
from tests.support.people import about, converse, in_sessions, workers
from tests.support.working import drain

SHE_WORKS = "[She] works at Acme."
WIFE_WORKS = "[My wife] works at Acme."
NAMING = "[My wife] [Nora] says hello."
GROUP = [about("[I] work at Acme.", role="user", speaker=speaker, id=speaker) for speaker in ("Ilse", "Pavo")]


def stored_text(host):
    picture = host.picture()
    return str([element.properties for element in (*picture.nodes(), *picture.edges())])


def test_a_resolved_fact_shows_the_words_that_were_said(host):
    converse(host, "I met [Anna].", SHE_WORKS)
    (row,) = host.rows("facts", "ada")
    assert (row["head"], [evidence["text"] for evidence in row["evidence"]]) == ("Anna", ["She works at Acme."])


@pytest.mark.parametrize(("later", "left"), [(SHE_WORKS, []), ("[Ines] works at Acme.", ["Ines"])])
def test_a_copied_name_goes_when_its_turn_is_forgotten(host, later, left):
    converse(host, "I met [Ines Varga].", "[She] is kind.", later)
    assert workers(host) == ["Ines Varga"]
    host.call("forget", "ada", "s", {"turn_ids": [0]})
    assert workers(host) == left
    assert "Varga" not in stored_text(host)
    assert host.check("ada") == {}


@pytest.mark.parametrize(("edited", "left"), [("I met nobody.", []), ("I saw [Anna] today.", ["Anna"])])
def test_a_copied_name_goes_when_it_is_edited_out_of_its_turn(host, edited, left):
    converse(host, "I met [Anna].", SHE_WORKS)
    assert host.call("ingest", "ada", "s", [about(edited, id=0)])["turns"] == 1
    assert workers(host) == left
    assert host.check("ada") == {}


def test_a_pronoun_does_not_reach_past_a_forgotten_turn(host):
    converse(host, "I met [Anna].", "Then I met [Berta].")
    host.call("forget", "ada", "s", {"turn_ids": [1]})
    host.call("ingest", "ada", "s", [about(SHE_WORKS)])
    assert workers(host) == []


def test_a_relative_loses_her_name_with_the_last_turn_that_gives_it(host):
    in_sessions(host, NAMING, NAMING, WIFE_WORKS)
    host.call("forget", "ada", 0)
    assert workers(host) == ["Nora"]
    host.call("forget", "ada", 1)
    assert workers(host) == ["my wife"]
    assert "Nora" not in stored_text(host)
    assert host.check("ada") == {}


def test_a_named_relative_is_found_by_either_wording(host):
    in_sessions(host, "[My mother] [Rosa] called.", "[Rosa] works at Acme.")
    assert [row["head"] for row in host.rows("facts", "ada", {"entity": "my mom"})] == ["Rosa"]
    assert "Rosa works for Acme" in host.rows("recall", "ada", "Where does my mother work?")[0]["text"]


def test_a_merge_overrules_a_name_that_a_relative_gets_later(host):
    in_sessions(host, WIFE_WORKS, "I met [Nora Berg].")
    ids = {node.name: node.properties["entity_id"] for node in host.picture().nodes("Person")}
    host.call("merge_entities", "ada", ids["Nora Berg"], ids["my wife"])
    converse(host, NAMING)
    assert workers(host) == ["Nora Berg"]
    assert host.check("ada") == {}


def test_the_users_names_apply_to_what_is_stored_and_can_be_taken_back(host):
    in_sessions(host, "[ILSE  Varga] works at Acme.")
    row = host.call("configure", "ada", {"names": ["Ilse Varga"]})
    assert (row["names"], row["remaining"], workers(host)) == (["Ilse Varga"], 0, ["User"])
    assert host.call("configure", "ada", {"review": True})["names"] == ["Ilse Varga"]
    assert host.call("configure", "bob")["names"] == []
    assert host.check("ada") == {}
    assert host.call("configure", "ada", {"names": None})["names"] == []
    assert workers(host) == ["ILSE  Varga"]


def test_new_names_reach_a_large_memory_in_batches(start_host):
    host = start_host(HYGM_RELABEL_BATCH="2")
    in_sessions(host, *["[Ilse] works at Acme."] * 4)
    assert host.call("configure", "ada", {"names": "Ilse"})["remaining"] > 0
    assert [job["kind"] for job in host.rows("jobs")] == ["relabel"]
    while host.call("relabel", "ada")["remaining"]:
        pass
    assert workers(host) == ["User"]


@pytest.mark.parametrize("names", [[""], [7], {"first": "Ilse"}, ["she"]])
def test_bad_names_are_refused_and_nothing_changes(host, names):
    with pytest.raises(InvalidArgumentError, match="name"):
        host.call("configure", "ada", {"names": names, "review": True})
    assert host.call("configure", "ada")["review"] is False


def test_in_a_group_each_speaker_is_a_person_unless_they_are_the_user(host):
    host.call("configure", "ada", {"names": ["ilse"]})
    host.call("ingest", "ada", "s", GROUP, {"group": True})
    assert workers(host) == ["Pavo", "User"]
    roles = {turn.properties["speaker"]: turn.properties["role"] for turn in host.picture().nodes("Turn")}
    assert roles == {"Ilse": "user", "Pavo": "participant"}


def test_names_that_are_set_after_a_group_chat_give_the_same_facts(host):
    host.call("ingest", "ada", "s", [*GROUP, about(NAMING, role="user", speaker="Ilse")], {"group": True})
    in_sessions(host, WIFE_WORKS)
    assert workers(host) == ["Ilse", "Pavo", "my wife"]
    host.call("configure", "ada", {"names": ["Ilse"]})
    assert workers(host) == ["Nora", "Pavo", "User"]
    assert host.check("ada") == {}


def test_without_the_option_a_named_user_is_still_the_user(host):
    host.call("ingest", "ada", "s", GROUP)
    assert workers(host) == ["User"]


def test_a_queued_ingest_keeps_its_option_group(client, sidecar):
    client.enqueue("ada", "s", GROUP, group=True)
    drain(client, sidecar)
    assert sorted(fact.head for fact in client.facts("ada")) == ["Ilse", "Pavo"]


def test_an_export_carries_the_users_names_and_those_of_relatives(client):
    assert client.configure("ada", names=["Ilse"]).names == ["Ilse"]
    for session, marked in enumerate([WIFE_WORKS, NAMING, "[Ilse] works at Acme."]):
        client.ingest("ada", session, [about(marked)])
    archive.import_user(client, archive.export_user(client, "ada"), "copy")
    assert sorted(fact.head for fact in client.facts("copy")) == ["Nora", "User"]
    client.forget("copy", 1)
    assert sorted(fact.head for fact in client.facts("copy")) == ["User", "my wife"]
    assert list(checks.check(client)) == []
