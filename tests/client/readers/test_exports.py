"""Real exports, through the command and into Memgraph."""

import json
from datetime import UTC, datetime

import pytest

from tests.support.command import hygm_in_process
from tests.support.data import public
from tests.support.hosts import Memgraph


@pytest.fixture
def ingest(client, uri):
    """Return a function that ingests a file, and returns its text and the stored turns of each session."""

    def load(name):
        path = public(f"chat_exports/{name}")
        output = hygm_in_process("ingest", path, "--user", "ada", "--started-at", "2024-01-01", HYGM_URI=uri)
        assert "warning" not in output
        sessions = {}
        for turn in (node.properties for node in Memgraph(client).picture().nodes("Turn")):
            sessions.setdefault(turn["session_id"], []).append((turn["role"], turn["text"], turn["at"]))
        return path.read_text(encoding="utf-8"), sessions

    return load


def test_chatgpt_without_its_hidden_messages(ingest):
    ((session_id, turns),) = ingest("chatgpt/photosynthesis.json")[1].items()
    assert session_id == "6857150a-cd20-800f-a5f7-d2404f94b935"
    assert [role for role, _, _ in turns] == ["user", "assistant"] * 5
    assert turns[2][1:] == ("Why is sunlight important?", datetime(2025, 6, 21, 20, 24, 59, 558000, UTC))


def test_chatgpt_on_its_current_branch(ingest):
    (turns,) = ingest("chatgpt/librechat-tree.json")[1].values()
    assert [text for _, text, _ in turns[::2]] == ["hi there", "hi again", "tell me a joke"]
    assert (len(turns), turns[-1][0], turns[-1][2].timestamp()) == (6, "assistant", 1714585060.598792)


def test_claude_without_its_thinking(ingest):
    assert list(ingest("claude/thinking.json")[1].values()) == [
        [
            ("user", "Can you greet me?", datetime(2025, 1, 1, 0, 0, 1, tzinfo=UTC)),
            ("assistant", "Hello there! It's great to hear from you.", datetime(2025, 1, 1, 0, 0, 5, tzinfo=UTC)),
        ]
    ]


def test_claude_without_its_emptied_messages(ingest):
    text, sessions = ingest("claude/conversations.json")
    expected = {
        conversation["uuid"]: [
            (message["sender"].replace("human", "user"), message["text"].strip(), message["created_at"])
            for message in conversation["chat_messages"]
            if message["text"]
        ]
        for conversation in json.loads(text)
    }
    stored = {
        key: [(role, text.strip(), f"{at:%FT%T.%fZ}") for role, text, at in turns] for key, turns in sessions.items()
    }
    assert stored == {key: turns for key, turns in expected.items() if turns} != {}


def test_openai_without_its_function_calls(ingest):
    _, sessions = ingest("openai/function_calls.jsonl")
    roles = [[role for role, _, _ in turns] for turns in sessions.values()]
    assert roles == [["system", "user", "assistant"]] * 5 + [["system", "user"]] * 5


def test_sharegpt_a_second_apart(ingest):
    text, sessions = ingest("sharegpt/fastchat_dummy.json")
    assert sessions == {
        conversation["id"]: [
            (
                {"human": "user", "gpt": "assistant"}[turn["from"]],
                turn["value"],
                datetime(2024, 1, 1, 0, 0, n, tzinfo=UTC),
            )
            for n, turn in enumerate(conversation["conversations"])
        ]
        for conversation in json.loads(text)
    }
