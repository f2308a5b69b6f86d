"""One call of a procedure, apart from how it is sent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Generic, Literal, TypeVar, cast

from pydantic import BaseModel

from hygm_client import lookups
from hygm_client.arguments import sendable
from hygm_procedures.core.ids import Id, anonymous_user, checked_id, second_anonymous_user
from hygm_procedures.core.job_states import JobState

T = TypeVar("T")
U = TypeVar("U")
R = TypeVar("R", bound=BaseModel)
Access = Literal["read", "write"]


class Nobody(Enum):
    """In place of a call's user: the procedure takes none. It is not None, which a caller can pass by mistake."""

    NOBODY = auto()


NOBODY = Nobody.NOBODY


@dataclass(frozen=True)
class Call(Generic[T]):
    """`arguments` are those that follow the user. A `read` does not write to the user's memory.

    The query finds by index all that the procedure would otherwise have to search for:

    - `owner` has the subqueries that find the nodes of the user or corpus. An `anonymous` call hands the procedure
      those nodes without the user's id.
    - The job nodes in `job_states` are passed last, narrowed by the condition `job_filter`.
    - `with_nodes` turns the vertex ids in the argument `nodes` into nodes.

    `deleting` names a further field, which lists edges and nodes that the query must delete. With `counting_queued`,
    the query fills in the field `queued`. `extra_parameters` are for the subqueries.
    """

    procedure: str
    access: Access
    user: Id | Nobody
    arguments: Mapping[str, Any]
    fields: Sequence[str]
    parse: Callable[[list[dict[str, Any]]], T]
    deleting: str | None = None
    owner: Callable[[str], dict[str, str]] = lookups.of_a_user
    anonymous: bool = False
    job_states: Sequence[JobState] = ()
    job_filter: str = "true"
    counting_queued: bool = False
    with_nodes: bool = False
    extra_parameters: Mapping[str, Any] = field(default_factory=dict)

    def query(self, prefix: str) -> str:
        subqueries, arguments = {}, [f"${name}" for name in self.arguments]
        if self.user is not NOBODY:
            subqueries = self.owner(prefix)
            arguments.insert(
                0, f"{{id: {'null' if self.anonymous else '$user'}, hygm_found: {' + '.join(subqueries)}}}"
            )
        if self.job_states:
            subqueries["found"] = lookups.jobs(self.job_filter, of_one_user=self.user is not NOBODY)
            arguments.append("found")
        if self.with_nodes:
            subqueries["found"] = "UNWIND $nodes AS i MATCH (n) WHERE id(n) = i RETURN collect(n)"
            arguments = ["found" if argument == "$nodes" else argument for argument in arguments]
        yields = ", ".join([*self.fields, self.deleting] if self.deleting else self.fields)
        call = f"CALL {self.procedure}({', '.join(arguments)}) YIELD {yields} RETURN {yields}"
        if not subqueries:
            return call
        clauses = [f"CALL {{ {subquery} AS {name} }}" for name, subquery in subqueries.items()]
        returned = list(self.fields)
        if self.counting_queued:
            clauses.append(f"CALL {{ {lookups.COUNT_QUEUED} AS waiting }}")
            returned[returned.index("queued")] = "waiting AS queued"
        clauses.append(f"CALL {{ WITH {', '.join(subqueries)} {call} }}")
        if self.deleting:
            clauses.append(f"CALL {{ WITH {self.deleting} UNWIND {self.deleting} AS old DETACH DELETE old }}")
        return f"{' '.join(clauses)} RETURN {', '.join(returned)}"

    def then(self, convert: Callable[[T], U]) -> "Call[U]":
        return replace(cast(Call[U], self), parse=lambda rows: convert(self.parse(rows)))

    def parameters(self) -> dict[str, Any]:
        given = {"job_states": self.job_states, **self.extra_parameters, **self.arguments}
        parameters = {name: sendable(value, name) for name, value in given.items()}
        if self.user is not NOBODY:
            parameters["user"] = checked_id(self.user, "corpus" if self.owner is lookups.of_a_corpus else "user")
        return parameters


def one(result: type[R], procedure: str, access: Access, user: Id | Nobody, /, **arguments: Any) -> Call[R]:
    fields = list(result.model_fields)
    return Call(procedure, access, user, arguments, fields, lambda rows: result.model_validate(rows[0]))


def many(result: type[R], procedure: str, user: Id | Nobody, /, **arguments: Any) -> Call[list[R]]:
    fields = list(result.model_fields)
    return Call(procedure, "read", user, arguments, fields, lambda rows: list(map(result.model_validate, rows)))


def in_a_session(
    result: type[R], procedure: str, access: Access, user: Id | None, session_id: Id, /, **arguments: Any
) -> Call[R]:
    """As `one`, for a procedure that takes a session next. With no user, that session has one of its own."""
    session_id = checked_id(session_id, "session_id")
    if user is not None:
        return one(result, procedure, access, user, session=session_id, **arguments)
    return replace(
        one(result, procedure, access, anonymous_user(session_id), session=session_id, **arguments),
        anonymous=True,
        owner=lookups.of_an_anonymous_user,
        extra_parameters={"second_user": second_anonymous_user(session_id)},
    )
