"""A user's ontology versions in the graph."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal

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

Status = Literal["candidate", "adopted", "superseded", "rejected"]


@dataclass(frozen=True)
class Version:
    """`digest` is that of the source last loaded, in this version or one that it descends from.

    `watermark` is the memory's revision when the last run behind it started.
    """

    number: int
    catalog: Catalog
    status: Status = "adopted"
    based_on: int | None = None
    digest: str | None = None
    watermark: int = 0
    node: Node | None = None


def starting_version(settings: Settings) -> Version:
    return Version(0, starting_catalog(settings.default_ontology))


class Versions:
    """Before a user's first write, their version 0 is read from the setting and has no node."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._catalogs: dict[int, Catalog] = {}

    @property
    def adopted(self) -> Version:
        return self.get(self._memory.get("adopted", 0))

    @property
    def latest(self) -> Version:
        return self.get(self._memory.get("latest", 0))

    def get(self, number: int) -> Version:
        if node := self._memory.nodes.find(self._key(number)):
            catalog = catalog_from_json(*map(node.get, ("model", "pool", "counts", "learned")))
            return Version(
                number,
                catalog,
                node.get("status"),
                node.get("based_on"),
                node.get("digest"),
                node.get("watermark"),
                node,
            )
        if number == 0:
            return starting_version(self._memory.settings)
        raise UnknownVersionError(
            f"there is no version {number}; this user's run from 0 to {self._memory.get('latest', 0)}"
        )

    def get_or_adopted(self, number: int | None) -> Version:
        return self.adopted if number is None else self.get(number)

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.adopted.catalog, self._catalog)

    def open_for_writing(self) -> None:
        """Opens the memory, and stores version 0 on the user's first use."""
        self._memory.open_for_writing()
        if (first := self.adopted).node is None:
            self._memory.graph.create_edge(self._memory.user, ADOPTED, self._store(first, []), {})
            self._memory.set(adopted=0, latest=0)

    def add_candidate(
        self, catalog: Catalog, changelog: Sequence[Entry], digest: str | None, name: str | None = None
    ) -> Version:
        last, base = self.latest, self.adopted
        node = self._store(
            Version(last.number + 1, catalog, "candidate", base.number, digest, base.watermark), changelog, name
        )
        self._memory.graph.create_edge(_node(last), NEXT, node, {})
        self._memory.set(latest=last.number + 1)
        return self.latest

    def record_run(self, version: Version, watermark: int, delta: list[str], report: dict[str, Any]) -> Version:
        _node(version).set({"watermark": watermark, "delta": delta, "report": json.dumps(report, ensure_ascii=False)})
        return self.get(version.number)

    def delta_to_reextract(self, version: Version) -> list[Node]:
        """The sessions in which a candidate's additions should be looked for."""
        node = _node(version)
        if version.status != "candidate" or all(entry["op"] != "add" for entry in json.loads(node.get("changelog"))):
            return []
        return list(
            filter(None, map(self._memory.nodes.find, node.get("delta") or recent_sessions.since(self._memory, 0)))
        )

    def reject(self, version: Version, reason: str | None) -> None:
        report = json.loads(_node(version).get("report")) | {"reason": reason}
        _node(version).set({"status": "rejected", "report": json.dumps(report, ensure_ascii=False)})

    def move_adopted(self, version: Version) -> None:
        graph, previous = self._memory.graph, _node(self.adopted)
        for edge in list(incoming(previous, ADOPTED)):
            if edge.start.id == self._memory.user.id:
                graph.delete_edge(edge)
        graph.create_edge(self._memory.user, ADOPTED, _node(version), {})
        previous.set({"status": "superseded"})
        _node(version).set({"status": "adopted"})
        self._memory.set(adopted=version.number)

    def _store(self, version: Version, changelog: Sequence[Entry], name: str | None = None) -> Node:
        properties = {
            "version": version.number,
            "created_at": datetime.now(UTC),
            "status": version.status,
            "based_on": version.based_on,
            "name": name or version.catalog.known.name,
            "digest": version.digest,
            "watermark": version.watermark,
            "changelog": json.dumps([asdict(entry) for entry in changelog], ensure_ascii=False),
            "report": "{}",
        }
        key = self._key(version.number)
        self._memory.nodes.find(key)
        return self._memory.nodes.create([VERSION], key, properties | version.catalog.to_json())

    def _catalog(self, number: int) -> Catalog:
        if number not in self._catalogs:
            self._catalogs[number] = self.get(number).catalog
        return self._catalogs[number]

    def _key(self, number: int) -> str:
        return self._memory.names.key(KeyKind.VERSION, number)


def _node(version: Version) -> Node:
    assert version.node is not None
    return version.node
