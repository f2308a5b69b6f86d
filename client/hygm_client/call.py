"""One call of a procedure as a value: its Cypher, its parameters and how to read its rows. A client sends it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Generic, TypeVar, cast

from hygm_client import lookups
from hygm_client.arguments import sendable
from hygm_procedures.api.procedures.declaration import OBSOLETE, Procedure, ResultType
from hygm_procedures.core.ids import Id, anonymous_user, checked_id, second_anonymous_user
from hygm_procedures.core.job_states import JobState

T = TypeVar("T")
U = TypeVar("U")


class Nobody(Enum):
    """Stands for the user of a procedure that takes none. It is not None, which a caller can pass by mistake."""

    NOBODY = auto()


NOBODY = Nobody.NOBODY


@dataclass(frozen=True)
class Call(Generic[T]):
    """A procedure with its user, and the `arguments` that follow the user.

    A procedure cannot use indexes, so the query finds for it all that it would otherwise have to search for:

    - `find_owner` gives the subqueries that find the nodes of the user or corpus. An `anonymous` call passes the
      procedure those nodes without the user's id.
    - The job nodes in `job_states` that meet the condition `job_filter` are passed as the last argument.
    - With `with_nodes`, the vertex ids in the argument `nodes` are passed as nodes.
    - With `counts_queued`, the query fills in the field `queued`.

    `extra_parameters` are the parameters that only those subqueries use. A benchmark turns `deletes_obsolete` off, to
    time a procedure apart from its deleting.
    """

    procedure: Procedure[Any]
    user: Id | Nobody
    arguments: Mapping[str, Any]
    parse: Callable[[list[dict[str, Any]]], T]
    find_owner: Callable[[str], dict[str, str]] = lookups.of_a_user
    anonymous: bool = False
    job_states: Sequence[JobState] = ()
    job_filter: str = "true"
    with_nodes: bool = False
    counts_queued: bool = False
    deletes_obsolete: bool = True
    extra_parameters: Mapping[str, Any] = field(default_factory=dict)

    def query(self, label_prefix: str) -> str:
        """Return the Cypher: the lookups, then the procedure, and then any deleting that it has left to the query."""
        subqueries, arguments = self._lookups_and_arguments(label_prefix)
        fields = list(self.procedure.result.model_fields)
        yielded = ", ".join([*fields, OBSOLETE] if self.procedure.deletes else fields)
        call = f"CALL {self.procedure.name_for_clients}({', '.join(arguments)}) YIELD {yielded} RETURN {yielded}"
        if not subqueries:
            return call

        clauses = [f"CALL {{ {subquery} AS {name} }}" for name, subquery in subqueries.items()]
        if self.counts_queued:
            clauses.append(f"CALL {{ {lookups.COUNT_QUEUED} AS waiting }}")
            fields[fields.index("queued")] = "waiting AS queued"
        clauses.append(f"CALL {{ WITH {', '.join(subqueries)} {call} }}")
        if self.procedure.deletes and self.deletes_obsolete:
            clauses.append(f"CALL {{ WITH {OBSOLETE} UNWIND {OBSOLETE} AS old DETACH DELETE old }}")
        return f"{' '.join(clauses)} RETURN {', '.join(fields)}"

    def _lookups_and_arguments(self, label_prefix: str) -> tuple[dict[str, str], list[str]]:
        """Return the subqueries by the name of their result, and the Cypher for each of the procedure's arguments."""
        subqueries: dict[str, str] = {}
        arguments = [f"${name}" for name in self.arguments]
        if self.user is not NOBODY:
            subqueries = self.find_owner(label_prefix)
            user_id = "null" if self.anonymous else "$user"
            arguments.insert(0, f"{{id: {user_id}, hygm_found: {' + '.join(subqueries)}}}")
        if self.job_states:
            subqueries["found"] = lookups.jobs(self.job_filter, of_one_user=self.user is not NOBODY)
            arguments.append("found")
        if self.with_nodes:
            subqueries["found"] = "UNWIND $nodes AS i MATCH (n) WHERE id(n) = i RETURN collect(n)"
            arguments[arguments.index("$nodes")] = "found"
        return subqueries, arguments

    def parameters(self) -> dict[str, Any]:
        values = {"job_states": self.job_states, **self.extra_parameters, **self.arguments}
        parameters = {name: sendable(value, name) for name, value in values.items()}
        if self.user is not NOBODY:
            parameters["user"] = checked_id(self.user, "corpus" if self.find_owner is lookups.of_a_corpus else "user")
        return parameters

    def then(self, convert: Callable[[T], U]) -> "Call[U]":
        """Return the same call, with its result passed through `convert`."""
        return replace(cast(Call[U], self), parse=lambda rows: convert(self.parse(rows)))


def all_rows(procedure: Procedure[ResultType], user: Id | Nobody, /, **arguments: Any) -> Call[list[ResultType]]:
    """Return a call that gives all of the procedure's rows. The `arguments` must be in the procedure's order."""
    return Call(procedure, user, arguments, lambda rows: [_parse_row(procedure.result, row) for row in rows])


def _parse_row(result_type: type[ResultType], row: dict[str, Any]) -> ResultType:
    """Return a row as a result. A field that an older query module lacks comes as null, and gets its default."""
    fields = result_type.model_fields
    values = {name: value for name, value in row.items() if value is not None or fields[name].is_required()}
    return result_type.model_validate(values)


def one_row(procedure: Procedure[ResultType], user: Id | Nobody, /, **arguments: Any) -> Call[ResultType]:
    """Return a call of a procedure that always yields exactly one row."""
    return all_rows(procedure, user, **arguments).then(lambda rows: rows[0])


def session_rows(
    procedure: Procedure[ResultType], user: Id | None, session_id: Id, /, **arguments: Any
) -> Call[list[ResultType]]:
    """Return a call of a procedure that takes a user and then a session. With no user, the session has its own."""
    session_id = checked_id(session_id, "session_id")
    if user is not None:
        return all_rows(procedure, user, session=session_id, **arguments)
    return replace(
        all_rows(procedure, anonymous_user(session_id), session=session_id, **arguments),
        anonymous=True,
        find_owner=lookups.of_an_anonymous_user,
        extra_parameters={"second_user": second_anonymous_user(session_id)},
    )


def session_row(
    procedure: Procedure[ResultType], user: Id | None, session_id: Id, /, **arguments: Any
) -> Call[ResultType]:
    """Return the same as `session_rows`, for a procedure that always yields exactly one row."""
    return session_rows(procedure, user, session_id, **arguments).then(lambda rows: rows[0])
