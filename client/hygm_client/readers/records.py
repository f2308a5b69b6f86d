"""The records of a JSON file, one at a time. A record that cannot be read is given as its error."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

import ijson

from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.limits import RECORD_NESTING

# The compiled backends give up at half a surrogate pair, which real exports hold.
_IJSON = ijson.get_backend("python")
_UNCLOSED = re.compile(r"\[\s*\{?\s*\n")
_LONGEST_FIRST_LINE = 50_000_000
_DEPTH_CHANGES = {"start_array": 1, "start_map": 1, "end_array": -1, "end_map": -1}

Records = Iterator[tuple[str, object]]
"""Each with its place."""


def json_records(stream: TextIO, *, lines: bool) -> Records:
    """The items of a list, the lines of JSON Lines, or one object."""
    opening = stream.read(4096).lstrip()
    stream.seek(0)
    if opening.startswith("[") and (not lines or _UNCLOSED.match(opening)):
        yield from _items(stream)
        return
    first = stream.readline(_LONGEST_FIRST_LINE)
    if not lines and first.strip() and not isinstance(_parse(first), InvalidFileError):
        lines = True
    if lines:
        numbered = enumerate(chain([first], stream), 1)
        yield from ((f"line {number}", _parse(line, one_line=True)) for number, line in numbered if line.strip())
    else:
        yield "", _parse(first + stream.read())


def _items(stream: TextIO) -> Records:
    number = 0
    try:
        recoded = codecs.EncodedFile(stream.buffer, "utf-8", "utf-8-sig")
        for number, item in enumerate(_build_items(_IJSON.basic_parse(recoded, use_float=True)), 1):
            yield f"record {number}", item
    except (ijson.JSONError, json.JSONDecodeError) as error:
        place = f"after record {number} " if number else ""
        advice = "it may be cut short, or have a comment, a trailing comma or a number that is too long"
        yield "", InvalidFileError(f"it is not JSON {place}({str(error)[:80]}); {advice}")


def _build_items(events: Iterator[tuple[str, object]]) -> Iterator[object]:
    """Yield each item of a list. ijson's own `items` takes time by the square of the nesting."""
    next(events)  # The list's opening bracket.
    builder, depth, too_deep = ijson.ObjectBuilder(), 0, False
    for event, value in events:
        depth += _DEPTH_CHANGES.get(event, 0)
        if depth > RECORD_NESTING and not too_deep:
            too_deep = True
            yield InvalidFileError("it is nested too deeply")
        if depth >= 0 and not too_deep:
            builder.event(event, value)
        if depth == 0:
            if not too_deep:
                yield builder.value
            builder, too_deep = ijson.ObjectBuilder(), False


def _parse(text: str, *, one_line: bool = False) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if one_line else f"line {error.lineno}"
        return InvalidFileError(
            f"it is not JSON, at {place}, before {text[error.pos : error.pos + 20]!r} ({error.msg})"
        )
    except (RecursionError, ValueError):
        return InvalidFileError("it is nested too deeply, or has a number that is too long")
