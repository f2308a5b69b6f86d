"""What `hygm setup` puts in a database, and how it is taken out again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from hygm_client.admin.schema_items import (
    Change,
    Item,
    apply,
    existing_indexes,
    is_obsolete,
    prefixed_indexes,
    wanted_indexes,
)
from hygm_client.admin.setup_record import DELETE_RECORD, READ_RECORD, SetupRecord, write_record
from hygm_client.admin.triggers import TriggerState, create_trigger, drop_trigger, label_part
from hygm_client.admin.watched_labels.upgrades import bind_turns, up_to_date
from hygm_client.admin.watched_labels.watch import Watch, name_prefix
from hygm_client.client import Client
from hygm_client.corpus.grounding import has_corpus, is_grounding
from hygm_client.corpus.grounding import triggers as grounding_triggers
from hygm_client.lookups import quoted
from hygm_procedures.core.errors import InvalidArgumentError, InvalidSettingError, ModulesMissingError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import HYGM_LABEL, MEMORY_POINTER
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.sources import starting_catalog

__all__ = ["READ_RECORD", "Collision", "Database", "Plan", "list_users"]

BACKFILL_BATCH = 1000


def list_users(prefix: str) -> str:
    found = f"u.user_id IS NOT NULL AND u.{MEMORY_POINTER} IS NOT NULL"
    return f"MATCH (u:{quoted(prefix + USER)}) WHERE {found} RETURN DISTINCT u.user_id AS user_id"


class Collision(NamedTuple):
    """A label of ours that the application uses too. Its constraints would bind our nodes."""

    label: str
    nodes: int
    constraints: int


@dataclass(frozen=True)
class Plan:
    """What one run of `set_up` finds, the changes that it makes, and the record that it leaves."""

    found: TriggerState
    repairs: list[Change]
    indexes: list[Change]
    triggers: list[Change]
    record: SetupRecord

    @property
    def changes(self) -> list[Change]:
        return [*self.repairs, *self.indexes, *self.triggers]

    @property
    def interrupted_watches(self) -> list[str]:
        """The watch triggers that were not running, and whose label is followed again afterwards."""
        running_again = {label_part(name) for name in self.found.absent(self.record.triggers)}
        stopped = [name for name in self.found.watches() if self.found.live_definition(name) is None]
        return [name for name in stopped if label_part(name) in running_again]

    @property
    def lost(self) -> list[str]:
        """The watch triggers that cannot be created again without their options."""
        return [name for name, definition in self.record.triggers.items() if definition is None]

    @property
    def removes_grounding(self) -> bool:
        return any(map(is_grounding, self.found.names())) and not any(map(is_grounding, self.record.triggers))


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

    def plan(self, watch: Watch | None = None, *, grounding: bool = False, unwatch: str | None = None) -> Plan:
        """Work out what `set_up` would do, and change nothing."""
        prefix, found = self.prefix(), TriggerState.read(self.client)
        grounding = grounding or found.record.grounding
        wanted = _wanted_watches(up_to_date(found.watches()), watch, unwatch)
        if grounding or (any(map(is_grounding, found.names())) and has_corpus(self.client)):
            wanted.update(grounding_triggers(prefix))

        existing = existing_indexes(self.client)
        missing = [item for item in wanted_indexes(prefix) if item not in existing]
        obsolete = [item for item in found.record.created if is_obsolete(item) and item in existing]
        indexes = [Change("CREATE", item) for item in missing] + [Change("DROP", item) for item in obsolete]

        kept = [item for item in found.record.created if item.kind != "trigger" and not is_obsolete(item)]
        triggers = [Item("trigger", name) for name in sorted(wanted)]
        record = SetupRecord(tuple(kept), wanted, grounding).with_created([*missing, *triggers])
        return Plan(found, found.repairs(wanted), indexes, found.replacements(wanted), record)

    def set_up(self, watch: Watch | None = None, *, grounding: bool = False, unwatch: str | None = None) -> Plan:
        """Create, repair and drop what is due, and return the plan with the changes that had an effect."""
        plan = self.plan(watch, grounding=grounding, unwatch=unwatch)
        # Repairs come first, because an ownerless trigger also fails our own write to the record.
        repairs = apply(self.client, plan.repairs)
        # Each item is recorded before it exists, so that a run that stops halfway leaves nothing unaccounted for.
        write_record(self.client, plan.found.record.with_created(plan.record.created))
        indexes = apply(self.client, plan.indexes)
        triggers = apply(self.client, plan.triggers)
        write_record(self.client, plan.record)
        # A watch that has just been replaced still says which message each of its turns came from.
        bind_turns(self.client, self.prefix(), up_to_date(plan.found.watches()) | dict(plan.record.triggers))
        return replace(plan, repairs=repairs, indexes=indexes, triggers=triggers)

    def add_grounding(self) -> bool:
        """Create the grounding triggers, and nothing else, for a corpus that exists. Return whether any was missing."""
        found = TriggerState.read(self.client)
        absent = found.absent(grounding_triggers(self.prefix()))
        if not absent:
            return False
        changes = [create_trigger(name, definition) for name, definition in absent.items()]
        record = found.record.with_created(change.item for change in changes)
        write_record(self.client, replace(record, triggers={**record.triggers, **absent}))
        return bool(apply(self.client, changes))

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
        labels = sorted({prefix + label for label, _ in prefixed_indexes()} | {prefix + kind.label for kind in types})
        rows = self.client.query(
            f"MATCH (n) WHERE NOT n:{HYGM_LABEL} UNWIND labels(n) AS label WITH label WHERE label IN $labels "
            "RETURN label, count(*) AS nodes",
            labels=labels,
        )
        nodes = {row["label"]: row["nodes"] for row in rows}
        constrained = [row["label"] for row in self.client.query("SHOW CONSTRAINT INFO")]
        found = (Collision(label, nodes.get(label, 0), constrained.count(label)) for label in labels)
        return [collision for collision in found if collision.nodes or collision.constraints]

    def users(self) -> list[Id]:
        """Those who have a memory."""
        return [row["user_id"] for row in self.client.query(list_users(self.prefix()))]

    def uninstall(self) -> list[Change]:
        """Drop our triggers, vanished ones too, and the indexes that we created. Return what was dropped."""
        found, existing = TriggerState.read(self.client), existing_indexes(self.client)
        drops = [drop_trigger(name) for name in dict.fromkeys([*found.names(), *found.live])]
        drops += [Change("DROP", item) for item in found.record.created if item in existing]
        dropped = apply(self.client, drops)
        self.client.write(DELETE_RECORD)
        return dropped


def _wanted_watches(
    watches: Mapping[str, str | None], watch: Watch | None, unwatch: str | None
) -> dict[str, str | None]:
    """Return the watch triggers that are left once one label's are given up and another's are replaced."""
    wanted = dict(watches)
    if unwatch is not None:
        wanted = _without_label(wanted, unwatch)
        if wanted == watches:
            raise InvalidArgumentError(f"the label {unwatch!r} is not watched; check --unwatch")
    if watch:
        wanted = {**_without_label(wanted, watch.label), **watch.triggers()}
    return wanted


def _without_label(watches: Mapping[str, str | None], label: str) -> dict[str, str | None]:
    return {name: definition for name, definition in watches.items() if not name.startswith(name_prefix(label))}
