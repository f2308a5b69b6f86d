"""The JSON formats in which one record holds whole conversations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from hygm_client.readers.choices import Format
from hygm_client.readers.messages import Fields, fields, listed, text_in, turns_in
from hygm_client.readers.session import Session
from hygm_procedures.core.errors import InvalidFileError

_MARKS: dict[str, Format] = {
    "mapping": "chatgpt",
    "chat_messages": "claude",
    "haystack_sessions": "longmemeval",
    "conversations": "sharegpt",
    "messages": "openai",
}
_HAYSTACK = ("haystack_session_ids", "haystack_dates", "haystack_sessions")


def format_of(record: Fields) -> Format | None:
    return next((name for key, name in _MARKS.items() if key in record), None)


class Exports:
    """Reads the records of one file."""

    def __init__(self, time_format: str | None) -> None:
        self._time_format = time_format
        self._dates: dict[object, set[datetime | None]] = {}

    def sessions(self, kind: Format, record: Fields, name: str) -> list[Session]:
        """`name` is the id of one that has none."""
        if kind == "longmemeval":
            return list(self._haystack(record))
        own_id = _first(record, "session_id", "conversation_id", "uuid", "id")
        if kind == "chatgpt":
            turns = _chatgpt(record)
        elif kind == "claude":
            turns = _claude(record)
        else:
            turns = turns_in(listed(record, "conversations" if kind == "sharegpt" else "messages"), self._time_format)
        started_at = _first(record, "started_at", "create_time", "created_at")
        return [Session.of(name if own_id is None else own_id, started_at, turns)]

    def _haystack(self, question: Fields) -> Iterator[Session]:
        """In time order. An id that recurs with another date is another session, and gets that date added."""
        columns = [listed(question, key) for key in _HAYSTACK]
        if len(set(map(len, columns))) > 1 or not all(isinstance(each, list) for each in columns[2]):
            raise InvalidFileError(f"{', '.join(_HAYSTACK)} must be lists of one length")
        found = [Session.of(i, date or "", turns_in(each, None)) for i, date, each in zip(*columns, strict=True)]
        for session in sorted(found, key=lambda each: (each.started_at, str(each.session_id))):
            dates = self._dates.setdefault(session.session_id, set())
            if session.started_at not in dates:
                dated = f"{session.session_id}@{session.started_at:%Y-%m-%dT%H:%M}"
                yield replace(session, session_id=dated) if dates else session
                dates.add(session.started_at)


def _chatgpt(conversation: Fields) -> Iterator[Fields]:
    """What its page showed: the current branch, without hidden messages, reasoning or the tools' traffic."""
    if not isinstance(mapping := conversation.get("mapping"), dict) or not mapping:
        raise InvalidFileError("it has no mapping of messages")
    nodes = {key: fields(node) for key, node in mapping.items()}
    for node in _branch(nodes, conversation.get("current_node") or list(nodes)[-1], "parent"):
        message = fields(node.get("message") or {})
        author, content, metadata = (fields(message.get(key) or {}) for key in ("author", "content", "metadata"))
        if (
            author.get("role") in ("user", "assistant")
            and message.get("recipient") in ("all", None)
            and not metadata.get("is_visually_hidden_from_conversation")
            and content.get("parts")
            and (text := text_in(listed(content, "parts")))
        ):
            yield {"id": message.get("id"), "role": author["role"], "text": text, "at": message.get("create_time")}


def _claude(conversation: Fields) -> Iterator[Fields]:
    """Newer exports keep every branch, and name each message's parent."""
    messages = list(map(fields, listed(conversation, "chat_messages")))
    if messages and all(each.get("parent_message_uuid") for each in messages[1:]) and messages[1:]:
        by_id = {str(each.get("uuid")): each for each in messages}
        leaf = conversation.get("current_leaf_message_uuid") or list(by_id)[-1]
        messages = _branch(by_id, leaf, "parent_message_uuid")
    for message in messages:
        if text := text_in(listed(message, "content")) if message.get("content") else message.get("text"):
            role, at = message.get("sender"), message.get("created_at")
            yield {"id": message.get("uuid"), "role": role, "text": text, "at": at}


def _branch(nodes: Mapping[str, Fields], leaf: object, parent: str) -> list[Fields]:
    path: dict[str, Fields] = {}
    while (key := str(leaf)) in nodes and key not in path:
        path[key] = nodes[key]
        leaf = nodes[key].get(parent)
    if not path:
        raise InvalidFileError("its current message is not among its messages")
    return list(reversed(path.values()))


def _first(record: Fields, *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)
