"""Turns a message of any chat file into a turn, as `hygm.ingest` takes it."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from hygm_procedures.api.turns import ROLES, canonical_role
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.times import TimeRangeError, parse_time

Fields = dict[str, Any]
"""A JSON object or a table's row, with its keys normalized."""

SYNONYMS = {
    "text": ("content", "value", "message", "body"),
    "role": ("from", "sender", "author"),
    "speaker": ("name",),
    "at": ("timestamp", "created_at", "create_time", "datetime", "date", "time"),
    "id": ("message_id", "turn_id"),
    "session_id": ("session", "conversation_id", "conversation", "chat_id", "thread_id"),
}
"""The other names that files use for each key of a turn, in order of preference."""

TEXT_KEYS = frozenset({"text", *SYNONYMS["text"]})

# A message may have one of these instead of a text.
_NON_TEXT_CONTENT_KEYS = ("tool_calls", "function_call", "refusal", "audio")
# has_answer is LongMemEval's answer key.
_IGNORED_KEYS = {*_NON_TEXT_CONTENT_KEYS, "tool_call_id", "weight", "annotations", "has_answer"}
_TEXT_PART_TYPES = ("text", "input_text", "output_text", None)
# Spaces and hyphens, or the point between a small letter and a capital.
_WORD_BREAK = re.compile(r"[\s-]+|(?<=[a-z])(?=[A-Z])")
_UNIX_TIME = re.compile(r"\d{9,}(\.\d+)?")


def normalize_key(name: str) -> str:
    """Return a key or a column's name in snake case, so that "Created At" and "createdAt" both give "created_at"."""
    return _WORD_BREAK.sub("_", name.strip()).lower()


def normalize_keys(record: object) -> Fields:
    """Return a JSON object with its keys in snake case. Raise `InvalidFileError` for any other value."""
    if not isinstance(record, dict):
        raise InvalidFileError(f"there is {type(record).__name__} where a JSON object should be")
    return {normalize_key(key): value for key, value in record.items()}


def require_list(record: Fields, key: str) -> list[Any]:
    """Return the list under a key. Raise `InvalidFileError` if there is none."""
    value = record.get(key)
    if not isinstance(value, list):
        raise InvalidFileError(f"it has no list of {key}")
    return value


def join_text_parts(parts: Iterable[object]) -> str:
    """Join the text parts of a message's content, leaving out pictures, tool calls and the model's thinking."""
    texts = []
    for part in parts:
        text = part
        if isinstance(part, dict) and part.get("type") in _TEXT_PART_TYPES:
            text = part.get("text")
        if isinstance(text, str) and text:
            texts.append(text)
    return "\n\n".join(texts)


def messages_to_turns(messages: Iterable[object], time_format: str | None) -> Iterator[Fields]:
    """Yield a turn for each message, except those that only call a tool or show a picture."""
    for message in messages:
        turn = message_to_turn(message, time_format)
        if turn is not None:
            yield turn


def message_to_turn(message: object, time_format: str | None) -> Fields | None:
    """Return the message as a turn, or None if it only calls a tool or shows a picture."""
    fields = normalize_keys(message)
    turn = {key: value for key, value in fields.items() if key not in _IGNORED_KEYS}
    if isinstance(turn.get("date"), str) and isinstance(turn.get("time"), str):
        turn["date"] += " " + turn.pop("time")
    _rename_synonyms(turn)

    if isinstance(turn.get("text"), list):
        turn["text"] = join_text_parts(turn["text"])
    if turn.get("text") == "":
        return None
    if turn.get("text") is None and any(fields.get(key) for key in _NON_TEXT_CONTENT_KEYS):
        return None

    if turn.get("role") is None and canonical_role(str(turn.get("speaker"))) in ROLES:
        turn["role"] = turn.pop("speaker")  # Some files name the role as the speaker, such as "Assistant".
    if canonical_role(str(turn.get("role"))) == "tool":
        turn.pop("speaker", None)  # It is the function's name, not a person's.

    if isinstance(turn.get("at"), str):
        turn["at"] = _parse_message_time(turn["at"], time_format)
    return turn


def _rename_synonyms(turn: Fields) -> None:
    """Fill each key that the turn lacks from the first of its synonyms that the turn has."""
    for key, synonyms in SYNONYMS.items():
        if turn.get(key) is not None:
            continue
        for synonym in synonyms:
            if synonym in turn:
                turn[key] = turn.pop(synonym)
                break


def _parse_message_time(text: str, time_format: str | None) -> datetime:
    """Parse a time in the given format. Without one, it must start with the year or be Unix time."""
    try:
        if time_format:
            return parse_time(datetime.strptime(text.strip(), time_format))  # noqa: DTZ007
        if _UNIX_TIME.fullmatch(text):
            return parse_time(float(text))
        return parse_time(text)
    except TimeRangeError as error:
        problem = str(error)
    except (ValueError, re.error):
        if time_format:
            problem = "does not fit --time-format"
        else:
            problem = "is not year-first; give its form, such as --time-format '%d/%m/%Y %H:%M'"
    raise InvalidFileError(f"its time {text[:40]!r} {problem}")
