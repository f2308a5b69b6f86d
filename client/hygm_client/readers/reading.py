"""Reads the sessions behind a path, a few at a time, and reports what it cannot read."""

import io
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from hygm_client.readers.choices import Choices, Format
from hygm_client.readers.exports import ExportReader, detect_export_format
from hygm_client.readers.file_types import NOT_UTF_8, read_records
from hygm_client.readers.messages import TEXT_KEYS, Fields, message_to_turn, normalize_keys
from hygm_client.readers.session import Session
from hygm_client.readers.sources import SUFFIXES, Source, list_sources
from hygm_procedures.core.errors import HygmError, InvalidFileError
from hygm_procedures.core.ids import Id

_MAX_BUFFERED_CHARACTERS = 2_000_000
# Added for each buffered turn, because even a short one takes memory.
_TURN_OVERHEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Reading:
    """A file, a zip or a folder, together with the choices for reading it. It can be read more than once."""

    path: Path
    choices: Choices = Choices()  # noqa: RUF009
    shown: str | None = None
    """A name to use instead of the path in messages and session ids, as for a copy of standard input."""

    def sessions(self, skip: Callable[[str], None]) -> Iterator[Session]:
        """Yield the sessions. For each record or file that cannot be read, call `skip` with its place and the cause."""
        has_files = False
        with _skip_on_error(self.shown or str(self.path), skip):
            for source in list_sources(self.path, self.shown):
                has_files = True
                with (
                    _skip_on_error(source.display_path, skip),
                    io.TextIOWrapper(source.open(), encoding="utf-8-sig") as stream,
                ):
                    for session in self._sessions_in_file(source, stream, skip):
                        yield replace(session, started_at=session.started_at or self.choices.started_at)
            if not has_files:
                raise InvalidFileError(f"it holds no file that ends in {', '.join(sorted(SUFFIXES))}")

    def _sessions_in_file(self, source: Source, stream: TextIO, skip: Callable[[str], None]) -> Iterator[Session]:
        """Yield the sessions of one file, whose records may be whole conversations or single messages."""
        default_id = self.choices.session or source.name
        export_reader = ExportReader(self.choices.time_format)
        single_messages = _MessageBuffer(default_id, self.choices.time_format)
        record_number = 0
        for place, record in read_records(stream, source.suffix, self.choices):
            record_number += 1
            full_place = f"{source.display_path}, {place}" if place else source.display_path
            with _skip_on_error(full_place, skip):
                fields = _fields_of_record(record)
                export_format = self._export_format_of(fields)
                if export_format is None:
                    single_messages.add(fields)
                    if single_messages.is_full():
                        yield from single_messages.take_sessions()
                else:
                    numbered_id = default_id if record_number == 1 else f"{default_id}-{record_number}"
                    for session in export_reader.sessions(export_format, fields, numbered_id):
                        if session.turns:
                            yield session
        if record_number == 0:
            raise InvalidFileError("it holds no messages")
        yield from single_messages.take_sessions()

    def _export_format_of(self, record: Fields) -> Format | None:
        """Return the format of a record that holds whole conversations, or None if it is a single message."""
        if self.choices.format in ("chatgpt", "claude", "sharegpt", "longmemeval"):
            return self.choices.format
        has_text = not TEXT_KEYS.isdisjoint(record)
        if has_text and not any(isinstance(value, list | dict) for value in record.values()):
            return None
        return detect_export_format(record)


def read_sessions(path: Path, choices: Choices = Choices()) -> list[Session]:  # noqa: B008
    """Return all sessions behind a path, or raise an `InvalidFileError` that names every bad record."""
    problems: list[str] = []
    sessions = list(Reading(path, choices).sessions(problems.append))
    if problems:
        raise InvalidFileError(*problems)
    return sessions


def _fields_of_record(record: object) -> Fields:
    """Return a record's fields, or raise it if it is an error. A bare list is taken as one conversation's messages."""
    if isinstance(record, HygmError):
        raise record
    if isinstance(record, list):
        return {"messages": record}
    return normalize_keys(record)


class _MessageBuffer:
    """Collects single messages into their sessions, which may be interleaved in the file."""

    def __init__(self, default_id: str, time_format: str | None) -> None:
        self._default_id = default_id
        self._time_format = time_format
        self._sessions: dict[Id, Session] = {}
        self._characters = 0
        # It is keyed by the id's repr, because an id that is not yet checked may be unhashable.
        self._occurrences_by_session: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, message: Fields) -> None:
        """Check a message, and add it to its session."""
        turn = message_to_turn(message, self._time_format)
        if turn is None:
            return
        session_id = turn.pop("session_id", None)
        if session_id is None:
            session_id = self._default_id
        one_turn = Session.of(session_id, None, [turn], self._occurrences_by_session[repr(session_id)])
        if one_turn.session_id in self._sessions:
            self._sessions[one_turn.session_id].turns.update(one_turn.turns)
        else:
            self._sessions[one_turn.session_id] = one_turn
        self._characters += one_turn.characters + _TURN_OVERHEAD_CHARACTERS

    def is_full(self) -> bool:
        return self._characters > _MAX_BUFFERED_CHARACTERS

    def take_sessions(self) -> list[Session]:
        """Return the sessions so far, and empty the buffer. Later messages of a session will form another part."""
        sessions = list(self._sessions.values())
        self._sessions = {}
        self._characters = 0
        return sessions


@contextmanager
def _skip_on_error(place: str, skip: Callable[[str], None]) -> Iterator[None]:
    """Catch an error in reading, and pass its place and cause to `skip` instead of raising it."""
    try:
        yield
    except HygmError as error:
        skip(f"{place}: {'; '.join(error.problems)}")
    except UnicodeDecodeError:
        skip(f"{place}: {NOT_UTF_8}")
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        skip(f"{place}: it cannot be read ({getattr(error, 'strerror', None) or error})")
