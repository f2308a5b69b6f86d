"""Reads and writes users' files, with errors that name the file. Inside Memgraph, only a setting can name a file."""

import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from hygm_procedures.core.errors import InvalidFileError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read or decode the file into an `InvalidFileError`."""
    try:
        yield
    except OSError as error:
        raise InvalidFileError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise InvalidFileError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, without any byte order mark."""
    with reading(path):
        return path.read_text(encoding="utf-8-sig")


def read_json(path: Path) -> object:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path) -> object:
    """Return the value of the JSON text. `path` is only used in error messages."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidFileError(f"{path} is not JSON, at line {error.lineno} ({error.msg})") from None
    except RecursionError:
        raise InvalidFileError(f"{path} is nested too deeply") from None
    except ValueError:
        raise InvalidFileError(f"{path} has a number that is too long") from None


def write_text(path: Path, text: str) -> None:
    """Write the whole file. If that fails, any file that was already at the path is unchanged."""
    content = text.encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = Path(os.path.realpath(path))
        if path.exists() and not target.is_file():
            path.write_bytes(content)  # A pipe or a device must not be replaced.
        else:
            _replace_atomically(target, content)
    except OSError as error:
        advice = "; run this as its owner" if isinstance(error, PermissionError) else ""
        raise InvalidFileError(f"cannot write {path}: {error.strerror}{advice}") from None


def _replace_atomically(target: Path, content: bytes) -> None:
    """Write a temporary file beside the target, and then rename it to the target."""
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".hygm-{uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())  # Some file systems report a full disk only now.
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
