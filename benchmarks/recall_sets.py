"""Reads LoCoMo and LongMemEval-S as memories with questions, each split into a tuning half and a held-out one."""

import gzip
import json
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from questions import questions
from workloads import public_file

HAYSTACKS = "HYGM_HAYSTACKS"
"""The variable that names the folder `evaluations/data/lme_jsons` of the GitHub repository hussainzs/Memoria."""
_NO_ANSWER = 5
_SESSIONS_IN_A_HAYSTACK = range(30, 100)


class Asked(NamedTuple):
    """A question, with the ids of the turns or of the sessions that answer it."""

    text: str
    evidence: set[str]
    now: str | datetime


class Haystack(NamedTuple):
    """One user's sessions, as pairs of an id and the turns, and what is asked of them."""

    user: str
    sessions: list[tuple[str, list[dict[str, Any]]]]
    questions: list[Asked]


def locomo() -> list[Haystack]:
    """Return the four conversations. The first two are for tuning. Pictures and their captions are left out."""
    with gzip.open(public_file("locomo.json.gz"), "rt", encoding="utf-8") as file:
        return [_conversation(sample) for sample in json.load(file)]


def _conversation(sample: dict[str, Any]) -> Haystack:
    sessions = []
    for name, messages in sample["conversation"].items():
        if isinstance(messages, list):
            written = sample["conversation"][f"{name}_date_time"]
            at = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            turns = [
                {
                    "id": said["dia_id"],
                    "role": "participant",
                    "speaker": said["speaker"],
                    "text": said["text"],
                    "at": at,
                }
                for said in messages
            ]
            sessions.append((name, turns))
    turn_ids = {turn["id"] for _, turns in sessions for turn in turns}
    last_time = max(turn["at"] for _, turns in sessions for turn in turns)
    asked = []
    for question in sample["qa"]:
        # A few ids are malformed, or are several in one string.
        evidence = turn_ids.intersection(re.findall(r"D\d+:\d+", " ".join(question["evidence"])))
        if evidence and question["category"] != _NO_ANSWER:
            asked.append(Asked(question["question"], evidence, last_time))
    return Haystack(sample["sample_id"], sessions, asked)


def longmemeval() -> Iterator[Haystack]:
    """Yield the real haystacks of the held-out questions, which are every second one by id.

    As in the set's own scoring of retrieval, the questions that have no answer are left out.
    """
    paths = {}
    for path in Path(os.environ[HAYSTACKS]).glob("*.json"):
        size, _, question_id = path.stem.partition("_")
        if int(size) in _SESSIONS_IN_A_HAYSTACK:
            paths[question_id] = path
    held_out = [question["question_id"] for question in questions()[1::2]]
    answerable = [question_id for question_id in held_out if question_id in paths and not question_id.endswith("_abs")]
    for question_id in answerable:
        yield _haystack(json.loads(paths[question_id].read_text(encoding="utf-8")))


def _haystack(record: dict[str, Any]) -> Haystack:
    """Return a question's haystack. An id can recur with another date, so each session gets its number after a "#"."""
    sessions = []
    listed = zip(record["haystack_session_ids"], record["haystack_dates"], record["haystack_sessions"], strict=True)
    for number, (session_id, date, messages) in enumerate(listed):
        turns = [
            {"id": position, "role": message["role"], "text": message["content"], "at": date}
            for position, message in enumerate(messages)
        ]
        if turns:
            sessions.append((f"{session_id}#{number}", turns))
    asked = Asked(record["question"], set(record["answer_session_ids"]), record["question_date"])
    return Haystack(record["question_id"], sessions, [asked])
