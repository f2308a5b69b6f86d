"""Works out whether a file is JSON, a table or plain text, and splits it into records."""

import re
from collections.abc import Iterator
from typing import Literal, TextIO

from hygm_client.readers.choices import Choices
from hygm_client.readers.json_records import read_json_records
from hygm_client.readers.messages import SYNONYMS
from hygm_client.readers.record import Record
from hygm_client.readers.sources import SUFFIXES
from hygm_client.readers.tables import find_header, read_csv_records
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.limits import TURN_CHARACTERS

NOT_UTF_8 = "it is not UTF-8 text; save it as UTF-8"

_FileType = Literal["json", "csv", "text"]
_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
# The start of an object, or of a list that is empty or holds objects or lists.
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_KNOWN_COLUMNS = set(SYNONYMS).union(*SYNONYMS.values())


def read_records(stream: TextIO, suffix: str, choices: Choices) -> Iterator[Record]:
    """Return an iterator over the records of a file, whatever its type."""
    file_type = _detect_file_type(stream, suffix, choices)
    if file_type == "json":
        return read_json_records(stream, is_json_lines=suffix in _JSON_LINES_SUFFIXES)
    if file_type == "csv":
        return read_csv_records(stream, choices.columns)
    return _read_document(stream)


def _detect_file_type(stream: TextIO, suffix: str, choices: Choices) -> _FileType:
    """Decide from the chosen format, the file's start and its suffix. The stream is left at its start."""
    opening = stream.read(4096)
    stream.seek(0)
    if opening.count("\0") > len(opening) / 10:  # UTF-16, or a binary file.
        raise InvalidFileError(NOT_UTF_8)
    if choices.format in ("csv", "text"):
        return choices.format
    if choices.format is not None or _JSON_START.match(opening) or suffix in (".json", *_JSON_LINES_SUFFIXES):
        return "json"
    if suffix and suffix not in SUFFIXES:
        raise InvalidFileError(f"hygm does not read {suffix} files; if it is text, give its --format")
    if choices.columns or suffix in (".csv", ".tsv"):
        return "csv"
    if suffix in (".md", ".markdown"):
        return "text"
    header = find_header(stream, choices.columns)
    if header is not None and len(_KNOWN_COLUMNS.intersection(header.names)) > 1:
        return "csv"
    return "text"


def _read_document(stream: TextIO) -> Iterator[Record]:
    """Yield a text file as one message, unless it is blank."""
    text = stream.read(TURN_CHARACTERS + 1)
    if not text.strip():
        return
    # A text that is too long is not stripped, or the part that was read could pass the limit as if it were whole.
    if len(text) <= TURN_CHARACTERS:
        text = text.strip()
    yield Record("", {"role": "document", "text": text})
