"""Reads the JSON formats in which one record holds one or more whole conversations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from hygm_client.readers.choices import Format
from hygm_client.readers.messages import Fields, join_text_parts, messages_to_turns, normalize_keys, require_list
from hygm_client.readers.session import Session
from hygm_procedures.core.errors import InvalidFileError

_FORMAT_BY_TYPICAL_KEY: dict[str, Format] = {
    "mapping": "chatgpt",
    "chat_messages": "claude",
    "haystack_sessions": "longmemeval",
    "conversations": "sharegpt",
    "messages": "openai",
}
_HAYSTACK_KEYS = ("haystack_session_ids", "haystack_dates", "haystack_sessions")


def detect_export_format(record: Fields) -> Format | None:
    """Return the format that the record's keys point to, or None if they point to none."""
    for key, export_format in _FORMAT_BY_TYPICAL_KEY.items():
        if key in record:
            return export_format
    return None


class ExportReader:
    """Turns the records of one file into sessions."""

    def __init__(self, time_format: str | None) -> None:
        self._time_format = time_format
        self._haystack_dates_by_id: dict[object, set[datetime | None]] = {}

    def sessions(self, export_format: Format, record: Fields, default_id: str) -> list[Session]:
        """Return the sessions of one record. A conversation that has no id gets `default_id`."""
        if export_format == "longmemeval":
            return list(self._new_haystack_sessions(record))
        if export_format == "chatgpt":
            turns = _chatgpt_turns(record)
        elif export_format == "claude":
            turns = _claude_turns(record)
        elif export_format == "sharegpt":
            turns = messages_to_turns(require_list(record, "conversations"), self._time_format)
        else:
            turns = messages_to_turns(require_list(record, "messages"), self._time_format)
        session_id = _first_value(record, "session_id", "conversation_id", "uuid", "id")
        if session_id is None:
            session_id = default_id
        started_at = _first_value(record, "started_at", "create_time", "created_at")
        return [Session.of(session_id, started_at, turns)]

    def _new_haystack_sessions(self, question: Fields) -> Iterator[Session]:
        """Yield the sessions of a LongMemEval question that have not been yielded before, in time order.

        An id that recurs with another date is another session, and gets that date added to its id.
        """
        for session in _haystack_sessions(question):
            earlier_dates = self._haystack_dates_by_id.setdefault(session.session_id, set())
            if session.started_at in earlier_dates:
                continue
            if earlier_dates:
                yield replace(session, session_id=f"{session.session_id}@{session.started_at:%Y-%m-%dT%H:%M}")
            else:
                yield session
            earlier_dates.add(session.started_at)


def _haystack_sessions(question: Fields) -> list[Session]:
    """Return all sessions of a LongMemEval question, in time order."""
    ids, dates, conversations = (require_list(question, key) for key in _HAYSTACK_KEYS)
    same_length = len(ids) == len(dates) == len(conversations)
    if not same_length or not all(isinstance(messages, list) for messages in conversations):
        raise InvalidFileError(f"{', '.join(_HAYSTACK_KEYS)} must be lists of one length")
    sessions = []
    for session_id, date, messages in zip(ids, dates, conversations, strict=True):
        # A missing date is passed as empty text so that it is refused, since the sessions are sorted by it.
        sessions.append(Session.of(session_id, date or "", messages_to_turns(messages, time_format=None)))
    return sorted(sessions, key=lambda session: (session.started_at, str(session.session_id)))


def _chatgpt_turns(conversation: Fields) -> Iterator[Fields]:
    """Yield the turns that ChatGPT's page showed: the current branch, without hidden messages, reasoning or tools."""
    mapping = conversation.get("mapping")
    if not isinstance(mapping, dict) or not mapping:
        raise InvalidFileError("it has no mapping of messages")
    nodes = {node_id: normalize_keys(node) for node_id, node in mapping.items()}
    leaf_id = conversation.get("current_node") or list(nodes)[-1]
    for node in _branch_ending_at(leaf_id, nodes, parent_key="parent"):
        message = _nested_object(node, "message")
        role = _nested_object(message, "author").get("role")
        content = _nested_object(message, "content")
        is_hidden = _nested_object(message, "metadata").get("is_visually_hidden_from_conversation")
        is_for_a_tool = message.get("recipient") not in ("all", None)
        if role not in ("user", "assistant") or is_for_a_tool or is_hidden or not content.get("parts"):
            continue
        text = join_text_parts(require_list(content, "parts"))
        if text:
            yield {"id": message.get("id"), "role": role, "text": text, "at": message.get("create_time")}


def _claude_turns(conversation: Fields) -> Iterator[Fields]:
    """Yield the turns of a Claude conversation's current branch, without the messages that have no text."""
    messages = [normalize_keys(message) for message in require_list(conversation, "chat_messages")]
    # Newer exports keep every branch, and name each message's parent.
    if len(messages) > 1 and all(message.get("parent_message_uuid") for message in messages[1:]):
        messages_by_id = {str(message.get("uuid")): message for message in messages}
        leaf_id = conversation.get("current_leaf_message_uuid") or list(messages_by_id)[-1]
        messages = _branch_ending_at(leaf_id, messages_by_id, parent_key="parent_message_uuid")
    for message in messages:
        text = message.get("text")
        if message.get("content"):
            text = join_text_parts(require_list(message, "content"))
        if text:
            yield {
                "id": message.get("uuid"),
                "role": message.get("sender"),
                "text": text,
                "at": message.get("created_at"),
            }


def _branch_ending_at(leaf_id: object, nodes: Mapping[str, Fields], parent_key: str) -> list[Fields]:
    """Return the nodes from the root of a tree of messages down to a leaf. It stops if the parents form a cycle."""
    branch: dict[str, Fields] = {}
    node_id = str(leaf_id)
    while node_id in nodes and node_id not in branch:
        branch[node_id] = nodes[node_id]
        node_id = str(nodes[node_id].get(parent_key))
    if not branch:
        raise InvalidFileError("its current message is not among its messages")
    return list(reversed(branch.values()))


def _nested_object(record: Fields, key: str) -> Fields:
    """Return the JSON object under a key, or an empty one if there is none."""
    return normalize_keys(record.get(key) or {})


def _first_value(record: Fields, *keys: str) -> Any:
    """Return the value of the first of these keys whose value is not None."""
    for key in keys:
        if record.get(key) is not None:
            return record[key]
    return None
