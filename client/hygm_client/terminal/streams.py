"""The command's standard output and error, whose failure never stops it halfway through its work."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO


class _Sink(io.FileIO):
    """Remembers the first write that fails, and drops all that follows."""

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
    """Report lost output once the command has finished. A reader that left early, as `head` does, is no error."""
    sys.stdout, output = _guard(sys.stdout)
    sys.stderr, _ = _guard(sys.stderr)
    try:
        yield
    finally:
        sys.stdout.flush()
        if output and output.failure and not isinstance(output.failure, BrokenPipeError):
            from hygm_procedures.core.errors import InvalidFileError

            raise InvalidFileError(f"cannot write to standard output: {output.failure.strerror}") from None


def _guard(stream: TextIO | None) -> tuple[TextIO, _Sink | None]:
    """A stream is None if it was closed when the command started."""
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return stream, None
    sink = _Sink(stream.fileno(), "w", closefd=False) if stream else _Sink(os.devnull, "w")
    return io.TextIOWrapper(io.BufferedWriter(sink), "utf-8", "backslashreplace", line_buffering=True), sink
