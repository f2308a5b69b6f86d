"""The driver's exceptions as ours, and which of them are worth another try."""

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

_CODED = re.compile(r"^\[(\w+)\] (.*)\s*\Z", re.MULTILINE)


@contextmanager
def translate_errors(uri: str = "the server") -> Iterator[None]:
    """An error that is not about hygm, such as one in the caller's own Cypher, passes through."""
    try:
        yield
    except (ServiceUnavailable, SessionExpired) as error:
        raise errors.ServerUnavailableError(f"cannot reach Memgraph at {uri}; {_advice(error)}") from None
    except Neo4jError as error:
        if ours := _ours(error, uri):
            raise ours from None
        raise


def retry_options(seconds: float) -> dict[str, Any]:
    """Arguments for tenacity. Drivers do not retry a conflict that a procedure raises."""
    return {
        "retry": retry_if_exception_type((errors.WriteConflictError, errors.SidecarBusyError)),
        "wait": wait_random_exponential(multiplier=0.01, max=1),
        "stop": stop_after_delay(seconds),
        "reraise": True,
    }


def _ours(error: Neo4jError, uri: str) -> errors.HygmError | None:
    message = error.message or ""
    if (coded := _CODED.search(message)) and coded[1] in errors.BY_CODE:
        return errors.BY_CODE[coded[1]](coded[2])
    if isinstance(error, AuthError) or "Unauthenticated" in (error.code or ""):
        return errors.LoginFailedError(f"{uri} refused the login; check HYGM_USERNAME and HYGM_PASSWORD")
    if re.search(r"no procedure named '(hygm|corpus\.)", message):
        return errors.ModulesMissingError(
            "Memgraph has not loaded hygm's query modules; run `hygm install-modules DIR`, then "
            "`CALL mg.load_all();`, and see Memgraph's log if that does not help"
        )
    if re.search(r"procedure named '(hygm|corpus\.).*' has no result field", message):
        return errors.ModulesMissingError(
            "hygm's query modules are older than this client; run `hygm install-modules DIR`, then "
            "`CALL mg.load_all();`"
        )
    if "conflicting transactions" in message or "serialization error" in message.lower():
        return errors.WriteConflictError("another transaction wrote to the same nodes first; run this one again")
    if "unique constraint" in message and KEY in message:
        return errors.WriteConflictError("another transaction created the same node first; run this one again")
    if "Cannot get shared access" in message:
        return errors.WriteConflictError("Memgraph is held by a change such as a new index; run this one again")
    return None


def _advice(error: BaseException | None) -> str:
    if "routing information" in str(error):
        return "only a cluster's coordinator answers at a neo4j address, so check it, or use bolt for a single server"
    while error:
        if isinstance(error, SSLError):
            return "TLS failed, so check that it has TLS on, and trust its certificate with SSL_CERT_FILE"
        error = error.__cause__
    return "check that it is running, and that --uri or HYGM_URI has its port, and bolt+s if it uses TLS"
