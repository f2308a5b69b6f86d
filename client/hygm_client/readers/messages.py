"""One message of any chat file as a turn."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from hygm_procedures.api.turns import ROLES, canonical_role
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.times import TimeRangeError, parse_time

Fields = dict[str, Any]

SYNONYMS = {
    "text": ("content", "value", "message", "body"),
    "role": ("from", "sender", "author"),
    "speaker": ("name",),
    "at": ("timestamp", "created_at", "create_time", "datetime", "date", "time"),
    "id": ("message_id", "turn_id"),
    "session_id": ("session", "conversation_id", "conversation", "chat_id", "thread_id"),
}
_CALLS = ("tool_calls", "function_call", "refusal", "audio")
# has_answer is LongMemEval's answer key.
_NO_PART_OF_THE_TALK = {*_CALLS, "tool_call_id", "weight", "annotations", "has_answer"}
_TEXT_PARTS = ("text", "input_text", "output_text", None)


def key_of(name: str) -> str:
    """ "Created At", "createdAt" and "created_at" are one key."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", name.strip()).lower()


def fields(record: object) -> Fields:
    if not isinstance(record, dict):
        raise InvalidFileError(f"there is {type(record).__name__} where a JSON object should be")
    return {key_of(key): value for key, value in record.items()}


def listed(record: Fields, key: str) -> list[Any]:
    if not isinstance(found := record.get(key), list):
        raise InvalidFileError(f"it has no list of {key}")
    return found


def text_in(parts: Iterable[object]) -> str:
    """Without pictures, tool calls and the model's thinking."""
    texts = (part.get("text") if isinstance(part, dict) and part.get("type") in _TEXT_PARTS else part for part in parts)
    return "\n\n".join(text for text in texts if isinstance(text, str) and text)


def turns_in(messages: Iterable[object], time_format: str | None) -> Iterator[Fields]:
    """A message that only calls a tool, or shows a picture, is no turn."""
    for message in map(fields, messages):
        turn = {key: value for key, value in message.items() if key not in _NO_PART_OF_THE_TALK}
        if all(isinstance(turn.get(key), str) for key in ("date", "time")):
            turn["date"] += " " + turn.pop("time")
        for key, synonyms in SYNONYMS.items():
            if turn.get(key) is None and (other := next((each for each in synonyms if each in turn), None)):
                turn[key] = turn.pop(other)
        if isinstance(turn.get("text"), list):
            turn["text"] = text_in(turn["text"])
        if turn.get("text") == "" or (turn.get("text") is None and any(map(message.get, _CALLS))):
            continue
        if turn.get("role") is None and canonical_role(str(turn.get("speaker"))) in ROLES:
            turn["role"] = turn.pop("speaker")
        if canonical_role(str(turn.get("role"))) == "tool":
            turn.pop("speaker", None)  # It is the function's name, and no person's.
        if isinstance(turn.get("at"), str):
            turn["at"] = _time(turn["at"], time_format)
        yield turn


def _time(text: str, pattern: str | None) -> datetime:
    try:
        if pattern:
            return parse_time(datetime.strptime(text.strip(), pattern))  # noqa: DTZ007
        return parse_time(float(text) if re.fullmatch(r"\d{9,}(\.\d+)?", text) else text)
    except TimeRangeError as error:
        problem = str(error)
    except (ValueError, re.error):
        if pattern:
            problem = "does not fit --time-format"
        else:
            problem = "is not year-first; give its form, such as --time-format '%d/%m/%Y %H:%M'"
    raise InvalidFileError(f"its time {text[:40]!r} {problem}")
