"""Compares each user's graph with a fresh build from their stored extractions, and mends it.

A check runs here, on a copy in a temporary file, so Memgraph only streams rows. A repair runs inside Memgraph.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from neo4j.exceptions import Neo4jError

from hygm_client.admin.user_copy import UserCopy
from hygm_client.call import one_row
from hygm_client.client import Client
from hygm_client.terminal.printing import Track
from hygm_procedures.api.procedures.check import REPAIR, ProblemCount
from hygm_procedures.core import errors
from hygm_procedures.core.ids import Id, checked_id, parse_id
from hygm_procedures.core.schema import HYGM_LABEL, JOB, ORPHAN_OF, UserNames
from hygm_procedures.core.settings import Settings
from hygm_procedures.store.check.inspection import RELABELLING, USER_IS_MISSING, Inspection
from hygm_procedures.store.check.workspace import TEMPORARY_FILE, Workspace
from hygm_procedures.store.graph.search_terms import FoundByQuery
from hygm_procedures.store.graph.trash import Trash

_USERS = f"MATCH (n:{HYGM_LABEL}) WHERE NOT n:{JOB} RETURN DISTINCT coalesce(n.user_id, n.{ORPHAN_OF}) AS user_id"
_ADVICE = {USER_IS_MISSING: "a repair gives this memory a User node again, and `hygm forget --all` erases it"}


class Problem(ProblemCount):
    """It has `failed` when it is an error that stopped this user's check or repair."""

    user_id: Id
    advice: str | None = None
    failed: bool = False


class _NoSuchUserError(Exception):
    pass


def check(
    client: Client, user: Id | None = None, *, repair: bool = False, track: Track = lambda items, _: items
) -> Iterator[Problem]:
    """Yield one user's problems, or everyone's. With `repair`, each user's are mended in one transaction.

    One user's error becomes a problem of theirs, and the others are still checked. A `NewerFormatError` is also raised,
    at the end.
    """
    settings = Settings(label_prefix=client.label_prefix())
    users = _users(client) if user is None else [checked_id(user, "user")]
    newer_format = None
    for user_id in track(users, "Users"):
        found: dict[str, int] = {}
        failure = None
        try:
            with closing(Workspace(TEMPORARY_FILE)) as workspace:
                copy = _copy_user(client, UserNames(settings.label_prefix, user_id), workspace)
                found = _inspect(copy, settings, user_id, workspace)
                if found and repair:
                    found = _repair(client, user_id, copy, relabelling=RELABELLING in found) or found
        except _NoSuchUserError:
            if user is not None:
                raise errors.InvalidArgumentError(
                    f"hygm holds nothing on {user!r}; check the id, and whether it is an integer"
                ) from None
        except (errors.ServerUnavailableError, errors.LoginFailedError):
            raise
        except Exception as error:
            failure = f"could not be {'repaired' if found else 'checked'}: {_reason(error)}"
            if isinstance(error, errors.NewerFormatError):
                newer_format = error
        for problem, count in sorted(found.items()):
            yield Problem(user_id=user_id, problem=problem, count=count, advice=_ADVICE.get(problem))
        if failure:
            yield Problem(user_id=user_id, problem=failure, count=1, failed=True)
    if newer_format:
        raise newer_format


def _users(client: Client) -> list[Id]:
    users = []
    for row in client.query(_USERS):
        with suppress(ValueError):
            users.append(parse_id(row["user_id"]))
    return users


def _copy_user(client: Client, names: UserNames, workspace: Workspace) -> UserCopy:
    copy = client.transact(lambda transaction: UserCopy(transaction, names, workspace))
    if not any(HYGM_LABEL in node.labels() for node in copy.graph.nodes()):
        raise _NoSuchUserError
    return copy


def _inspect(copy: UserCopy, settings: Settings, user_id: Id, workspace: Workspace) -> dict[str, int]:
    user = FoundByQuery(user_id, tuple(copy.roots))
    return Inspection(copy.graph, settings, user, copy.graph.nodes(), workspace).run(Trash(), mend=False)


def _repair(client: Client, user_id: Id, copy: UserCopy, *, relabelling: bool) -> dict[str, int]:
    """The procedure starts from the nodes that were copied, and follows edges to any that have come since."""
    if relabelling:
        _finish_relabelling(client, user_id)
    call = one_row(REPAIR, user_id, nodes=[node.id for node in copy.graph.nodes()])
    repaired = client.run(replace(call, with_nodes=True))
    return {counted.problem: counted.count for counted in repaired.problems}


def _finish_relabelling(client: Client, user: Id) -> None:
    """It keeps entities' nodes, where a repair would make new ones. Damage may stop it."""
    with suppress(errors.UnexpectedError, errors.UnknownVersionError):
        while client.relabel(user).remaining:
            pass


def _reason(error: Exception) -> str:
    if isinstance(error, errors.HygmError):
        return str(error)
    if isinstance(error, Neo4jError):
        return f"Memgraph refused: {error.message}"
    if isinstance(error, sqlite3.OperationalError):
        return f"the temporary copy failed ({error}); set TMPDIR to a folder that has room"
    # Its message could quote what the user said.
    return str(errors.UnexpectedError(f"{type(error).__name__}; please report it"))
