"""What `hygm setup` puts in a database, and how it is taken out again."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hygm_client.call import quoted
from hygm_client.client import Client
from hygm_client.corpus import grounding
from hygm_client.watching import Watch, name_prefix
from hygm_procedures.corpus.rules import catalog
from hygm_procedures.errors import InvalidSettingError, ModulesMissingError
from hygm_procedures.extraction.values import Id
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.sources import starting_catalog
from hygm_procedures.settings import Settings
from hygm_procedures.store.schema import INDEXES, KEY, MEMORY, MEMORY_OF, OURS, POINTER, UNPREFIXED_INDEXES

BACKFILL_BATCH = 1000
DELETE_BATCH = 100_000
_RECORD = f"(record:{OURS}:HygmSetup {{{KEY}: 'setup'}})"
READ_RECORD = f"MATCH {_RECORD} RETURN record.created AS created"


def list_users(prefix: str) -> str:
    found = f"u.user_id IS NOT NULL AND u.{POINTER} IS NOT NULL"
    return f"MATCH (u:{quoted(prefix + USER)}) WHERE {found} RETURN DISTINCT u.user_id AS user_id"


def _indexes() -> list[tuple[str, tuple[str, ...]]]:
    return [*INDEXES, *((each.label, ("corpus", "id")) for each in catalog().known.entity_types)]


class Item(NamedTuple):
    """A trigger has its name as `label`, and its definition only while it is being created."""

    kind: Literal["index", "constraint", "trigger"]
    label: str
    properties: tuple[str, ...] = ()
    definition: str = ""

    def statement(self, verb: Literal["CREATE", "DROP"]) -> str:
        label, names = quoted(self.label), map(quoted, self.properties)
        if self.kind == "trigger":
            return f"{verb} TRIGGER {label} {self.definition}".rstrip() + ";"
        if self.kind == "index":
            return f"{verb} INDEX ON :{label}({', '.join(names)});"
        return f"{verb} CONSTRAINT ON (n:{label}) ASSERT {', '.join(f'n.{name}' for name in names)} IS UNIQUE;"

    def named(self) -> "Item":
        return self._replace(definition="")


class Collision(NamedTuple):
    """A label of ours that the application uses too. Its constraints would bind our nodes."""

    label: str
    nodes: int
    constraints: int


@dataclass(frozen=True)
class Database:
    client: Client

    def prefix(self) -> str:
        """The modules' prefix, or this process's while they are not installed yet."""
        local = Settings.from_env().label_prefix
        try:
            remote = self.client.label_prefix()
        except ModulesMissingError:
            return local
        if local and local != remote:
            raise InvalidSettingError(
                f"HYGM_LABEL_PREFIX is {local!r} here, but {remote!r} in Memgraph; "
                "set it in Memgraph's environment, and restart Memgraph"
            )
        return remote

    def missing(self, watch: Watch | None = None) -> list[Item]:
        prefix = self.prefix()
        wanted = [Item("constraint", OURS, (KEY,)), Item("index", OURS, (KEY,))]
        wanted += [Item("index", prefix + label, properties) for label, properties in _indexes()]
        wanted += [Item("index", label, properties) for label, properties in UNPREFIXED_INDEXES]
        triggers = grounding.triggers(prefix) | (watch.triggers() if watch else {})
        wanted += [Item("trigger", name, (), body) for name, body in triggers.items()]
        existing = set(self._existing())
        return [item for item in wanted if item.named() not in existing]

    def plan(self, watch: Watch | None = None) -> list[str]:
        """A label's old triggers are dropped after its new ones are made, so that no write is missed."""
        earlier = [item for item in self._existing() if watch and item.label.startswith(name_prefix(watch.label))]
        outdated = [item for item in earlier if watch and item.label not in watch.triggers()]
        return [item.statement("CREATE") for item in self.missing(watch)] + [
            item.statement("DROP") for item in outdated
        ]

    def set_up(self, watch: Watch | None = None) -> list[str]:
        """Notes what it creates, because an index that was already there is the application's."""
        if missing := [item.named() for item in self.missing(watch)]:
            created = json.dumps([item[:3] for item in dict.fromkeys([*self._created(), *missing])])
            self.client.query(f"MERGE {_RECORD} SET record.created = $created", created=created)
        statements = self.plan(watch)
        for statement in statements:
            self.client.query(statement)
        return statements

    def backfill(self, watch: Watch) -> int:
        """Queues the messages that are already there, oldest first. One that is stored costs no model time."""
        ids = [
            row["id"] for row in self.client.query(f"MATCH (n:{quoted(watch.label)}) RETURN id(n) AS id ORDER BY id")
        ]
        batches = (ids[first : first + BACKFILL_BATCH] for first in range(0, len(ids), BACKFILL_BATCH))
        return sum(self.client.write(watch.backfill(), ids=batch) for batch in batches)

    def collisions(self) -> list[Collision]:
        types = starting_catalog(Settings.from_env().default_ontology).active.entity_types
        prefix = self.prefix()
        labels = sorted({prefix + label for label, _ in _indexes()} | {prefix + each.label for each in types})
        rows = self.client.query(
            f"MATCH (n) WHERE NOT n:{OURS} UNWIND labels(n) AS label WITH label WHERE label IN $labels "
            "RETURN label, count(*) AS nodes",
            labels=labels,
        )
        nodes = {row["label"]: row["nodes"] for row in rows}
        constrained = [row["label"] for row in self.client.query("SHOW CONSTRAINT INFO")]
        found = (Collision(label, nodes.get(label, 0), constrained.count(label)) for label in labels)
        return [each for each in found if each.nodes or each.constraints]

    def users(self) -> list[Id]:
        """Those who have a memory."""
        return [row["user_id"] for row in self.client.query(list_users(self.prefix()))]

    def uninstall(self) -> list[Item]:
        existing = set(self._existing())
        dropped = [item for item in self._created() if item in existing]
        for item in dropped:
            self.client.query(item.statement("DROP"))
        self.client.query(f"MATCH {_RECORD} DELETE record")
        return dropped

    def delete_data(self) -> int:
        """Every node of ours, and our property on the application's users."""
        self.client.write(f"MATCH (:{MEMORY})-[:{MEMORY_OF}]->(user) REMOVE user.{POINTER} RETURN count(*)")
        batch = f"MATCH (n:{OURS}) WITH n LIMIT {DELETE_BATCH} DETACH DELETE n RETURN count(*)"
        return sum(iter(lambda: self.client.write(batch), 0))

    def _created(self) -> list[Item]:
        rows = self.client.query(READ_RECORD)
        return [Item(kind, label, tuple(names)) for row in rows for kind, label, names in json.loads(row["created"])]

    def _existing(self) -> Iterator[Item]:
        for row in self.client.query("SHOW INDEX INFO"):
            if row["index type"] == "label+property":
                yield Item("index", row["label"], tuple(row["property"]))
        for row in self.client.query("SHOW CONSTRAINT INFO"):
            if row["constraint type"] == "unique":
                yield Item("constraint", row["label"], tuple(row["properties"]))
        for row in self.client.query("SHOW TRIGGERS"):
            yield Item("trigger", row["trigger name"])
