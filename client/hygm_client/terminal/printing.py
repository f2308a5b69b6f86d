"""Prints lines of text. Control characters are escaped, so that what users wrote cannot control the terminal."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""A function that takes items and a description, and yields the items. It may show progress while it does."""

# Control characters other than tab and newline, lone surrogates, and the marks that change the direction of text.
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Return the text with each control character replaced by its Python escape sequence."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0]).strip("'"), text)


def say(text: str) -> None:
    """Print a command's result to standard output."""
    print(escape_controls(text), flush=True)


def note(text: str) -> None:
    """Print a remark to standard error, to keep it apart from the result, which may be JSON."""
    print(escape_controls(text), file=sys.stderr)


def warn(text: str) -> None:
    """Print a warning to standard error."""
    note(f"warning: {text}")
