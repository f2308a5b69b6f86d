"""Sets a database up for hygm, as `hygm setup` does, and undoes that again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from hygm_client.admin.schema_items import (
    Change,
    SchemaItem,
    apply_changes,
    existing_indexes,
    is_obsolete,
    prefixed_indexes,
    wanted_indexes,
)
from hygm_client.admin.setup_record import DELETE_RECORD, READ_RECORD, SetupRecord, write_record
from hygm_client.admin.triggers import TriggerState, create_trigger, drop_trigger, label_hash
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
    """Return the query that lists the id of each user who has a memory."""
    has_memory = f"u.user_id IS NOT NULL AND u.{MEMORY_POINTER} IS NOT NULL"
    return f"MATCH (u:{quoted(prefix + USER)}) WHERE {has_memory} RETURN DISTINCT u.user_id AS user_id"


class Collision(NamedTuple):
    """A label of ours that the application uses too, with how many of its nodes and constraints do.

    Those constraints would apply to our nodes as well.
    """

    label: str
    nodes: int
    constraints: int


@dataclass(frozen=True)
class Plan:
    """What one run of `set_up` finds, the changes that it makes, and the record that it leaves."""

    before: TriggerState
    repairs: list[Change]
    """The changes that give ownerless triggers an owner."""
    indexes: list[Change]
    triggers: list[Change]
    record: SetupRecord

    @property
    def changes(self) -> list[Change]:
        """Return all the changes, in the order in which they run."""
        return [*self.repairs, *self.indexes, *self.triggers]

    @property
    def interrupted_watches(self) -> list[str]:
        """Return the names of the watch triggers that had stopped running, and whose label is watched again."""
        labels_watched_again = {label_hash(name) for name in self.before.missing(self.record.triggers)}
        stopped = [name for name in self.before.watches() if self.before.live_definition(name) is None]
        return [name for name in stopped if label_hash(name) in labels_watched_again]

    @property
    def lost(self) -> list[str]:
        """Return the names of the watch triggers that cannot be created again, because their definition is lost."""
        return [name for name, definition in self.record.triggers.items() if definition is None]

    @property
    def removes_grounding(self) -> bool:
        """Tell whether there were grounding triggers before, and are none afterwards."""
        keeps_grounding = any(is_grounding(name) for name in self.record.triggers)
        return self.before.has_grounding() and not keeps_grounding


@dataclass(frozen=True)
class Database:
    """Manages hygm's constraint, indexes and triggers in the database that a client is connected to."""

    client: Client

    def prefix(self) -> str:
        """Return the label prefix that the query modules use, or this process's if they are not installed yet."""
        local_prefix = Settings.from_env().label_prefix
        try:
            server_prefix = self.client.label_prefix()
        except ModulesMissingError:
            return local_prefix
        if local_prefix and local_prefix != server_prefix:
            raise InvalidSettingError(
                f"HYGM_LABEL_PREFIX is {local_prefix!r} here, but {server_prefix!r} in Memgraph; "
                "set it in Memgraph's environment, and restart Memgraph"
            )
        return server_prefix

    def plan(self, watch: Watch | None = None, *, grounding: bool = False, unwatch: str | None = None) -> Plan:
        """Work out what `set_up` would do, and change nothing."""
        prefix = self.prefix()
        before = TriggerState.read(self.client)
        grounding = grounding or before.record.grounding

        wanted_triggers = _wanted_watches(up_to_date(before.watches()), watch, unwatch)
        if grounding or (before.has_grounding() and has_corpus(self.client)):
            wanted_triggers.update(grounding_triggers(prefix))

        existing = existing_indexes(self.client)
        missing = [item for item in wanted_indexes(prefix) if item not in existing]
        obsolete = [item for item in before.record.created if is_obsolete(item) and item in existing]
        index_changes = [Change("CREATE", item) for item in missing] + [Change("DROP", item) for item in obsolete]

        kept_indexes = [item for item in before.record.created if item.kind != "trigger" and not is_obsolete(item)]
        trigger_items = [SchemaItem("trigger", name) for name in sorted(wanted_triggers)]
        record = SetupRecord(triggers=wanted_triggers, grounding=grounding)
        return Plan(
            before=before,
            repairs=before.repairs(wanted_triggers),
            indexes=index_changes,
            triggers=before.replacements(wanted_triggers),
            record=record.with_created([*kept_indexes, *missing, *trigger_items]),
        )

    def set_up(self, watch: Watch | None = None, *, grounding: bool = False, unwatch: str | None = None) -> Plan:
        """Carry out `plan`, and return that plan with only the changes that had an effect."""
        plan = self.plan(watch, grounding=grounding, unwatch=unwatch)
        # Repairs come first, because an ownerless trigger also fails our own write to the record.
        repairs = apply_changes(self.client, plan.repairs)
        # Each item is recorded before it exists, so that a run that stops halfway leaves nothing unaccounted for.
        write_record(self.client, plan.before.record.with_created(plan.record.created))
        indexes = apply_changes(self.client, plan.indexes)
        triggers = apply_changes(self.client, plan.triggers)
        write_record(self.client, plan.record)
        # A watch that has just been replaced still says which message each of its turns came from.
        old_and_new_triggers = up_to_date(plan.before.watches()) | dict(plan.record.triggers)
        bind_turns(self.client, self.prefix(), old_and_new_triggers)
        return replace(plan, repairs=repairs, indexes=indexes, triggers=triggers)

    def add_grounding(self) -> bool:
        """Create the grounding triggers, and nothing else, for a corpus that exists. Return whether any was missing."""
        state = TriggerState.read(self.client)
        missing = state.missing(grounding_triggers(self.prefix()))
        if not missing:
            return False
        changes = [create_trigger(name, definition) for name, definition in missing.items()]
        record = state.record.with_created(change.item for change in changes)
        write_record(self.client, replace(record, triggers={**record.triggers, **missing}))
        return bool(apply_changes(self.client, changes))

    def backfill(self, watch: Watch) -> int:
        """Queue the messages that a watched label already has, oldest first, and return how many were queued.

        A message that is already stored as a turn costs no model time.
        """
        rows = self.client.query(f"MATCH (n:{quoted(watch.label)}) RETURN id(n) AS id ORDER BY id")
        message_ids = [row["id"] for row in rows]
        queued = 0
        for start in range(0, len(message_ids), BACKFILL_BATCH):
            queued += self.client.write(watch.backfill(), ids=message_ids[start : start + BACKFILL_BATCH])
        return queued

    def collisions(self) -> list[Collision]:
        """Return those of our labels that the application's nodes or constraints use too."""
        labels = self._prefixed_labels()
        rows = self.client.query(
            f"MATCH (n) WHERE NOT n:{HYGM_LABEL} UNWIND labels(n) AS label WITH label WHERE label IN $labels "
            "RETURN label, count(*) AS nodes",
            labels=labels,
        )
        node_counts = {row["label"]: row["nodes"] for row in rows}
        constrained_labels = [row["label"] for row in self.client.query("SHOW CONSTRAINT INFO")]
        collisions = []
        for label in labels:
            if label in node_counts or label in constrained_labels:
                collisions.append(Collision(label, node_counts.get(label, 0), constrained_labels.count(label)))
        return collisions

    def users(self) -> list[Id]:
        """Return the id of each user who has a memory."""
        return [row["user_id"] for row in self.client.query(list_users(self.prefix()))]

    def uninstall(self) -> list[Change]:
        """Drop our triggers, vanished ones too, and the indexes that we created. Return what was dropped."""
        state = TriggerState.read(self.client)
        existing = existing_indexes(self.client)
        # `live` adds the spare copies, which `names` leaves out.
        trigger_names = dict.fromkeys([*state.names(), *state.live])
        drops = [drop_trigger(name) for name in trigger_names]
        drops += [Change("DROP", item) for item in state.record.created if item in existing]
        dropped = apply_changes(self.client, drops)
        self.client.write(DELETE_RECORD)
        return dropped

    def _prefixed_labels(self) -> list[str]:
        """Return the labels that we index and those of the starting ontology's types, each with the prefix."""
        entity_types = starting_catalog(Settings.from_env().default_ontology).active.entity_types
        labels = {label for label, _ in prefixed_indexes()}
        labels.update(entity_type.label for entity_type in entity_types)
        prefix = self.prefix()
        return sorted(prefix + label for label in labels)


def _wanted_watches(
    watches: Mapping[str, str | None], watch: Watch | None, unwatch: str | None
) -> dict[str, str | None]:
    """Return the watch triggers without those of the label `unwatch`, and with `watch`'s in place of its label's."""
    wanted = dict(watches)
    if unwatch is not None:
        wanted = _without_label(wanted, unwatch)
        if wanted == watches:
            raise InvalidArgumentError(f"the label {unwatch!r} is not watched; check --unwatch")
    if watch:
        wanted = _without_label(wanted, watch.label)
        wanted.update(watch.triggers())
    return wanted


def _without_label(watches: Mapping[str, str | None], label: str) -> dict[str, str | None]:
    """Return the watch triggers of all labels but this one."""
    return {name: definition for name, definition in watches.items() if not name.startswith(name_prefix(label))}
