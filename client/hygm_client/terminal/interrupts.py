"""Makes Ctrl-C stop a command at once, without waiting for the server."""

import signal
from asyncio import CancelledError
from typing import NoReturn


class Interrupted(KeyboardInterrupt, CancelledError):  # noqa: N818
    """A KeyboardInterrupt that the driver treats as a cancellation, so that it drops its connection.

    On a plain KeyboardInterrupt the driver rolls back, and so first waits for the running call, which may be waiting
    for a hung sidecar. Dropping the connection is safe, because Memgraph then rolls back its transaction.
    """


def raise_interrupted(*_: object) -> NoReturn:
    """Raise `Interrupted`. This is a handler for `signal.signal`."""
    raise Interrupted


def handle_ctrl_c() -> None:
    """Make Ctrl-C raise `Interrupted`, unless the signal is ignored, as it is for a script's background job."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, raise_interrupted)
