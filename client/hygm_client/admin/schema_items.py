"""Indexes, constraints and triggers as values, and the statements that create and drop them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from neo4j.exceptions import Neo4jError

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.core.schema import HYGM_LABEL, INDEXES, KEY, UNPREFIXED_INDEXES
from hygm_procedures.corpus.rules import catalog

# These are index types, as `SHOW INDEX INFO` names them.
_ASCENDING = "label+property"
_DESCENDING = "label+property (DESC)"


class SchemaItem(NamedTuple):
    """An index, a constraint or a trigger. A trigger's `label` is its name."""

    kind: Literal["index", "constraint", "trigger"]
    label: str
    properties: tuple[str, ...] = ()


class Change(NamedTuple):
    """The creation or removal of one item. Only the creation of a trigger has a `definition`."""

    verb: Literal["CREATE", "DROP"]
    item: SchemaItem
    definition: str = ""

    def statement(self) -> str:
        """Return the Cypher statement that makes this change."""
        label = quoted(self.item.label)
        if self.item.kind == "trigger":
            return f"{self.verb} TRIGGER {label} {self.definition}".rstrip() + ";"
        if self.item.kind == "index":
            properties = ", ".join(quoted(name) for name in self.item.properties)
            return f"{self.verb} INDEX ON :{label}({properties});"
        properties = ", ".join(f"n.{quoted(name)}" for name in self.item.properties)
        return f"{self.verb} CONSTRAINT ON (n:{label}) ASSERT {properties} IS UNIQUE;"


def prefixed_indexes() -> list[tuple[str, tuple[str, ...]]]:
    """Return the label and properties of each index whose label takes the prefix."""
    corpus_indexes = [(node_type.label, ("corpus", "id")) for node_type in catalog().known.entity_types]
    return [*INDEXES, *corpus_indexes]


def wanted_indexes(prefix: str) -> list[SchemaItem]:
    """Return the constraint and the indexes that the schema lists."""
    items = [SchemaItem("constraint", HYGM_LABEL, (KEY,)), SchemaItem("index", HYGM_LABEL, (KEY,))]
    items += [SchemaItem("index", prefix + label, properties) for label, properties in prefixed_indexes()]
    items += [SchemaItem("index", label, properties) for label, properties in UNPREFIXED_INDEXES]
    return items


def is_obsolete(item: SchemaItem) -> bool:
    """Tell whether this is an index that the schema does not list under any prefix.

    Any prefix counts, because the server's is unknown while its modules are not loaded.
    """
    if item.kind != "index" or item in wanted_indexes(""):
        return False
    for label, properties in prefixed_indexes():
        if item.label.endswith(label) and item.properties == properties:
            return False
    return True


def existing_indexes(client: Client) -> set[SchemaItem]:
    """Return the database's indexes and unique constraints, whoever created them."""
    items = _indexes_of_type(client, _ASCENDING)
    for row in client.query("SHOW CONSTRAINT INFO"):
        if row["constraint type"] == "unique":
            items.add(SchemaItem("constraint", row["label"], tuple(row["properties"])))
    return items


def apply_changes(client: Client, changes: Iterable[Change]) -> list[Change]:
    """Run the changes in order, and return those that had an effect."""
    applied = []
    for change in changes:
        if _apply_change(client, change):
            applied.append(change)
    return applied


def _indexes_of_type(client: Client, index_type: str) -> set[SchemaItem]:
    indexes = set()
    for row in client.query("SHOW INDEX INFO"):
        if row["index type"] == index_type:
            indexes.add(SchemaItem("index", row["label"], tuple(row["property"])))
    return indexes


def _apply_change(client: Client, change: Change) -> bool:
    """Run one change, and tell whether it had an effect."""
    statement = change.statement()
    drops_an_index = change.verb == "DROP" and change.item.kind == "index"
    if drops_an_index and change.item in _indexes_of_type(client, _DESCENDING):
        # From Memgraph 3.10, a plain DROP INDEX would also drop the application's descending one.
        statement = statement.removesuffix(";") + ' WITH CONFIG {"order": "ASC"};'
    try:
        client.query(statement)
    except Neo4jError as error:
        message = error.message or ""
        if f"Trigger with name '{change.item.label}' doesn't exist" in message:
            return False
        if "Trigger with the same name already exists" in message:
            return _replace_unloaded_trigger(client, change)
        raise
    return True


def _replace_unloaded_trigger(client: Client, creation: Change) -> bool:
    """Create a trigger whose name is held by one that Memgraph failed to load, and tell whether that was the case.

    Such a trigger is not listed. If the name is listed, then another process has just created the trigger.
    """
    listed_names = [row["trigger name"] for row in client.query("SHOW TRIGGERS")]
    if creation.item.label in listed_names:
        return False
    client.query(Change("DROP", creation.item).statement())
    client.query(creation.statement())
    return True
