"""Reads the state of our triggers, and works out the changes that repair or replace them.

Memgraph runs a trigger as the login that created it. If there was none, or it has been dropped, then the trigger is
ownerless, and fails every commit that fires it while any login exists. At the next restart it vanishes.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from neo4j.exceptions import Neo4jError

from hygm_client.admin.schema_items import Change, SchemaItem
from hygm_client.admin.setup_record import SetupRecord, read_record
from hygm_client.client import Client
from hygm_client.corpus.grounding import is_grounding

NO_LOGIN = (
    "Memgraph has no login yet, so hygm's triggers have no owner. Once you create a login, your writes that fire "
    "them will fail until you run `hygm setup` with it"
)
LOST_WATCH = (
    "a watch's triggers are missing, and their definition was not recorded; "
    "run `hygm setup` with its --watch options and --backfill, or with --unwatch LABEL to give it up"
)

_SPARE_SUFFIX = "_spare"
"""Ends the name of a trigger's temporary copy, which runs while the trigger itself is being replaced."""

# A name is `hygm_grounding_<hash>` or `hygm_<hash of a watched label>_<event>_<hash>`, perhaps with the suffix.
_OUR_NAME = re.compile(rf"hygm_(grounding|[0-9a-f]{{8}}_\w+)_[0-9a-f]{{8,}}({_SPARE_SUFFIX})?")


class LiveTrigger(NamedTuple):
    """A trigger that `SHOW TRIGGERS` lists."""

    definition: str
    owner: str | None


@dataclass(frozen=True)
class TriggerState:
    """Our triggers, as `hygm setup` recorded them and as Memgraph lists them."""

    record: SetupRecord
    live: Mapping[str, LiveTrigger]
    """Our triggers that Memgraph lists. We recognise them by name, because emptying a graph deletes the record."""
    ownerless: frozenset[str]
    """The names of the live triggers that fail the commits that fire them."""

    @classmethod
    def read(cls, client: Client) -> Self:
        """Read the present state from the database."""
        live = {}
        for row in client.query("SHOW TRIGGERS"):
            name = row["trigger name"]
            if _OUR_NAME.fullmatch(name):
                definition = f"ON {row['event type']} {row['phase']} EXECUTE {row['statement']}"
                live[name] = LiveTrigger(definition, row["owner"])
        return cls(read_record(client), live, _ownerless_names(client, live))

    def names(self) -> list[str]:
        """Return the name of every trigger of ours that may exist, listed or not. A spare counts as its original."""
        recorded_names = [item.label for item in self.record.created if item.kind == "trigger"]
        live_names = [name.removesuffix(_SPARE_SUFFIX) for name in self.live]
        return list(dict.fromkeys([*recorded_names, *live_names]))

    def has_grounding(self) -> bool:
        """Tell whether a grounding trigger is recorded or running."""
        return any(is_grounding(name) for name in self.names())

    def watches(self) -> dict[str, str | None]:
        """Return the definition of each watch trigger by its name, or None where the definition is lost.

        A record in format 1 has no definitions, so they come from Memgraph. It also names triggers that have since
        been replaced, and those are left out.
        """
        recorded_labels = {label_hash(name) for name in self.record.triggers}
        definitions = {}
        for name in self.names():
            if is_grounding(name):
                continue
            # For a label that has recorded definitions, the record alone says which triggers it has.
            if name in self.record.triggers or label_hash(name) not in recorded_labels:
                definitions[name] = self.record.triggers.get(name) or self.live_definition(name)

        defined_stems = {_stem(name) for name, definition in definitions.items() if definition}
        watches = {}
        for name, definition in definitions.items():
            was_replaced = not definition and _stem(name) in defined_stems
            if not was_replaced:
                watches[name] = definition
        return watches

    def missing(self, wanted: Mapping[str, str | None]) -> dict[str, str]:
        """Return those of the wanted triggers that are not running, and have a definition to be created from."""
        missing = {}
        for name, definition in wanted.items():
            if definition and not self.live_definition(name):
                missing[name] = definition
        return missing

    def repairs(self, wanted: Collection[str]) -> list[Change]:
        """Return the changes that give the ownerless triggers to the current login, or finish doing so.

        A watch is repaired even if it is about to be replaced. A grounding trigger that is not wanted is dropped.
        """
        changes = []
        for name in self.names():
            spare = name + _SPARE_SUFFIX
            definition = self.live_definition(name)
            # A spare that is still running shows that an earlier repair was interrupted.
            needs_repair = name in self.ownerless or spare in self.live
            if definition is None or not needs_repair:
                continue
            if is_grounding(name) and name not in wanted:
                changes += [drop_trigger(copy) for copy in (name, spare) if copy in self.live]
            else:
                changes += self._recreate(name, definition)
        return changes

    def replacements(self, wanted: Mapping[str, str | None]) -> list[Change]:
        """Return the changes that follow the repairs. New triggers come before old ones go, so no write is missed."""
        creations = [create_trigger(name, definition) for name, definition in self.missing(wanted).items()]
        drops = [drop_trigger(name) for name in self.names() if name not in wanted]
        grounding_repairs = [change for change in self.repairs(wanted) if is_grounding(change.item.label)]
        remaining_drops = [drop for drop in drops if drop not in grounding_repairs]
        return creations + remaining_drops

    def live_definition(self, name: str) -> str | None:
        """Return the definition that is running under this name, or as its spare."""
        trigger = self.live.get(name) or self.live.get(name + _SPARE_SUFFIX)
        return trigger.definition if trigger else None

    def _recreate(self, name: str, definition: str) -> list[Change]:
        """Return the changes that create a trigger again under the current login, without those already made.

        A trigger cannot be replaced in one step, so a spare copy runs meanwhile, and no write is missed. A message
        that fires both is queued twice and stored once.
        """
        spare = name + _SPARE_SUFFIX
        changes = []
        if spare not in self.live:
            changes.append(create_trigger(spare, definition))
        if name in self.ownerless:
            changes.append(drop_trigger(name))
        if name in self.ownerless or name not in self.live:
            changes.append(create_trigger(name, definition))
        changes.append(drop_trigger(spare))
        return changes


