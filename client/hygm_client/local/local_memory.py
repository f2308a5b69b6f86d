"""Keeps one user's memory in this process, for a preview, a page or the demo."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Self

from hygm_client.admin import archive
from hygm_client.client import Client
from hygm_client.readers import Session
from hygm_client.results import Fact
from hygm_client.terminal.printing import Track
from hygm_procedures import calls
from hygm_procedures.api.sidecar_client import Sidecar, SidecarCalls
from hygm_procedures.api.turns import Turn
from hygm_procedures.calls.context import Rows
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.core.settings import Settings
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.store.graph.in_memory import InMemoryGraph
from hygm_procedures.store.memory.sessions import read_turn

_USER_ID = "scratch"


class LocalMemory:
    """An in-memory graph with a single user. It runs the same procedures as Memgraph does."""

    def __init__(self, settings: Settings, sidecar: SidecarCalls) -> None:
        self._graph = InMemoryGraph()
        self._context = calls.Context(self._graph, settings, sidecar)

    @classmethod
    def copy_of(cls, client: Client, user: Id, track: Track = lambda items, _: items) -> Self:
        """Return a copy of a user who is stored in Memgraph."""
        document = archive.export_user(client, user, facts=False)
        sessions = document.pop("sessions")
        settings = Settings(recall_index=False)
        memory = cls(settings, Sidecar(settings))
        memory.call(calls.archive.import_header, json.dumps(document))
        for page in track(list(archive.pages(sessions)), "Sessions"):
            memory.call(calls.archive.import_sessions, page)
        return memory

    def call(self, procedure: Callable[..., Rows], *arguments: object) -> Rows:
        """Run a procedure for the user in a transaction of its own, and return its rows."""
        with self._graph.transaction():
            return self._context.run(procedure, _USER_ID, *arguments)

    def ingest(self, sessions: Iterable[Session], ontology: str | None = None) -> None:
        """Ingest the sessions. If the source of an ontology is given, load that first."""
        if ontology is not None:
            self.call(calls.ontology.load_ontology, ontology)
        for session in sessions:
            for turns in session.calls():
                self.call(calls.ingest.ingest, session.session_id, turns, {"started_at": session.started_at})

    def facts(self) -> list[Fact]:
        """Return the facts of every stance, including superseded ones."""
        rows = self.call(calls.facts.facts, {"history": True, "stance": "any"})
        return [Fact(**dict(row)) for row in rows]

    def turns(self) -> Iterator[tuple[Turn, TurnFacts]]:
        """Return each turn with the entities and facts that it gives, oldest first."""
        memory, versions = self._context.open(_USER_ID)
        vocabulary = versions.vocabulary()
        corrections = memory.corrections(vocabulary)
        turns = [read_turn(node) for _, node in memory.nodes.walk(KeyKind.TURN)]
        turns.sort(key=lambda turn: (turn.at, turn.position))
        return ((turn, build_facts(turn, vocabulary, corrections)) for turn in turns)
