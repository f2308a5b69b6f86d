"""Fuzzes what the command and the sidecar parse.

Run it as: python -m tests.fuzz.files FOLDER -max_total_time=600
"""

import json
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["hygm_client", "hygm_procedures", "hygm_sidecar"]):
    from hygm_client.corpus import details, transcripts
    from hygm_client.readers import Reading
    from hygm_procedures.api.values import VALUE_TYPES, Wording, as_properties
    from hygm_sidecar import values
    from tests.fuzz.harness import fuzz

FOLDER = TemporaryDirectory()
MESSAGE = {"role": "user", "content": [{"type": "text", "text": "Hi"}], "timestamp": "2024-03-01 09:00"}
NODE = {"parent": "b", "message": {"author": {"role": "user"}, "create_time": 1e9, "content": {"parts": ["Hi"]}}}
CHATS = [
    [{"id": "c", "current_node": "a", "mapping": {"a": NODE, "b": {}}}],
    [{"uuid": "c", "chat_messages": [{"uuid": "a", "sender": "human", "text": "Hi", "parent_message_uuid": "b"}] * 2}],
    {"messages": [MESSAGE, {"role": "assistant", "tool_calls": [1]}]},
    [{"conversations": [{"from": "gpt", "value": "Hi"}]}],
    {"haystack_session_ids": ["a"], "haystack_dates": ["2023/05/30 (Tue) 23:40"], "haystack_sessions": [[MESSAGE]]},
    [MESSAGE | {"session_id": 1}],
]
TRANSCRIPTS = [
    "1\n00:00:01,000 --> 00:00:02,000\nAda: Hello\n",
    "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>Hello\n",
    '{"segments": [{"speaker": "Ada", "startTime": 1, "endTime": 2, "body": "Hello"}]}',
]
FEED = (
    '<rss xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Show</title><item><title>One</title>'
    "<guid>1</guid><pubDate>Fri, 01 Mar 2024 09:00:00 GMT</pubDate><i:duration>1:02</i:duration></item></channel></rss>"
)


def saved(data, name="file"):
    path = Path(FOLDER.name) / name
    path.write_bytes(data)
    return path


def chat(data):
    for session in Reading(saved(data)).sessions(len):
        json.dumps(list(session.calls()))


def transcript(data):
    transcripts.read_transcript(saved(data))


def feed(data):
    details.read_feed(saved(data), None, Path("one.srt"))


def value(data):
    text = data.decode(errors="replace")[:100]
    for label in VALUE_TYPES:
        as_properties(values.read(Wording(label=label, text=text, today=date(2024, 2, 29))))


if __name__ == "__main__":
    fuzz(
        {
            chat: [*map(json.dumps, CHATS), 'role;text;date;session\nuser;"Hi; you";2024-03-01;1\n'],
            transcript: TRANSCRIPTS,
            feed: [FEED],
            value: [
                "last March",
                "3 weeks ago",
                "2-4:30pm",
                "$1,200.50",
                "1 1/2 cups",
                "an hour and 5 minutes",
                "1/2/24",
            ],
        }
    )
