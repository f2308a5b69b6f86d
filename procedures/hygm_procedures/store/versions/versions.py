"""Reads and writes a user's ontology versions."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from hygm_procedures.api.export_format import VersionStatus
from hygm_procedures.core.errors import UnknownVersionError
from hygm_procedures.core.schema import ADOPTED, NEXT, VERSION, KeyKind
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.catalog import Catalog, catalog_from_json
from hygm_procedures.ontology.diff import Entry
from hygm_procedures.ontology.sources import starting_catalog
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Node, incoming
from hygm_procedures.store.memory import recent_sessions
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.stored_nodes import StoredVersion


@dataclass(frozen=True)
class Version:
    """One version of a user's ontology.

    `digest` is that of the source that was last loaded, in this version or in one that it descends from. `watermark` is
    the memory's revision when the last derivation run behind this version started. `node` is None until it is stored.
    """

    number: int
    catalog: Catalog
    status: VersionStatus = "adopted"
    based_on: int | None = None
    digest: str | None = None
    watermark: int = 0
    node: Node | None = None


def starting_version(settings: Settings) -> Version:
    """Return the version 0 that a new user gets."""
    return Version(0, starting_catalog(settings.default_ontology))


class Versions:
    """All of one user's versions. Before their first write, version 0 is read from the settings and has no node."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._catalogs: dict[int, Catalog] = {}

    @property
    def adopted(self) -> Version:
        return self.get(self._memory.stored.adopted_version)

    @property
    def latest(self) -> Version:
        return self.get(self._memory.stored.latest_version)

    def get(self, number: int) -> Version:
        """Return the version with this number, or raise `UnknownVersionError`."""
        if node := self._memory.nodes.find(self._key(number)):
            stored = StoredVersion(node)
            catalog = catalog_from_json(stored.model, stored.pool, stored.counts, stored.learned)
            return Version(number, catalog, stored.status, stored.based_on, stored.digest, stored.watermark, node)
        if number == 0:
            return starting_version(self._memory.settings)
        latest_number = self._memory.stored.latest_version
        raise UnknownVersionError(f"there is no version {number}; available versions: 0 to {latest_number}")

    def get_or_adopted(self, number: int | None) -> Version:
        return self.adopted if number is None else self.get(number)

    def vocabulary(self) -> Vocabulary:
        """Return what the labels of any version mean under the adopted one."""
        return Vocabulary(self.adopted.catalog, self._catalog)

    def open_for_writing(self) -> None:
        """Open the memory for writing, and store version 0 if this is the user's first write."""
        self._memory.open_for_writing()
        adopted = self.adopted
        if adopted.node is None:
            node = self._create_node(adopted, changelog=[])
            self._memory.graph.create_edge(self._memory.user, ADOPTED, node, {})
            self._memory.stored.adopted_version = 0
            self._memory.stored.latest_version = 0

    def add_candidate(
        self, catalog: Catalog, changelog: Sequence[Entry], digest: str | None, name: str | None = None
    ) -> Version:
        """Store a new candidate that is based on the adopted version, and return it."""
        latest, adopted = self.latest, self.adopted
        candidate = Version(latest.number + 1, catalog, "candidate", adopted.number, digest, adopted.watermark)
        node = self._create_node(candidate, changelog, name)
        self._memory.graph.create_edge(_node_of(latest), NEXT, node, {})
        self._memory.stored.latest_version = candidate.number
        return self.latest

    def record_run(self, version: Version, watermark: int, delta: list[str], report: dict[str, Any]) -> Version:
        """Store on a version what the derivation run behind it read and found, and return the updated version."""
        stored = StoredVersion(_node_of(version))
        stored.watermark = watermark
        stored.delta = tuple(delta)
        stored.report = report
        return self.get(version.number)

    def delta_to_reextract(self, version: Version) -> list[Node]:
        """Return the sessions to extract again when this version is adopted, to look for the types that it adds.

        These are the sessions that its run read, or the recent ones if it had no run. Only a candidate has any.
        """
        stored = StoredVersion(_node_of(version))
        if version.status != "candidate" or not any(entry["op"] == "add" for entry in stored.changelog):
            return []
        session_keys = stored.delta or recent_sessions.since(self._memory, 0)
        sessions = [self._memory.nodes.find(key) for key in session_keys]
        return [session for session in sessions if session is not None]

    def reject(self, version: Version, reason: str | None) -> None:
        """Mark a version as rejected, and add the reason to its report."""
        stored = StoredVersion(_node_of(version))
        stored.status = "rejected"
        stored.report |= {"reason": reason}

    def move_adopted(self, version: Version) -> None:
        """Make this the adopted version, and mark the last as superseded. Relabelling is left to the caller."""
        graph, user = self._memory.graph, self._memory.user
        previous_node = _node_of(self.adopted)
        for edge in list(incoming(previous_node, ADOPTED)):
            if edge.start.id == user.id:
                graph.delete_edge(edge)
        graph.create_edge(user, ADOPTED, _node_of(version), {})
        StoredVersion(previous_node).status = "superseded"
        StoredVersion(_node_of(version)).status = "adopted"
        self._memory.stored.adopted_version = version.number

    def _create_node(self, version: Version, changelog: Sequence[Entry], name: str | None = None) -> Node:
        key = self._key(version.number)
        self._memory.nodes.find(key)  # The index needs a key to be looked up before it is added.
        node = self._memory.nodes.create([VERSION], key, version.catalog.to_json())
        stored = StoredVersion(node)
        stored.number = version.number
        stored.created_at = datetime.now(UTC)
        stored.status = version.status
        stored.based_on = version.based_on
        stored.name = name or version.catalog.known.name
        stored.digest = version.digest
        stored.watermark = version.watermark
        stored.changelog = [asdict(entry) for entry in changelog]
        stored.report = {}
        return node

    def _catalog(self, number: int) -> Catalog:
        if number not in self._catalogs:
            self._catalogs[number] = self.get(number).catalog
        return self._catalogs[number]

    def _key(self, number: int) -> str:
        return self._memory.names.key(KeyKind.VERSION, number)


def _node_of(version: Version) -> Node:
    assert version.node is not None
    return version.node
