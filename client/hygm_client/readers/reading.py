"""From a path to its sessions, a few at a time."""

import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from hygm_client.readers.choices import Choices, Format
from hygm_client.readers.exports import Exports, format_of
from hygm_client.readers.messages import SYNONYMS, Fields, fields, turns_in
from hygm_client.readers.records import Records, json_records
from hygm_client.readers.session import Session
from hygm_client.readers.sources import SUFFIXES, Source, sources_of
from hygm_client.readers.tables import csv_records, find_header
from hygm_procedures.core.errors import HygmError, InvalidFileError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.limits import TURN_CHARACTERS

_GATHERED_CHARACTERS = 2_000_000
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_COLUMNS = {name for key, synonyms in SYNONYMS.items() for name in (key, *synonyms)}
_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Reading:
    """`shown` stands for the path in messages and names, as for a copy of standard input."""

    path: Path
    choices: Choices = Choices()  # noqa: RUF009
    shown: str | None = None

    def sessions(self, skip: Callable[[str], None]) -> Iterator[Session]:
        """`skip` is told of each record or file that cannot be read, with its place and the cause."""
        files = 0
        with _naming(self.shown or str(self.path), skip):
            for source in sources_of(self.path, self.shown):
                files += 1
                with _naming(source.shown, skip), io.TextIOWrapper(source.open(), encoding="utf-8-sig") as stream:
                    for session in self._in_file(source, stream, skip):
                        yield replace(session, started_at=session.started_at or self.choices.started_at)
            if not files:
                raise InvalidFileError(f"it holds no file that ends in {', '.join(sorted(SUFFIXES))}")

    def _in_file(self, source: Source, stream: TextIO, skip: Callable[[str], None]) -> Iterator[Session]:
        name, exports = self.choices.session or source.name, Exports(self.choices.time_format)
        loose, number = _Loose(name, self.choices.time_format), 0
        for number, (place, record) in enumerate(self._records(source, stream), 1):
            with _naming(", ".join(filter(None, (source.shown, place))), skip):
                if isinstance(record, HygmError):
                    raise record
                given = fields({"messages": record} if isinstance(record, list) else record)
                if kind := self._format_of(given):
                    found = exports.sessions(kind, given, name if number == 1 else f"{name}-{number}")
                    yield from (session for session in found if session.turns)
                else:
                    yield from loose.add(given)
        if not number:
            raise InvalidFileError("it holds no messages")
        yield from loose.take()

    def _format_of(self, record: Fields) -> Format | None:
        """None for a lone message."""
        chosen = self.choices.format
        if chosen in ("chatgpt", "claude", "sharegpt", "longmemeval"):
            return chosen
        if record.keys() & {"text", *SYNONYMS["text"]} and not any(isinstance(v, list | dict) for v in record.values()):
            return None
        return format_of(record)

    def _records(self, source: Source, stream: TextIO) -> Records:
        chosen, columns, opening = self.choices.format, self.choices.columns, stream.read(4096)
        stream.seek(0)
        if opening.count("\0") > len(opening) / 10:
            raise InvalidFileError("it is not UTF-8 text; save it as UTF-8")
        if chosen is None and not _JSON.match(opening) and source.suffix not in (".json", *_LINES):
            if source.suffix and source.suffix not in SUFFIXES:
                raise InvalidFileError(f"hygm does not read {source.suffix} files; if it is text, give its --format")
            header = None if source.suffix in (".md", ".markdown") else find_header(stream, columns)
            is_table = header and len(_COLUMNS.intersection(header.names)) > 1
            chosen = "csv" if columns or source.suffix in (".csv", ".tsv") or is_table else "text"
        if chosen == "csv":
            yield from csv_records(stream, columns)
        elif chosen != "text":
            yield from json_records(stream, lines=source.suffix in _LINES)
        elif (text := stream.read(TURN_CHARACTERS + 1)).strip():
            yield "", {"role": "document", "text": text if text[TURN_CHARACTERS:] else text.strip()}


class _Loose:
    """Gathers messages that are records of their own into sessions, which may be interleaved."""

    def __init__(self, name: str, time_format: str | None) -> None:
        self._name = name
        self._time_format = time_format
        self._sessions: dict[Id, Session] = {}
        self._seen: dict[str, Counter[str]] = defaultdict(Counter)
        self._characters = 0

    def add(self, message: Fields) -> list[Session]:
        """Gives the sessions so far, once they are large."""
        for turn in turns_in([message], self._time_format):
            session_id = self._name if (own := turn.pop("session_id", None)) is None else own
            part = Session.of(session_id, None, [turn], self._seen[repr(session_id)])
            self._sessions.setdefault(part.session_id, part).turns.update(part.turns)
            self._characters += part.characters + 500
        return self.take() if self._characters > _GATHERED_CHARACTERS else []

    def take(self) -> list[Session]:
        taken, self._sessions, self._characters = list(self._sessions.values()), {}, 0
        return taken


def read_sessions(path: Path, choices: Choices = Choices()) -> list[Session]:  # noqa: B008
    """All of them, or an error that names each bad record."""
    bad: list[str] = []
    sessions = list(Reading(path, choices).sessions(bad.append))
    if bad:
        raise InvalidFileError(*bad)
    return sessions


@contextmanager
def _naming(place: str, skip: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except HygmError as error:
        skip(f"{place}: {'; '.join(error.problems)}")
    except UnicodeDecodeError:
        skip(f"{place}: it is not UTF-8 text; save it as UTF-8")
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        skip(f"{place}: it cannot be read ({getattr(error, 'strerror', None) or error})")
