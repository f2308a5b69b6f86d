"""What the procedures do with the verifier's answers, and without them."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from hygm_client.readers import Session, bulk_load
from hygm_procedures.core import errors
from tests.support.chat import Chat
from tests.support.hosts import Embedded
from tests.support.turns import lives
from tests.support.working import drain

TURNS = [{"text": "I visited Graz"}, {"text": "I perchance visited Porto"}]


def tails(host):
    return [(row["tail"], row["support"]) for row in host.rows("facts", "ada", {"stance": "any"})]


def test_an_unsupported_relation_is_counted_and_kept_in_its_turn_but_makes_no_fact(host):
    assert host.call("ingest", "ada", "s", TURNS)["dropped"] == {"unsupported": 1}
    assert tails(host) == [("Graz", 0.9)]
    (relation,) = json.loads(host.picture().node("Turn", position=1).properties["extraction"])["relations"]
    assert (relation["refused"], relation["support"]) == ("unsupported", 0.1)
    assert host.check("ada") == {}


def test_extract_shows_what_ingest_would_keep(host):
    rows = host.rows("extract", None, TURNS)
    assert [(row["relation"], row["support"]) for row in rows] == [("visited", 0.9), (None, None)]


def test_supplied_relations_are_verified_only_on_request(host, sidecar):
    Chat(host).say("[I|User] perchance live in [Graz|Location]. >lives_in")
    assert (tails(host), sidecar.pairs) == ([("Graz", None)], [])
    row = Chat(host, verify=True).say("[I|User] perchance live in [Oslo|Location]. >lives_in", session="t")
    assert (tails(host), row["dropped"]) == ([("Graz", None)], {"unsupported": 1})
    host.call("reextract", "ada", "t")
    assert tails(host) == [("Graz", None)]


def test_what_cannot_make_a_fact_is_not_sent_to_the_verifier_and_stays_searchable(host, sidecar):
    chat = Chat(host, verify=True)
    assert chat.say("Translate this: [I|User] live in [Cork|Location]. >lives_in")["dropped"] == {"quoted": 1}
    assert chat.say("[I|User] like [it|Artifact]. >likes")["dropped"] == {"pronoun": 1, "dropped_end": 1}
    assert (sidecar.pairs, tails(host)) == ([], [])
    assert [text for _, text in host.picture().entities()] == ["Cork"]
    assert [row["kind"] for row in host.rows("recall", "ada", "Cork")] == ["turn"]


@pytest.mark.parametrize(("status", "error"), [(503, errors.SidecarUnavailableError), (404, errors.SidecarFailedError)])
def test_nothing_is_stored_while_the_verifier_gives_no_answer(host, sidecar, status, error):
    sidecar.verifier_status = status
    with pytest.raises(error, match="HYGM_VERIFIER"):
        host.call("ingest", "ada", "s", TURNS)
    assert host.picture().nodes("Turn") == []


def test_supplied_spans_need_the_sidecar_only_with_verify(host, sidecar):
    sidecar.reply = 0, ""
    with pytest.raises(errors.SidecarUnavailableError, match="HYGM_VERIFIER"):
        host.call("ingest", "ada", "s", [lives("Graz", None)], {"verify": True})
    assert host.call("ingest", "ada", "s", [lives("Graz", None)])["relations"] == 1


def test_with_the_verifier_off_facts_have_no_support_until_a_reextraction(host, sidecar):
    sidecar.verifier = None
    host.call("ingest", "ada", "s", TURNS)
    assert tails(host) == [("Graz", None), ("Porto", None)]
    with pytest.raises(errors.InvalidArgumentError, match="HYGM_VERIFIER is off"):
        host.call("ingest", "ada", "t", [lives("Graz", None)], {"verify": True})
    sidecar.verifier = "on again"
    host.call("reextract", "ada", "s")
    assert tails(host) == [("Graz", 0.9)]


def test_the_worker_asks_the_verifier_each_question_once_and_before_it_writes(client, sidecar):
    client.enqueue("ada", "s", TURNS)
    drain(client, sidecar)
    assert [(fact.tail, fact.support) for fact in client.facts("ada")] == [("Graz", 0.9)]
    assert set(Counter(sidecar.pairs).values()) == {1}


def test_a_queued_ingest_keeps_its_option_verify(client, sidecar):
    turn = lives("Graz", None)
    client.enqueue("ada", "s", [turn | {"text": turn["text"] + ", perchance"}], verify=True)
    drain(client, sidecar)
    assert (client.facts("ada"), client.ontology_report("ada").turns) == ([], 1)


def test_a_bulk_load_asks_the_verifier_each_question_once(client, sidecar):
    (result,) = bulk_load.load(client, "ada", [Session.of("s", None, TURNS)])
    assert (result.dropped, set(Counter(sidecar.pairs).values())) == ({"unsupported": 1}, {1})


def test_a_reextraction_verifies_a_turn_that_the_model_no_longer_reads(sidecar):
    host = Embedded(HYGM_SIDECAR_URL=sidecar.url)
    sidecar.verifier = None
    host.call("ingest", "ada", "s", [{"text": "Ines perchance visited Porto", "role": "assistant"}])
    assert tails(host) == [("Porto", None)]
    sidecar.verifier = "on again"
    host.context = replace(host.context, settings=host.context.settings.model_copy(update={"skip_assistant": True}))
    host.call("reextract", "ada", "s")
    assert tails(host) == []
