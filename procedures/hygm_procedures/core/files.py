"""Reading and writing users' files, with errors that name them. Inside Memgraph, only a setting names one."""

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
    try:
        yield
    except OSError as error:
        raise InvalidFileError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise InvalidFileError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_text(path: Path) -> str:
    with reading(path):
        return path.read_text(encoding="utf-8-sig")


def read_json(path: Path) -> object:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidFileError(f"{path} is not JSON, at line {error.lineno} ({error.msg})") from None
    except RecursionError:
        raise InvalidFileError(f"{path} is nested too deeply") from None
    except ValueError:
        raise InvalidFileError(f"{path} has a number that is too long") from None


def write_text(path: Path, text: str) -> None:
    """Write the whole file, or leave what was at the path as it is."""
    content = text.encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = Path(os.path.realpath(path))
        if path.exists() and not target.is_file():
            path.write_bytes(content)  # A pipe or a device must not be replaced.
        else:
            _replace(target, content)
    except OSError as error:
        advice = "; run this as its owner" if isinstance(error, PermissionError) else ""
        raise InvalidFileError(f"cannot write {path}: {error.strerror}{advice}") from None


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".hygm-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())  # Some file systems report a full disk only now.
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
