"""The record, which is what the readers of JSON and of tables split a file into."""

from typing import NamedTuple


class Record(NamedTuple):
    """One conversation, row or message of a file."""

    place: str
    """Where it is, such as "line 3". This is empty if the record is the whole file."""
    content: object
    """The parsed value, or an `InvalidFileError` if it could not be parsed, so that the rest can still be read."""
