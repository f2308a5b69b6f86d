"""The entry point of the `hygm` command."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hygm_client.terminal.interrupts import handle_ctrl_c
from hygm_client.terminal.streams import guarded_streams

_EXTRAS = {
    "client": {"ijson", "neo4j", "rich", "tenacity", "typer"},
    "sidecar": {"dateparser", "fastapi", "gliner2", "huggingface_hub", "torch", "transformers", "uvicorn"},
}


@contextmanager
def _naming_extras() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        from hygm_procedures.core.errors import MissingExtraError

        for extra, packages in _EXTRAS.items():
            if error.name in packages:
                raise MissingExtraError(f"{error.name} is missing; install hygm with its `{extra}` extra") from None
        raise


@contextmanager
def _naming_a_full_disk() -> Iterator[None]:
    """Users' files have errors of their own. This is for the temporary ones."""
    try:
        yield
    except OSError as error:
        from hygm_procedures.core.errors import InvalidFileError

        # tempfile tries a small write in each of its folders, and has no error number for finding them all full.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "No usable temporary directory" in str(error):
            raise InvalidFileError(
                f"cannot write {error.filename or 'a temporary file'}: {error.strerror}; free some space, or set TMPDIR"
            ) from None
        raise


def main() -> None:
    handle_ctrl_c()
    try:
        with guarded_streams(), _naming_extras(), _naming_a_full_disk():
            from hygm_client.cli import app

            app(prog_name="hygm")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from hygm_client.terminal.printing import plain
        from hygm_procedures.core.errors import HygmError

        if isinstance(error, HygmError):
            sys.exit("\n".join(f"[{error.code}] {plain(problem)}" for problem in error.problems))
        if type(error).__module__ == "neo4j.exceptions":
            sys.exit(f"Memgraph refused: {plain(getattr(error, 'message', None) or error)}")
        raise


if __name__ == "__main__":
    main()