def create_trigger(name: str, definition: str) -> Change:
    """Return the change that creates a trigger."""
    return Change("CREATE", SchemaItem("trigger", name), definition)


def drop_trigger(name: str) -> Change:
    """Return the change that drops a trigger."""
    return Change("DROP", SchemaItem("trigger", name))


def current_login(client: Client) -> str | None:
    """Return the client's login. Memgraph accepts a connection without one only while it has none."""
    login: str | None = client.query("SHOW CURRENT USER")[0]["user"]
    return login


def _ownerless_names(client: Client, live: Mapping[str, LiveTrigger]) -> frozenset[str]:
    """Return the names of the triggers whose owner is missing. That matters only once Memgraph has a login."""
    if not live:
        return frozenset()
    login = current_login(client)
    if login is None:
        return frozenset()
    other_owners = {trigger.owner for trigger in live.values() if trigger.owner} - {login}
    dropped = _dropped_logins(client, login, other_owners) if other_owners else set()
    return frozenset(name for name, trigger in live.items() if trigger.owner is None or trigger.owner in dropped)


def _dropped_logins(client: Client, login: str, owners: set[str]) -> set[str]:
    """Return the owners that no longer exist. Memgraph goes on showing one until its trigger has failed a commit."""
    try:
        logins = {row["user"] for row in client.query("SHOW USERS")}
    except Neo4jError:  # This login may not list the others.
        return set()
    if login not in logins:  # An authentication module keeps the logins.
        return set()
    return owners - logins


def label_hash(name: str) -> str:
    """Return the part of a watch trigger's name that stands for its label, and that all the label's triggers share."""
    return name.split("_")[1]


def _stem(name: str) -> str:
    """Return a trigger's name without its last hash. This part stays the same when its definition changes."""
    return name.rpartition("_")[0]
