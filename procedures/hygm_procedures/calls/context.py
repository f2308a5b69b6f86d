"""What every procedure starts from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from hygm_procedures.api.sidecar_client import SidecarCalls
from hygm_procedures.core.errors import InvalidArgumentError, validation_problems
from hygm_procedures.core.ids import Id, anonymous_user, lookalike, parse_id, second_anonymous_user
from hygm_procedures.core.limits import storable_number
from hygm_procedures.core.settings import Settings
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.graph.protocol import Graph
from hygm_procedures.store.graph.search_terms import FoundByQuery
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.memory.users import is_anonymous
from hygm_procedures.store.versions.versions import Versions

Row = dict[str, Any]
OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str | int) else given)


@dataclass(frozen=True)
class Context:
    graph: Graph
    settings: Settings
    sidecar: SidecarCalls
    trash: Trash = field(default_factory=Trash)

    def run(self, procedure: Callable[..., list[Row]], *arguments: object) -> list[Row]:
        own = replace(self, trash=Trash())
        rows = procedure(own, *arguments)
        own.trash.empty(self.graph)
        return rows

    def open(self, user: object) -> tuple[Memory, Versions]:
        memory = Memory(self.graph, self.settings, user)
        return memory, Versions(memory)

    def open_for_session(self, user: object, session_id: Id) -> tuple[Memory, Versions]:
        """Open a user or, if none is given, the session's own anonymous user."""
        if not is_anonymous(user):
            return self.open(user)

        def open_as(user_id: str) -> tuple[Memory, Versions]:
            return self.open(FoundByQuery(user_id, user.nodes) if isinstance(user, FoundByQuery) else user_id)

        usual, other_id = open_as(anonymous_user(session_id)), lookalike(session_id)
        if other_id is None or Session(usual[0], session_id).node:
            return usual
        second = open_as(second_anonymous_user(session_id))
        return second if second[0].exists or Session(usual[0], other_id).node else usual

    def corpus(self, given: object) -> Corpus:
        return Corpus(self.graph, self.settings.label_prefix, given)


def leaving_deletions(procedure: Callable[..., list[Row]]) -> Callable[..., list[Row]]:
    """The procedure, yielding what it would delete as `obsolete`, for its query to delete."""

    def run(context: Context, *arguments: object) -> list[Row]:
        trash = Trash()
        (row,) = procedure(replace(context, trash=trash), *arguments)
        return [row | {"obsolete": [*trash.edges.values(), *trash.nodes.values()]}]

    return run


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    _storable = field_validator("*")(storable_number)

    @classmethod
    def of(cls, given: object) -> Self:
        """A null is the same as leaving the key out."""
        if given is None or isinstance(given, Mapping):
            given = {
                key: value for key, value in (given or {}).items() if value is not None or key not in cls.model_fields
            }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            known = f"the options are {', '.join(cls.model_fields) or 'none'}"
            raise InvalidArgumentError(*validation_problems(error, "options"), known) from None


def session_id_of(given: object) -> Id:
    try:
        return parse_id(given)
    except ValueError as error:
        raise InvalidArgumentError(f"session_id {error}") from None
