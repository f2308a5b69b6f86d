"""Guards standard output and error, so that a failed write never stops a command halfway through its work."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO


class _NeverFailingFile(io.FileIO):
    """A file whose writes never raise. It remembers the first failure, and discards all that is written after it."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Replace standard output and error with streams that never fail, and report lost output when the block ends.

    A reader that closed the pipe early, as `head` does, is not an error.
    """
    sys.stdout, output_file = _guard(sys.stdout)
    sys.stderr, _ = _guard(sys.stderr)
    try:
        yield
    finally:
        sys.stdout.flush()
        failure = None if output_file is None else output_file.failure
        if failure is not None and not isinstance(failure, BrokenPipeError):
            from hygm_procedures.core.errors import InvalidFileError

            raise InvalidFileError(f"cannot write to standard output: {failure.strerror}") from None


def _guard(stream: TextIO | None) -> tuple[TextIO, _NeverFailingFile | None]:
    """Return a UTF-8 stream to use instead of this one, and the file under it. A terminal is kept, and has no file."""
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return stream, None
    if stream is None:  # It was closed when the command started.
        file = _NeverFailingFile(os.devnull, "w")
    else:
        file = _NeverFailingFile(stream.fileno(), "w", closefd=False)
    guarded = io.TextIOWrapper(io.BufferedWriter(file), "utf-8", "backslashreplace", line_buffering=True)
    return guarded, file
