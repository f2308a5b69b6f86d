"""Runs the `hygm` command as a user would: in a process of its own, or, much faster, in this one."""

import io
import logging
import os
import signal
import subprocess
import sys
import warnings
from contextlib import contextmanager
from tempfile import TemporaryFile

import pytest

from hygm_client.__main__ import main


def hygm(*arguments, status=0, stdin="", **environment):
    """Run the command in a new process, check its exit status, and return its stdout followed by its stderr."""
    done = subprocess.run(
        [sys.executable, "-m", "hygm_client", *map(str, arguments)],
        env=os.environ | environment,
        input=stdin,
        capture_output=True,
        text=True,
    )
    return _checked(done.stdout + done.stderr, done.returncode, status)


def hygm_in_process(*arguments, status=0, stdin="", **environment):
    """Do what `hygm` does, through the same entry point, without the cost of starting Python.

    Use `hygm` where the process matters: for imports, signals, resource limits, `worker`, `serve`, and from threads.
    """
    with (
        TemporaryFile("w+", encoding="utf-8") as stdout,
        TemporaryFile("w+", encoding="utf-8") as stderr,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.setattr(sys, "argv", ["hygm", *map(str, arguments)])
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8"))
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        patch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it.
        patch.setattr(logging.root, "handlers", [])  # Without pytest's handlers, logged warnings go to stderr.
        with _warnings_to_stderr():
            exit_status = _run_main()
        sys.stderr.flush()
        stdout.seek(0)
        stderr.seek(0)
        output = stdout.read() + stderr.read()
    return _checked(output, exit_status, status)


def _run_main():
    """Call the entry point, and return the status that Python would exit with."""
    ctrl_c_handler = signal.getsignal(signal.SIGINT)
    try:
        main()
    except SystemExit as exiting:
        if isinstance(exiting.code, str):
            print(exiting.code, file=sys.stderr)
            return 1
        return exiting.code or 0
    finally:
        signal.signal(signal.SIGINT, ctrl_c_handler)
    return 0


@contextmanager
def _warnings_to_stderr():
    """Print the warnings that Python shows by default, which pytest would otherwise keep to itself."""
    with warnings.catch_warnings():
        for hidden in (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        warnings.showwarning = lambda message, *_: print(message, file=sys.stderr)
        yield


def _checked(output, exit_status, expected_status):
    assert exit_status == expected_status, output
    assert "Traceback" not in output
    return output
