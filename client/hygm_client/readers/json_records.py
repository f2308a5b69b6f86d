"""Splits a JSON or JSON Lines file into records, without holding a long list in memory."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

import ijson

from hygm_client.readers.record import Record
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.limits import RECORD_NESTING

# The compiled backends give up at half a surrogate pair, which real exports hold.
_IJSON = ijson.get_backend("python")
# A first line of only `[` or `[{`, which cannot be a line of JSON Lines.
_MULTILINE_LIST_START = re.compile(r"\[\s*\{?\s*\n")
_LONGEST_FIRST_LINE = 50_000_000
_DEPTH_CHANGE_BY_EVENT = {"start_array": 1, "start_map": 1, "end_array": -1, "end_map": -1}


def read_json_records(stream: TextIO, *, is_json_lines: bool) -> Iterator[Record]:
    """Yield the items of a list, the lines of JSON Lines, or the file's one object.

    `is_json_lines` says what the file's name suggests. The content overrules it where it clearly differs.
    """
    opening = stream.read(4096).lstrip()
    stream.seek(0)
    if opening.startswith("[") and (not is_json_lines or _MULTILINE_LIST_START.match(opening)):
        yield from _read_list(stream)
        return
    first_line = stream.readline(_LONGEST_FIRST_LINE)
    if is_json_lines or _is_complete_json(first_line):
        for number, line in enumerate(chain([first_line], stream), 1):
            if line.strip():
                yield Record(f"line {number}", _parse_or_error(line, is_one_line=True))
    else:
        yield Record("", _parse_or_error(first_line + stream.read()))


def _read_list(stream: TextIO) -> Iterator[Record]:
    """Yield each item of a file that is one JSON list. A syntax error ends it, with an error as the last record."""
    number = 0
    try:
        bytes_without_bom = codecs.EncodedFile(stream.buffer, "utf-8", "utf-8-sig")
        events = _IJSON.basic_parse(bytes_without_bom, use_float=True)
        for item in _build_items(events):
            number += 1
            yield Record(f"record {number}", item)
    except (ijson.JSONError, json.JSONDecodeError) as error:
        place = f"after record {number} " if number else ""
        advice = "it may be cut short, or have a comment, a trailing comma or a number that is too long"
        yield Record("", InvalidFileError(f"it is not JSON {place}({str(error)[:80]}); {advice}"))


def _build_items(events: Iterator[tuple[str, object]]) -> Iterator[object]:
    """Yield each item of a list from the parser's events, or an error for an item that is nested too deeply.

    ijson's own `items` is not used, because its time grows with the square of the nesting.
    """
    next(events)  # The list's opening bracket.
    builder = ijson.ObjectBuilder()
    depth = 0  # It is 0 between items, and -1 after the list's closing bracket.
    too_deep = False
    for event, value in events:
        depth += _DEPTH_CHANGE_BY_EVENT.get(event, 0)
        if depth > RECORD_NESTING and not too_deep:
            too_deep = True
            yield InvalidFileError("it is nested too deeply")
        if depth >= 0 and not too_deep:
            builder.event(event, value)
        if depth == 0:
            if not too_deep:
                yield builder.value
            builder = ijson.ObjectBuilder()
            too_deep = False


def _is_complete_json(text: str) -> bool:
    return not isinstance(_parse_or_error(text), InvalidFileError)


def _parse_or_error(text: str, *, is_one_line: bool = False) -> object:
    """Return the parsed JSON, or return (not raise) an `InvalidFileError` that says what is wrong with it."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if is_one_line else f"line {error.lineno}"
        next_characters = text[error.pos : error.pos + 20]
        return InvalidFileError(f"it is not JSON, at {place}, before {next_characters!r} ({error.msg})")
    except (RecursionError, ValueError):
        return InvalidFileError("it is nested too deeply, or has a number that is too long")
