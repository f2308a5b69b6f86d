"""What `hygm ingest` and `hygm preview` share: the options of a file, and opening it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from hygm_client.readers import Reading

File = Annotated[Path, typer.Argument(metavar="FILE", help="A file, a zip, a folder, or - for standard input.")]
Format = Annotated[
    Literal["chatgpt", "claude", "openai", "sharegpt", "longmemeval", "csv", "text"] | None,
    typer.Option(help="[default: recognised from its shape]"),
]
SessionName = Annotated[str | None, typer.Option(help="For messages with no session id. [default: the file's name]")]
StartedAt = Annotated[str | None, typer.Option(help="For sessions with no time. [default: now]")]
TimeFormat = Annotated[str | None, typer.Option(help="For times that are not year-first, such as '%d/%m/%Y %H:%M'.")]
Column = Annotated[str | None, typer.Option(metavar="NAME", help="In a CSV file. [default: by its header]")]

_COLUMNS = {"text": "text", "role": "role", "speaker": "speaker", "time": "at", "id": "id", "session": "session_id"}


@contextmanager
def opened(file: Path, given: dict[str, Any]) -> Iterator["Reading"]:
    """`given` has the command's parameters. Standard input is copied, so that it can be read twice."""
    from hygm_client.readers import Choices, Reading
    from hygm_procedures.core.errors import InvalidFileError
    from hygm_procedures.core.times import parse_time

    try:
        started_at = given["started_at"] and parse_time(given["started_at"])
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--started-at") from None
    if given["session"] and file.is_dir():
        raise typer.BadParameter("it would make one session of all the folder's files", param_hint="--session")
    columns = {key: name for option, key in _COLUMNS.items() if (name := given[f"{option}_column"])}
    choices = Choices(given["format"], given["session"], started_at, given["time_format"], columns)
    if file != Path("-"):
        yield Reading(file, choices)
        return
    if sys.stdin is None:
        raise InvalidFileError("standard input is closed; pipe a file to it, or name one")
    with TemporaryDirectory(prefix="hygm-") as folder:
        with (Path(folder) / "stdin").open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        yield Reading(Path(copy.name), choices, "stdin")
