"""Ctrl-C that does not wait for the server."""

import signal
from asyncio import CancelledError
from typing import NoReturn


class Interrupted(KeyboardInterrupt, CancelledError):  # noqa: N818
    """The driver drops its connection on a cancellation.

    On a plain KeyboardInterrupt it rolls back, and so first waits for the running call, which may be waiting for a
    hung sidecar. Memgraph rolls back the transaction of a connection that has gone.
    """


def interrupt(*_: object) -> NoReturn:
    """Handle a signal."""
    raise Interrupted


def handle_ctrl_c() -> None:
    """Leave the signal alone where it is ignored, as it is for a script's background job."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
