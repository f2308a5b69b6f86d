"""The rows of a CSV file, as messages."""

import csv
from collections.abc import Mapping
from itertools import islice, zip_longest
from typing import NamedTuple, TextIO

from hygm_client.readers.messages import SYNONYMS, key_of
from hygm_client.readers.records import Records
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.limits import TURN_CHARACTERS

_TITLE_LINES = 30


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def find_header(stream: TextIO, columns: Mapping[str, str]) -> Header | None:
    """The first line that names the text's column, read with the delimiter that gives it the most."""
    wanted = {key_of(columns["text"])} if "text" in columns else {"text", *SYNONYMS["text"]}
    lines = list(islice(iter(lambda: stream.readline(10_000), ""), _TITLE_LINES))
    stream.seek(0)
    found = [
        Header(number, delimiter, names)
        for number, line in enumerate(lines, 1)
        for delimiter in ",;\t|"
        if wanted.intersection(names := list(map(key_of, next(csv.reader([line], delimiter=delimiter), []))))
    ]
    # A title such as "Message" can pass for a header of one column.
    return max(found, key=lambda each: (sum(map(bool, each.names)) > 1, -each.line, len(each.names)), default=None)


def csv_records(stream: TextIO, columns: Mapping[str, str]) -> Records:
    if not (header := find_header(stream, columns)):
        raise InvalidFileError("no header names a column of text; name it with --text-column")
    keys = _keys(header.names, columns)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * TURN_CHARACTERS))
    rows = csv.reader(islice(stream, header.line, None), delimiter=header.delimiter, strict=True, skipinitialspace=True)
    while True:
        place = f"line {header.line + rows.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            yield place, InvalidFileError(f"{error}; a quote may be unclosed, or not doubled")
            continue
        if any(cells[len(keys) :]) or (any(cells) and len(cells) < len(list(filter(None, keys)))):
            yield place, InvalidFileError(f"it has {len(cells)} cells, and the header {len(keys)}; check its quotes")
        elif any(cells) and list(map(key_of, cells)) != header.names:
            yield place, {key: cell for key, cell in zip_longest(keys, cells) if key and cell}


def _keys(names: list[str], columns: Mapping[str, str]) -> list[str]:
    """A column that has been chosen for a key takes it from any that has that name."""
    chosen = {key_of(name): key for key, name in columns.items()}
    if absent := chosen.keys() - set(names):
        raise InvalidFileError(f"it has no column {min(absent)!r}; its columns are {', '.join(names)}")
    keys = [chosen.get(name) or (f"column {name}" if name in columns else name) for name in names]
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise InvalidFileError(f"two columns are called {twice!r}; rename one")
    return keys
