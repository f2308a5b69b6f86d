"""The `HygmSetup` node, which remembers what `hygm setup` created and which triggers are wanted."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from hygm_client.admin.schema_items import Item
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
    """Format 1 stored only `created`."""

    created: tuple[Item, ...] = ()
    """What is ours to drop. An index that was there before is the application's."""
    triggers: Mapping[str, str | None] = field(default_factory=dict)
    """Each wanted trigger's definition by its name, or None if the definition is lost."""
    grounding: bool = False
    """Whether `--grounding` was given, which keeps those triggers while there is no corpus."""

    def with_created(self, items: Iterable[Item]) -> Self:
        return replace(self, created=tuple(dict.fromkeys([*self.created, *items])))


def read_record(client: Client) -> SetupRecord:
    rows = client.query(READ_RECORD)
    if not rows:
        return SetupRecord()
    created = tuple(Item(kind, label, tuple(names)) for kind, label, names in json.loads(rows[0]["created"]))
    return SetupRecord(created, json.loads(rows[0]["triggers"] or "{}"), bool(rows[0]["grounding"]))


def write_record(client: Client, record: SetupRecord) -> None:
    """Store the record, unless it is stored already."""
    values = {
        "created": json.dumps(record.created),
        "triggers": json.dumps(record.triggers, sort_keys=True),
        "grounding": record.grounding,
    }
    if not any(row["created_at"] and values.items() <= row.items() for row in client.query(READ_RECORD)):
        client.write(_WRITE_RECORD, **values)
