import json
import os

import pytest

from hygm_client.corpus import insight_drafts
from hygm_client.local import temp_servers
from hygm_client.worker.growth.llm import Reply, _relation_addition
from hygm_procedures.core.errors import LlmFailedError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.llm_client.endpoint import _post, ask
from tests.support.llm import completion
from tests.support.working import drain

BIRDS = [{"text": "I likes Fido and I likes Luna"}, {"text": "I likes Milo, xyzzy"}]
EMPTY = {"add_node_types": [], "add_relations": [], "merge": [], "retire": []}
BIRD = {"label": "Bird", "description": "a bird", "identity": "global", "narrows": "Topic"}


def derive(client, sidecar, url, **settings):
    client.ingest("ada", "s", BIRDS)
    client.derive("ada")
    drain(client, sidecar, llm_url=url, max_attempts=1, **settings)
    return client.versions("ada")


def test_a_reply_becomes_a_version_and_each_of_its_changes_is_checked(client, sidecar, llm):
    llm.reply = completion(
        {
            "add_node_types": [BIRD, BIRD | {"label": "Session"}],
            "add_relations": [{"label": "sees", "start_labels": ["User"], "end_labels": ["Nothing"]}],
            "merge": [{"kind": "node", "label": "Topic", "into": "Bird"}],
            "retire": [{"kind": "node", "label": "Person"}, {"kind": "relation", "label": "costs"}],
        }
    )
    version = derive(client, sidecar, llm.url, llm_model="small", llm_key="s3cret")[-1]
    assert (version.status, [(entry.op, entry.label) for entry in version.changelog]) == (
        "adopted",
        [("add", "Bird"), ("retire", "costs")],
    )
    path, headers, body = llm.asked
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", "Bearer s3cret", "small")
    assert body["response_format"]["json_schema"]["strict"]
    assert "Fido" in body["messages"][1]["content"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "cannot reach"),
        (("hang up", ""), "cannot reach"),
        (("hang", ""), "in time"),
        ((500, "xyzzy"), "HTTP status 500"),
        ((200, "<html>xyzzy"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
        ((200, '{"choices": [{"message": "xyzzy"}]}'), "not a chat completion"),
        (completion(None, refusal="xyzzy"), "declined"),
        (completion(None, "content_filter"), "declined"),
        (completion('{"add_node_types": [{"label": "xyzzy', "length"), "cut short"),
        (completion(None), "contains no answer"),
        (completion("Sure! xyzzy"), "does not fit"),
        (completion('{"add_node_types": [{"label": "xyzzy'), "does not fit"),
        (completion(EMPTY | {"split": ["xyzzy"]}), "does not fit"),
        (completion(EMPTY | {"add_node_types": [BIRD | {"pinned": True}]}), "does not fit"),
        (completion(EMPTY | {"add_node_types": [BIRD | {"label": "X`) DETACH DELETE n"}]}), "does not fit"),
        (completion(EMPTY | {"add_node_types": [BIRD] * 50}), "does not fit"),
    ],
)
def test_a_bad_reply_fails_that_run_only_and_the_watermark_stays(client, sidecar, llm, reply, cause):
    llm.reply = reply
    url = llm.url if reply else f"http://127.0.0.1:{temp_servers.free_port()}"
    assert len(derive(client, sidecar, url, llm_timeout=0.5 if cause == "in time" else 30)) == 1
    (job,) = client.jobs()
    assert job.error.startswith("[llm_failed]")
    assert cause in job.error
    assert "xyzzy" not in job.error
    llm.reply = completion(EMPTY | {"add_node_types": [BIRD]})
    assert [entry.label for entry in derive(client, sidecar, llm.url)[-1].changelog] == ["Bird"]


@pytest.mark.parametrize(
    ("fields", "statement"),
    [
        ({"statement": "{head} keeps {tail} as a pet."}, "{head} keeps {tail} as a pet."),
        ({"statement": "{head} keeps {pet}."}, None),
        ({"statement": "{head} keeps Fido and {tail}."}, None),
        ({"statement": None}, None),
        ({}, None),
    ],
)
def test_a_new_relation_keeps_its_statement_only_if_that_is_plain(fields, statement):
    relation = {"label": "keeps", "start_labels": ["User"], "end_labels": ["Topic"], **fields}
    (proposed,) = Reply.model_validate(EMPTY | {"add_relations": [relation]}).add_relations
    assert _relation_addition(proposed).statement == statement


@pytest.fixture
def pauses(monkeypatch):
    """Return the list that collects the pauses between retries, which are not really taken."""
    seconds = []
    monkeypatch.setattr(_post.retry, "sleep", seconds.append)
    return seconds


@pytest.mark.parametrize(
    ("retry_after", "expected"), [("7", [7, 7]), (None, [2, 4]), ("Sat, 01 Jan 2000 00:00:00 GMT", [2, 4])]
)
def test_a_busy_llm_is_asked_again_after_the_pause_that_it_names(llm, pauses, retry_after, expected):
    llm.first, llm.reply, llm.retry_after = [(429, ""), (503, "")], completion(EMPTY), retry_after
    assert ask(Settings(llm_url=llm.url), "", "", Reply).model_dump() == EMPTY
    assert pauses == expected


@pytest.mark.parametrize(
    ("status", "retry_after", "expected", "advice"),
    [
        (429, "1", [1, 1, 1], "out of credit"),
        (429, "3600", [], "rate limit"),
        (400, "1", [], "structured output"),
        (401, "1", [], "HYGM_LLM_KEY"),
    ],
)
def test_asking_ends_when_waiting_does_not_help(llm, pauses, status, retry_after, expected, advice):
    llm.reply, llm.retry_after = (status, ""), retry_after
    with pytest.raises(LlmFailedError, match=advice):
        ask(Settings(llm_url=llm.url), "", "", Reply)
    assert pauses == expected


@pytest.mark.parametrize("shape", [Reply, insight_drafts.Reply])
def test_every_object_is_closed_and_has_no_optional_field_as_strict_mode_demands(shape):
    schema = shape.model_json_schema()
    for model in (schema, *schema["$defs"].values()):
        assert (model["additionalProperties"], model["required"]) == (False, list(model["properties"]))


@pytest.mark.skipif(
    "HYGM_TEST_LLM_URL" not in os.environ, reason="set HYGM_TEST_LLM_URL to an OpenAI-compatible server"
)
def test_a_real_servers_reply_becomes_a_stored_candidate(client, sidecar):
    model = os.environ.get("HYGM_TEST_LLM_MODEL", "")
    derive(client, sidecar, os.environ["HYGM_TEST_LLM_URL"], llm_model=model, llm_timeout=1800)
    assert client.jobs(state="dead") == []
    (stored,) = client.query("MATCH (v:OntologyVersion {version: 1}) RETURN v.report AS report, v.changelog AS log")
    report = json.loads(stored["report"])
    print(stored)
    assert (report["proposer"], report["proposed"] > 0) == ("llm", True)
