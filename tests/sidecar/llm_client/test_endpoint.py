"""The LLM client against what Ollama, llama.cpp, vLLM and OpenAI really send."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest

from hygm_client.corpus import insight_drafts
from hygm_client.corpus.transcripts import Cue, Transcript
from hygm_client.worker.growth.llm import LlmRecommendationStrategy
from hygm_client.worker.growth.observer import Mention
from hygm_procedures.api.spans import Span
from hygm_procedures.core.errors import LlmFailedError
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.sources import starting_catalog
from hygm_sidecar.llm_client.endpoint import Shape, ask
from tests.support.llm import completion


class Pet(Shape):
    name: str


REX, DRAFT = '{"name": "Rex"}', '{"name": "xyzzy"}'
NO_CHANGES = {"add_node_types": [], "add_relations": [], "merge": [], "retire": []}


def name_from(llm, message="Who?", **settings):
    return ask(Settings(llm_url=llm.url, **settings), "Name the pet.", message, Pet).name


def tokens_in(body):
    return sum(len(message["content"]) for message in body["messages"]) // 4


def ollama(answer, context=4096, kept=2050):
    """Return a server that keeps only `kept` tokens of a prompt that exceeds its context, and still answers 200."""

    def reply(body):
        tokens = tokens_in(body)
        return completion(answer, prompt_tokens=tokens if tokens <= context else kept)

    return reply


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"```json\n{REX}\n```"),
        completion(f"```{REX}```"),
        completion(f"Here is the {{name}}:\n\n```JSON\r\n{REX}\r\n```\nAsk for more {{fields}}."),
        completion(f"Sure! {REX} Anything else?"),
        completion(f"<think>\nPerhaps\n{DRAFT}\n</think>\n\n{REX}"),
        completion(f"<think></think>```json\n{REX}\n```"),
        completion(f"Perhaps {DRAFT}, or not.\n</think>\n{REX}"),
        completion(f"<think>{REX}"),
        completion(f'<think>\nPerhaps\n{DRAFT}\nNo:\n```json\n{{\n  "name": "Rex"\n}}\n```'),
        completion(None, reasoning_content=REX),
        completion("", reasoning=f"It is a dog.\n{REX}"),
        completion(REX, reasoning_content=DRAFT),
        completion([{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": REX}]),
    ],
)
def test_the_answer_is_found_inside_fences_and_after_reasoning(llm, reply):
    llm.reply = reply
    assert name_from(llm) == "Rex"


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "<think>Hm.</think>{}"])
def test_tags_and_fences_inside_the_answer_are_only_text(llm, wrapping):
    name = "<think> </think> ```json {} ```"
    llm.reply = completion(wrapping.format(json.dumps({"name": name})))
    assert name_from(llm) == name


@pytest.mark.parametrize(
    "reply",
    [
        completion(None),
        completion(" \n"),
        completion(f"<think>\n{DRAFT}\n</think>"),
        completion(f"<think>\n{DRAFT}\nBut wait"),
        completion(None, reasoning_content=f"Perhaps\n{DRAFT}\nBut wait"),
    ],
)
def test_a_draft_in_the_reasoning_is_no_answer(llm, reply):
    llm.reply = reply
    with pytest.raises(LlmFailedError, match=r"contains no answer.*thinking") as raised:
        name_from(llm)
    assert "xyzzy" not in str(raised.value)


def test_the_temperature_is_zero_unless_it_is_set(llm):
    llm.reply = completion(REX)
    name_from(llm)
    assert llm.bodies[0].get("temperature") == 0
    name_from(llm, llm_temperature=0.6)
    assert llm.bodies[1]["temperature"] == 0.6


def test_a_model_that_refuses_a_temperature_is_asked_without_one(llm):
    refusal = 400, json.dumps({"error": {"param": "temperature", "code": "unsupported_value"}})
    llm.reply = lambda body: refusal if "temperature" in body else completion(REX)
    assert name_from(llm) == "Rex"
    assert ["temperature" in body for body in llm.bodies] == [True, False]
    llm.reply = refusal
    with pytest.raises(LlmFailedError, match="HTTP status 400"):
        name_from(llm)


@pytest.mark.parametrize(("context", "kept"), [(4096, 4096), (4096, 2050), (2048, 1026), (3000, 1502)])
def test_a_prompt_that_the_server_cut_is_an_error_that_says_what_to_do(llm, context, kept):
    llm.reply = ollama(REX, context, kept)
    with pytest.raises(LlmFailedError, match="OLLAMA_CONTEXT_LENGTH"):
        name_from(llm, "dog " * (context + 1))


@pytest.mark.parametrize(("words", "requests"), [(3000, 1), (2047, 2)])
def test_a_whole_prompt_is_answered_even_if_its_count_looks_like_a_cut(llm, words, requests):
    llm.reply = ollama(REX)
    assert name_from(llm, "dog " * words) == "Rex"
    assert len(llm.bodies) == requests


@pytest.mark.parametrize(
    "reply",
    [
        (400, '{"error": {"type": "exceed_context_size_error"}}'),
        (500, '{"error": {"message": "Context size has been exceeded."}}'),
        (400, '{"message": "This model\'s maximum context length is 4096 tokens."}'),
    ],
)
def test_a_prompt_that_is_refused_for_its_length_is_not_sent_again(llm, reply):
    llm.reply = reply
    with pytest.raises(LlmFailedError, match="longer than the LLM's context"):
        name_from(llm)
    assert len(llm.bodies) == 1


def observation():
    """Return an observation of forty long sentences, each with a mention in a catch-all."""
    turns = [SimpleNamespace(text=f"Pet{n:02} {'barks ' * 60}", role="user") for n in range(40)]
    mentions = [Mention(turn, Span(label="Topic", start=0, end=5)) for turn in turns]
    return SimpleNamespace(catalog=starting_catalog("default"), counts=Counter, catch_all_mentions=lambda: mentions)


def test_the_proposer_sends_fewer_examples_until_its_prompt_fits(llm):
    proposer = LlmRecommendationStrategy(Settings(llm_url=llm.url))
    llm.reply = ollama(NO_CHANGES)
    assert proposer.propose(observation(), None) == []
    assert tokens_in(llm.bodies[0]) > 4096 > tokens_in(llm.bodies[-1])
    assert "Pet39" in llm.bodies[-1]["messages"][1]["content"]
    llm.reply = 400, "exceed_context_size_error"
    with pytest.raises(LlmFailedError, match="OLLAMA_CONTEXT_LENGTH"):
        proposer.propose(observation(), None)


def test_a_part_of_a_transcript_that_does_not_fit_is_drafted_in_halves(llm):
    transcript = Transcript(Cue(f"Guest{n % 2}", n, n + 1, f"Point {n} is {'very ' * 30}good.") for n in range(45))
    (part,) = insight_drafts.split_into_parts(transcript)
    insight = {"text": "Good.", "insight_type": "claim", "quotes": [], "people": [], "organizations": []}
    llm.reply = ollama({"insights": [insight]}, context=1536, kept=1536)
    assert len(insight_drafts.draft_insights(Settings(llm_url=llm.url), transcript, part)) == 2
    assert "".join(body["messages"][1]["content"] for body in llm.bodies[-2:]) == transcript.text
    llm.reply = 400, "exceed_context_size_error"
    with pytest.raises(LlmFailedError, match="OLLAMA_CONTEXT_LENGTH"):
        insight_drafts.draft_insights(Settings(llm_url=llm.url), transcript, part)


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_named_and_never_followed(llm, status):
    elsewhere = llm.url.replace("/v1", "/moved/v1")
    llm.reply, llm.location = (status, ""), f"{elsewhere}/chat/completions?token=xyzzy"
    with pytest.raises(LlmFailedError, match=f"HTTP status {status}; it redirects to {elsewhere},.*HYGM_LLM_URL"):
        name_from(llm, llm_key="s3cret")
    assert len(llm.bodies) == 1
