"""What every procedure starts from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from hygm_procedures.api.sidecar_client import SidecarCalls
from hygm_procedures.core.ids import Id, anonymous_user, lookalike, second_anonymous_user
from hygm_procedures.core.settings import Settings
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.graph.protocol import Graph
from hygm_procedures.store.graph.search_terms import FoundByQuery
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.memory.users import is_anonymous
from hygm_procedures.store.versions.versions import Versions

Rows = TypeVar("Rows")


@dataclass(frozen=True)
class Context:
    """The graph, the settings and the sidecar of one call. A procedure puts what it would delete in `trash`."""

    graph: Graph
    settings: Settings
    sidecar: SidecarCalls
    trash: Trash = field(default_factory=Trash)

    def run(self, procedure: Callable[..., Rows], *arguments: object) -> Rows:
        """Run a procedure, delete what it has put in the trash, and return its row or rows."""
        context = replace(self, trash=Trash())
        rows = procedure(context, *arguments)
        context.trash.empty(self.graph)
        return rows

    def open(self, user: object) -> tuple[Memory, Versions]:
        """Return a user's memory and their ontology versions. Nothing is created until something is written."""
        memory = Memory(self.graph, self.settings, user)
        return memory, Versions(memory)

    def open_for_session(self, user: object, session_id: Id) -> tuple[Memory, Versions]:
        """Open a user or, if none is given, the session's own anonymous user.

        The sessions 7 and '7' would share the anonymous user `anon-7`, so whichever comes second gets another.
        """
        if not is_anonymous(user):
            return self.open(user)
        memory, versions = self._open_anonymous(anonymous_user(session_id), user)
        lookalike_id = lookalike(session_id)
        if lookalike_id is None or Session(memory, session_id).node:
            return memory, versions
        second_memory, second_versions = self._open_anonymous(second_anonymous_user(session_id), user)
        if second_memory.exists or Session(memory, lookalike_id).node:
            return second_memory, second_versions
        return memory, versions

    def open_corpus(self, corpus: object) -> Corpus:
        return Corpus(self.graph, self.settings.label_prefix, corpus)

    def _open_anonymous(self, user_id: str, user: object) -> tuple[Memory, Versions]:
        """Open the user with this id, keeping any nodes that the client's query has already found."""
        if isinstance(user, FoundByQuery):
            return self.open(FoundByQuery(user_id, user.nodes))
        return self.open(user_id)


@dataclass(frozen=True)
class LeavingDeletions:
    """Marks a procedure whose trash is to be yielded as `obsolete`, so that its query can delete it."""

    procedure: Callable[..., Any]
