"""The state of our triggers, and the changes that put it right.

Memgraph runs a trigger as the login that created it. If there was none, or it has been dropped, then the trigger is
ownerless, and fails every commit that fires it while any login exists. At the next restart it vanishes.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from neo4j.exceptions import Neo4jError

from hygm_client.admin.schema_items import Change, Item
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

_SPARE = "_spare"
_OUR_NAME = re.compile(rf"hygm_(grounding|[0-9a-f]{{8}}_\w+)_[0-9a-f]{{8,}}({_SPARE})?")


class LiveTrigger(NamedTuple):
    definition: str
    owner: str | None


@dataclass(frozen=True)
class TriggerState:
    record: SetupRecord
    live: Mapping[str, LiveTrigger]
    """Those of ours that Memgraph lists. They are known by name, because the record goes when a graph is emptied."""
    ownerless: frozenset[str]
    """Those that fail the commits that fire them."""

    @classmethod
    def read(cls, client: Client) -> Self:
        live = {
            row["trigger name"]: LiveTrigger(
                f"ON {row['event type']} {row['phase']} EXECUTE {row['statement']}", row["owner"]
            )
            for row in client.query("SHOW TRIGGERS")
            if _OUR_NAME.fullmatch(row["trigger name"])
        }
        return cls(read_record(client), live, _ownerless(client, live))

    def names(self) -> list[str]:
        """Return the name of every trigger of ours that may exist, listed or not."""
        recorded = [item.label for item in self.record.created if item.kind == "trigger"]
        return list(dict.fromkeys([*recorded, *(name.removesuffix(_SPARE) for name in self.live)]))

    def watches(self) -> dict[str, str | None]:
        """Return the definition of each watch trigger by its name, or None where it is lost.

        A format 1 record has no definitions, so they come from Memgraph. It also names triggers that were replaced.
        """
        recorded_labels = {label_part(name) for name in self.record.triggers}
        found = {
            name: self.record.triggers.get(name) or self.live_definition(name)
            for name in self.names()
            if not is_grounding(name) and (name in self.record.triggers or label_part(name) not in recorded_labels)
        }
        covered = {_without_hash(name) for name, definition in found.items() if definition}
        return {
            name: definition for name, definition in found.items() if definition or _without_hash(name) not in covered
        }

    def absent(self, wanted: Mapping[str, str | None]) -> dict[str, str]:
        """Return those of the wanted triggers that can be created, and are not running."""
        return {
            name: definition for name, definition in wanted.items() if definition and not self.live_definition(name)
        }

    def repairs(self, wanted: Collection[str]) -> list[Change]:
        """Return the changes that give the ownerless triggers to the current login, or finish doing so.

        A name cannot be replaced in one step, so a spare copy covers the gap, and no write is missed. A message
        that fires both is queued twice and stored once. A watch is repaired even if it is about to be replaced.
        """
        changes = []
        for name in self.names():
            spare, definition = name + _SPARE, self.live_definition(name)
            if definition is None or (name not in self.ownerless and spare not in self.live):
                continue
            if is_grounding(name) and name not in wanted:
                changes += [drop_trigger(copy) for copy in (name, spare) if copy in self.live]
                continue
            if spare not in self.live:
                changes.append(create_trigger(spare, definition))
            if name in self.ownerless:
                changes.append(drop_trigger(name))
            if name in self.ownerless or name not in self.live:
                changes.append(create_trigger(name, definition))
            changes.append(drop_trigger(spare))
        return changes

    def replacements(self, wanted: Mapping[str, str | None]) -> list[Change]:
        """Return the changes that follow the repairs. New triggers come before old ones go, so no write is missed."""
        creations = [create_trigger(name, definition) for name, definition in self.absent(wanted).items()]
        drops = [drop_trigger(name) for name in self.names() if name not in wanted]
        already_dropped = [change for change in self.repairs(wanted) if is_grounding(change.item.label)]
        return creations + [drop for drop in drops if drop not in already_dropped]

    def live_definition(self, name: str) -> str | None:
        """Return the definition that is running under this name, or as its spare."""
        trigger = self.live.get(name) or self.live.get(name + _SPARE)
        return trigger.definition if trigger else None


def create_trigger(name: str, definition: str) -> Change:
    return Change("CREATE", Item("trigger", name), definition)


def drop_trigger(name: str) -> Change:
    return Change("DROP", Item("trigger", name))


def current_login(client: Client) -> str | None:
    """Return the client's login. Memgraph accepts a connection without one only while it has none."""
    login: str | None = client.query("SHOW CURRENT USER")[0]["user"]
    return login


def _ownerless(client: Client, live: Mapping[str, LiveTrigger]) -> frozenset[str]:
    if not live or (login := current_login(client)) is None:
        return frozenset()
    others = {trigger.owner for trigger in live.values() if trigger.owner} - {login}
    dropped = _dropped_logins(client, login, others) if others else set()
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


def label_part(name: str) -> str:
    """Return the part of a watch trigger's name that is the same for all of its label's triggers."""
    return name.split("_")[1]


def _without_hash(name: str) -> str:
    """Return the part of a trigger's name that stays the same when its definition changes."""
    return name.rpartition("_")[0]
