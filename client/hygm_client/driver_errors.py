"""Translates the Bolt driver's exceptions into hygm's errors, and says which errors are worth a retry."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLError
from typing import Any

from neo4j.exceptions import AuthError, Neo4jError, ServiceUnavailable, SessionExpired
from tenacity import retry_if_exception_type, stop_after_delay, wait_random_exponential

from hygm_procedures.core import errors
from hygm_procedures.core.schema import KEY

RETRY_SECONDS = 120.0

_CODED_MESSAGE = re.compile(r"^\[(\w+)\] (.*)\s*\Z", re.MULTILINE)


@contextmanager
def translate_errors(uri: str = "the server") -> Iterator[None]:
    """Raise the driver's errors as hygm's. Any other, such as one in the caller's own Cypher, passes through."""
    try:
        yield
    except (ServiceUnavailable, SessionExpired) as error:
        raise errors.ServerUnavailableError(f"cannot reach Memgraph at {uri}; {_connection_advice(error)}") from None
    except Neo4jError as error:
        if hygm_error := _as_hygm_error(error, uri):
            raise hygm_error from None
        raise


def retry_options(seconds: float) -> dict[str, Any]:
    """Return tenacity's arguments for retrying that long. The driver does not retry a conflict in a procedure."""
    return {
        "retry": retry_if_exception_type((errors.WriteConflictError, errors.SidecarBusyError)),
        "wait": wait_random_exponential(multiplier=0.01, max=1),
        "stop": stop_after_delay(seconds),
        "reraise": True,
    }


def _as_hygm_error(error: Neo4jError, uri: str) -> errors.HygmError | None:
    """Return the hygm error that the server's error stands for, or None if it has nothing to do with hygm."""
    message = error.message or ""
    if match := _CODED_MESSAGE.search(message):
        code, problem = match.groups()
        if code in errors.BY_CODE:
            return errors.BY_CODE[code](problem)
    if isinstance(error, AuthError) or "Unauthenticated" in (error.code or ""):
        return errors.LoginFailedError(f"{uri} refused the login; check HYGM_USERNAME and HYGM_PASSWORD")
    if re.search(r"no procedure named '(hygm|corpus\.)", message):
        return errors.ModulesMissingError(
            "Memgraph has not loaded hygm's query modules; run `hygm install-modules DIR`, then "
            "`CALL mg.load_all();`, and see Memgraph's log if that does not help"
        )
    if "conflicting transactions" in message or "serialization error" in message.lower():
        return errors.WriteConflictError("another transaction wrote to the same nodes first; run this one again")
    if "unique constraint" in message and KEY in message:
        return errors.WriteConflictError("another transaction created the same node first; run this one again")
    if "Cannot get shared access" in message:
        return errors.WriteConflictError("Memgraph is locked by a change such as a new index; run the query again")
    return None


def _connection_advice(error: BaseException | None) -> str:
    """Return what to check after this failure to connect."""
    if "routing information" in str(error):
        return "a neo4j:// address must be a cluster's coordinator, so check it, or use bolt for a single server"
    while error:
        if isinstance(error, SSLError):
            return (
                "TLS failed, so check that TLS is enabled on the server, and trust its certificate with SSL_CERT_FILE"
            )
        error = error.__cause__
    return "check that it is running, and that --uri or HYGM_URI has the right port (and bolt+s for TLS)"
