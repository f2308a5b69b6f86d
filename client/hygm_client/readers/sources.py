"""Lists the files to read behind a path: the file itself, or those in a folder or a zip."""

import gzip
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".md", ".markdown"}

# The files of a ChatGPT or Claude export that hold its conversations, and those that do not.
_CONVERSATIONS_FILE = re.compile(r"conversations(-\d+)?\.json")
_OTHER_EXPORT_FILE = re.compile(
    r"(users?|user_settings|projects|memories|message_feedback|model_comparisons|shared_conversations|shopping|sora"
    r"|group_chats|export_manifest)\.json"
)


class Source(NamedTuple):
    """One file to read, which may be gzipped or inside a zip."""

    display_path: str
    """What error messages call it."""
    name: str
    """Its relative path without a suffix, which is the id of a session that has none."""
    suffix: str
    open: Callable[[], IO[bytes] | Any]


def list_sources(path: Path, display_name: str | None = None) -> Iterator[Source]:
    """Yield the files behind a path, in order of name. `display_name` replaces the name of a single file."""
    if not path.is_dir():
        yield from _sources_in_file(path, PurePath(display_name or path.name), display_name or str(path))
        return
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        is_wanted = _is_readable(_without_gz(name)) or file.suffix.lower() == ".zip"
        if is_wanted and file.is_file() and not _is_other_export_file(file):
            yield from _sources_in_file(file, name, str(file))


def _sources_in_file(path: Path, name: PurePath, display_path: str) -> Iterator[Source]:
    """Yield the file itself, or the members of a zip. A file with no suffix is a zip if its content is."""
    suffix = name.suffix.lower()
    if suffix == ".zip" or (not suffix and zipfile.is_zipfile(path)):
        yield from _sources_in_zip(path, display_path)
    elif suffix == ".gz":
        yield _source(display_path, _without_gz(name), partial(gzip.open, path, "rb"))
    else:
        yield _source(display_path, name, partial(open, path, "rb"))


def _sources_in_zip(path: Path, display_path: str) -> Iterator[Source]:
    """Yield an export's files of conversations if the zip has any, and otherwise all of its readable members."""
    with zipfile.ZipFile(path) as archive:
        readable = sorted(member for member in archive.namelist() if _is_readable(PurePath(member)))
        conversations = [member for member in readable if _CONVERSATIONS_FILE.fullmatch(PurePath(member).name)]
        for member in conversations or readable:
            yield _source(f"{display_path}:{member}", PurePath(member), partial(archive.open, member))


def _source(display_path: str, name: PurePath, opener: Callable[[], Any]) -> Source:
    return Source(display_path, name.with_suffix("").as_posix(), name.suffix.lower(), opener)


def _is_readable(name: PurePath) -> bool:
    """Return whether a file has a suffix that we read, and is neither hidden nor in a hidden folder."""
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
    return not is_hidden and name.suffix.lower() in SUFFIXES


def _is_other_export_file(file: Path) -> bool:
    """Return whether the file is one of an export's files that hold no conversations, such as user.json."""
    if not _OTHER_EXPORT_FILE.fullmatch(file.name):
        return False
    return any(file.parent.glob("conversations*.json"))


def _without_gz(name: PurePath) -> PurePath:
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name
