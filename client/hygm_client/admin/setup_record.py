"""The `HygmSetup` node, which remembers what `hygm setup` created and which triggers are wanted."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from hygm_client.admin.schema_items import SchemaItem
from hygm_client.client import Client
from hygm_procedures.core.schema import HYGM_LABEL, KEY

_RECORD = f"(record:{HYGM_LABEL}:HygmSetup {{{KEY}: 'setup'}})"
READ_RECORD = (
    f"MATCH {_RECORD} RETURN record.created AS created, record.triggers AS triggers, "
    "record.grounding AS grounding, record.created_at AS created_at"
)
_WRITE_RECORD = (
    f"MERGE {_RECORD} SET record.created = $created, record.triggers = $triggers, record.grounding = $grounding, "
    "record.created_at = coalesce(record.created_at, datetime()) RETURN count(*)"
)
DELETE_RECORD = f"MATCH {_RECORD} DELETE record RETURN count(*)"


@dataclass(frozen=True)
class SetupRecord:
    """The content of the `HygmSetup` node. In format 1 it had only `created`."""

    created: tuple[SchemaItem, ...] = ()
    """The items that we created, and so may drop. An index that was there before is the application's."""
    triggers: Mapping[str, str | None] = field(default_factory=dict)
    """Each wanted trigger's definition by its name, or None if the definition is lost."""
    grounding: bool = False
    """Whether `--grounding` was given, which keeps those triggers while there is no corpus."""

    def with_created(self, items: Iterable[SchemaItem]) -> Self:
        """Return a copy whose `created` also has these items, each only once."""
        return replace(self, created=tuple(dict.fromkeys([*self.created, *items])))


def read_record(client: Client) -> SetupRecord:
    """Return the stored record, or an empty one if there is none."""
    rows = client.query(READ_RECORD)
    if not rows:
        return SetupRecord()
    row = rows[0]
    created = [SchemaItem(kind, label, tuple(properties)) for kind, label, properties in json.loads(row["created"])]
    return SetupRecord(
        created=tuple(created),
        triggers=json.loads(row["triggers"] or "{}"),
        grounding=bool(row["grounding"]),
    )


def write_record(client: Client, record: SetupRecord) -> None:
    """Store the record, unless it is stored already."""
    values = {
        "created": json.dumps(record.created),
        "triggers": json.dumps(record.triggers, sort_keys=True),
        "grounding": record.grounding,
    }
    for row in client.query(READ_RECORD):
        has_these_values = all(row[name] == value for name, value in values.items())
        if has_these_values and row["created_at"]:
            return
    client.write(_WRITE_RECORD, **values)
