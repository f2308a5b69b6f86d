"""Decides which turn is a watched message's own.

Messages of different users, chats or labels can share an id, so a turn is bound to its message's vertex. A turn
from format 1, an import or a restore is unbound until `hygm setup` binds it, and is then known only by its tag.
"""

import sys
from dataclasses import dataclass
from typing import Any

from neo4j import Transaction

from hygm_client.lookups import quoted
from hygm_client.worker.queue import Job
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.schema import BOUND, HYGM_LABEL, MESSAGE, SOURCE, TURN

IS_BOUND = f"coalesce(t.{BOUND} = id(t), false)"
_PLACE = "t.user_id AS user_id, t.session_id AS session_id, t.turn_id AS turn_id"

TurnPlace = tuple[Id, Id, Id]
"""A user id, a session id and a turn id."""


def bound_to_source(prefix: str) -> str:
    return f"MATCH (t:{quoted(prefix + TURN)} {{{SOURCE}: $source}}) WITH t WHERE {IS_BOUND} RETURN {_PLACE}"


def with_tag(prefix: str) -> str:
    found = f"MATCH (t:{quoted(prefix + TURN)} {{{MESSAGE}: $tag}}) WITH t LIMIT $most"
    return f"{found} RETURN {_PLACE}, t.text AS text, {IS_BOUND} AS bound"


@dataclass(frozen=True)
class Mirror:
    transaction: Transaction
    prefix: str
    job: Job

    def turn_id(self) -> Id:
        """Return the message's id or, if another message has that in the same session, its tag."""
        rows = self._run(
            f"UNWIND [$turn_id, $tag] AS id MATCH {self._turn('id')} "
            f"RETURN id, t.{MESSAGE} AS tag, CASE WHEN {IS_BOUND} THEN t.{SOURCE} END AS source",
            turn_id=self.job.turn_id,
        )
        taken = {row["id"]: self._is_another_messages(row["tag"], row["source"]) for row in rows}
        if taken.get(self.job.turn_id) or taken.get(self.job.tag) is False:
            return str(self.job.tag)
        return checked_id(self.job.turn_id, "its id")

    def turns_to_erase(self, here: TurnPlace | None) -> list[TurnPlace]:
        """Return the message's turn if the message has gone, or now belongs somewhere else."""
        own = self._run(bound_to_source(self.prefix)) if self.job.source else []
        if not own:
            own = self._unbound_turns_of_a_gone_message() if here is None else self._unbound_turns_moved_from(here)
        return [place for place in map(_place, own) if place != here]

    def bind(self, turn_id: Id) -> None:
        bound = "id(t)" if self.job.source else f"t.{BOUND}"
        change = f"t.{MESSAGE} = $tag, t.{SOURCE} = coalesce($source, t.{SOURCE}), t.{BOUND} = {bound}"
        self._run(f"MATCH {self._turn('$turn_id')} SET {change}", turn_id=turn_id)

    def _is_another_messages(self, tag: str | None, source: str | None) -> bool:
        if tag is None or (source is not None and source == self.job.source):
            return False
        if tag != self.job.tag:
            return True
        if source is None or self.job.source is None:
            return False
        # A message that was deleted and created again takes over its turn.
        return bool(self._run(f"MATCH (n) WHERE id(n) = $id AND NOT n:{HYGM_LABEL} RETURN 1", id=_vertex_id(source)))

    def _unbound_turns_of_a_gone_message(self) -> list[dict[str, Any]]:
        found = [turn for turn in self._run(with_tag(self.prefix), most=sys.maxsize) if not turn["bound"]]
        for name in ("user_id", "session_id"):
            if self.job[name] is not None:
                found = [turn for turn in found if turn[name] == self.job[name]]
        if len(found) > 1:
            raise InvalidArgumentError(
                f"{len(found)} turns have the id of the deleted message {self.job.tag!r}, so none was erased; run "
                "`hygm setup` and then `hygm jobs --retry`, or erase the right one with `hygm forget`"
            )
        return found

    def _unbound_turns_moved_from(self, here: TurnPlace) -> list[dict[str, Any]]:
        """A turn counts only if it alone has the tag, and has the same text, since a wrong erasure cannot be undone."""
        tagged = self._run(with_tag(self.prefix), most=2)
        if len(tagged) != 1 or tagged[0]["bound"]:
            return []
        return [turn for turn in tagged if turn["text"] == self.job["fields"][0]]

    def _turn(self, turn_id: str) -> str:
        return f"(t:{quoted(self.prefix + TURN)} {{user_id: $user_id, session_id: $session_id, turn_id: {turn_id}}})"

    def _run(self, cypher: str, **parameters: object) -> list[dict[str, Any]]:
        job = self.job
        known = {"user_id": job["user_id"], "session_id": job["session_id"], "tag": job.tag, "source": job.source}
        return self.transaction.run(cypher, known | parameters).data()


def _place(turn: dict[str, Any]) -> TurnPlace:
    return turn["user_id"], turn["session_id"], turn["turn_id"]


def _vertex_id(source: str) -> int:
    return int(source.rpartition("#")[2])
