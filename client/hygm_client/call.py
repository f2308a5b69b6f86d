"""One call of a procedure, apart from how it is sent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar, cast

from pydantic import BaseModel

from hygm_client.sending import sendable as _sendable
from hygm_procedures.errors import InvalidArgumentError
from hygm_procedures.extraction.values import Id, parse_id
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.jobs import State
from hygm_procedures.store.schema import JOB, OURS

T = TypeVar("T")
U = TypeVar("U")
R = TypeVar("R", bound=BaseModel)
Access = Literal["read", "write", "create"]


@dataclass(frozen=True)
class Call(Generic[T]):
    """A `read` does not write to the user's memory, and a `create` may be its first write.

    `arguments` are those that follow the user.
    `deleting` names a further field, which lists edges and nodes that the query must delete. The job nodes in
    `job_states` are passed last, which spares the procedure a scan. `with_nodes` turns the vertex ids in the argument
    `nodes` into nodes. `owner` is the label and the property by which `user` is found, which for a corpus is its name.
    """

    procedure: str
    access: Access
    user: Id | None
    arguments: Mapping[str, Any]
    fields: Sequence[str]
    parse: Callable[[list[dict[str, Any]]], T]
    deleting: str | None = None
    job_states: Sequence[State] = ()
    with_nodes: bool = False
    owner: tuple[str, str] = (USER, "user_id")

    def query(self, prefix: str) -> str:
        """The procedure is handed the user's node, found by index, because an id can cost it a scan."""
        fields = ", ".join(self.fields)
        arguments = [f"${name}" for name in self.arguments]
        if self.user is None:
            find = ""
            if self.job_states:
                jobs = f"UNWIND $job_states AS state OPTIONAL MATCH (j:{JOB} {{state: state}})"
                find = f"{jobs} WITH j ORDER BY id(j) WITH collect(j) AS found "
                arguments.append("found")
            return f"{find}CALL {self.procedure}({', '.join(arguments)}) YIELD {fields} RETURN {fields}"
        pattern = f"(u:{quoted(prefix + self.owner[0])} {{{self.owner[1]}: $user}})"
        find = f"MERGE {pattern} ON CREATE SET u:{OURS}" if self.access == "create" else f"OPTIONAL MATCH {pattern}"
        find, carried = f"{find} WITH u LIMIT 1", "u"
        if self.job_states:
            # A WHERE could make Memgraph start from the index of states, which has every user's jobs.
            found = "collect(CASE WHEN j.state IN $job_states THEN j END) AS found"
            find, carried = f"{find} OPTIONAL MATCH (j:{JOB} {{user_id: $user}}) WITH u, {found}", "u, found"
            arguments.append("found")
        if self.with_nodes:
            nodes = "UNWIND $nodes AS i MATCH (n) WHERE id(n) = i RETURN collect(n) AS found"
            find, carried, arguments = f"{find} CALL {{ {nodes} }}", "u, found", ["found"]
        yields = f"{fields}, {self.deleting}" if self.deleting else fields
        call = f"CALL {self.procedure}({', '.join(['coalesce(u, $user)', *arguments])}) YIELD {yields}"
        then = (
            f" CALL {{ WITH {self.deleting} UNWIND {self.deleting} AS old DETACH DELETE old }}" if self.deleting else ""
        )
        return f"{find} CALL {{ WITH {carried} {call} RETURN {yields} }}{then} RETURN {fields}"

    def then(self, convert: Callable[[T], U]) -> "Call[U]":
        return replace(cast(Call[U], self), parse=lambda rows: convert(self.parse(rows)))

    def parameters(self) -> dict[str, Any]:
        user = None if self.user is None else checked_id(self.user, "user" if self.owner[0] == USER else "corpus")
        given = {"job_states": self.job_states, **self.arguments}
        return {"user": user} | {name: _sendable(value) for name, value in given.items()}


def one(result: type[R], procedure: str, access: Access, user: Id | None, /, **arguments: Any) -> Call[R]:
    fields = list(result.model_fields)
    return Call(procedure, access, user, arguments, fields, lambda rows: result.model_validate(rows[0]))


def many(result: type[R], procedure: str, user: Id | None, /, **arguments: Any) -> Call[list[R]]:
    fields = list(result.model_fields)
    return Call(procedure, "read", user, arguments, fields, lambda rows: list(map(result.model_validate, rows)))


def checked_id(value: object, name: str) -> Id:
    """Memgraph would cut an id at a NUL, and two users would become one."""
    try:
        return parse_id(value)
    except ValueError as error:
        raise InvalidArgumentError(f"{name} {error}") from None


def quoted(name: str) -> str:
    """A label or a property name for Cypher, which has no parameters for them."""
    return "`" + name.replace("`", "``") + "`"
