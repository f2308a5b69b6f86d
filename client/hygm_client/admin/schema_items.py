"""Indexes, constraints and triggers as values, and the statements that create and drop them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from neo4j.exceptions import Neo4jError

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.core.schema import HYGM_LABEL, INDEXES, KEY, UNPREFIXED_INDEXES
from hygm_procedures.corpus.rules import catalog

_ASCENDING, _DESCENDING = "label+property", "label+property (DESC)"


class Item(NamedTuple):
    """An index, a constraint or a trigger. A trigger's `label` is its name."""

    kind: Literal["index", "constraint", "trigger"]
    label: str
    properties: tuple[str, ...] = ()


class Change(NamedTuple):
    """One statement. Only the creation of a trigger has a `definition`."""

    verb: Literal["CREATE", "DROP"]
    item: Item
    definition: str = ""

    def statement(self) -> str:
        label, names = quoted(self.item.label), map(quoted, self.item.properties)
        if self.item.kind == "trigger":
            return f"{self.verb} TRIGGER {label} {self.definition}".rstrip() + ";"
        if self.item.kind == "index":
            return f"{self.verb} INDEX ON :{label}({', '.join(names)});"
        return f"{self.verb} CONSTRAINT ON (n:{label}) ASSERT {', '.join(f'n.{name}' for name in names)} IS UNIQUE;"


def prefixed_indexes() -> list[tuple[str, tuple[str, ...]]]:
    """Return the label and properties of each index whose label takes the prefix."""
    return [*INDEXES, *((node_type.label, ("corpus", "id")) for node_type in catalog().known.entity_types)]


def wanted_indexes(prefix: str) -> list[Item]:
    """Return the constraint and the indexes that the schema lists."""
    return [
        Item("constraint", HYGM_LABEL, (KEY,)),
        Item("index", HYGM_LABEL, (KEY,)),
        *(Item("index", prefix + label, properties) for label, properties in prefixed_indexes()),
        *(Item("index", label, properties) for label, properties in UNPREFIXED_INDEXES),
    ]


def is_obsolete(item: Item) -> bool:
    """Tell whether this is an index that the schema does not list under any prefix.

    Any prefix counts, because the server's is unknown while its modules are not loaded.
    """
    if item.kind != "index" or item in wanted_indexes(""):
        return False
    return not any(item.label.endswith(label) and item.properties == names for label, names in prefixed_indexes())


def existing_indexes(client: Client) -> set[Item]:
    """Return the database's indexes and unique constraints, whoever created them."""
    found = _indexes(client, _ASCENDING)
    for row in client.query("SHOW CONSTRAINT INFO"):
        if row["constraint type"] == "unique":
            found.add(Item("constraint", row["label"], tuple(row["properties"])))
    return found


def _indexes(client: Client, index_type: str) -> set[Item]:
    rows = client.query("SHOW INDEX INFO")
    return {Item("index", row["label"], tuple(row["property"])) for row in rows if row["index type"] == index_type}


def apply(client: Client, changes: Iterable[Change]) -> list[Change]:
    """Run the changes in order, and return those that had an effect."""
    return [change for change in changes if _apply(client, change)]


def _apply(client: Client, change: Change) -> bool:
    """Run one change. A trigger that Memgraph failed to load is not listed, but its name stays taken."""
    statement = change.statement()
    if change.verb == "DROP" and change.item.kind == "index" and change.item in _indexes(client, _DESCENDING):
        # From Memgraph 3.10, a plain DROP INDEX would also drop the application's descending one.
        statement = statement.removesuffix(";") + ' WITH CONFIG {"order": "ASC"};'
    try:
        client.query(statement)
    except Neo4jError as error:
        message = error.message or ""
        if f"Trigger with name '{change.item.label}' doesn't exist" in message:
            return False
        if "Trigger with the same name already exists" not in message:
            raise
        if any(row["trigger name"] == change.item.label for row in client.query("SHOW TRIGGERS")):
            return False  # Another process has just created it.
        client.query(Change("DROP", change.item).statement())
        client.query(change.statement())
    return True
