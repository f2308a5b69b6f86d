"""Records which episode each part of a corpus node comes from.

A node's parts are its type, each of its properties, and each edge that it owns. When several episodes claim the same
part, the one with the lowest rank wins, and an episode's rank is its id. Because the winners are recorded, loading an
episode costs the same however many other episodes name the node.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hygm_procedures.corpus.claims import Claim, Link, NodeRef

Part = tuple[str, ...]
"""Names a part of a node: `("type",)`, `("property", name)`, or `("edge", ...)` with the fields of a link."""
_TYPE: Part = ("type",)


class _Entry(NamedTuple):
    """The rank of the episode that a part comes from, and the value that it gives."""

    rank: str
    value: Any


@dataclass
class Changes:
    """What to write to one node."""

    type: str | None = None
    """The node's type, whether it has changed or not. It is None if no episode defines the node."""
    properties: dict[str, Any] = field(default_factory=dict)
    """The properties to set. None removes one."""
    links: dict[Link, dict[str, Any] | None] = field(default_factory=dict)
    """The edges to write, with their properties. None removes one."""
    previous_links: dict[Link, dict[str, Any]] = field(default_factory=dict)
    """Those of `links` that existed before, with the properties that they had."""


class Ledger:
    """The winning episode for each part of one node. It is stored on the node, as JSON."""

    def __init__(self, stored: str | None) -> None:
        self._entries = {tuple(part): _Entry(rank, value) for part, rank, value in json.loads(stored or "[]")}

    def as_text(self) -> str:
        """Return the JSON to store."""
        rows = [[part, entry.rank, entry.value] for part, entry in self._entries.items()]
        return json.dumps(sorted(rows), sort_keys=True)

    def replace_claim(self, rank: str, claim: Claim, other_claims: Iterable[tuple[str, Claim]]) -> Changes:
        """Record an episode's new claim in place of its old one, and return what to write to the node.

        `other_claims` yields the rank and claim of the node's other episodes, lowest rank first. It is slow, so it is
        read only if this episode has given up a part, and only until another episode is found for it.
        """
        claimed = _parts(claim)
        winners = {}
        for part, value in claimed.items():
            if part not in self._entries or rank <= self._entries[part].rank:
                winners[part] = _Entry(rank, value)
        given_up = {part for part, entry in self._entries.items() if entry.rank == rank and part not in claimed}
        if given_up:
            winners |= _next_winners(given_up, other_claims)
        removed = given_up - winners.keys()

        changes = self._changes(winners, removed)
        for part in removed:
            del self._entries[part]
        for part, entry in winners.items():
            # A property's value is on the node, so the ledger does not repeat it.
            self._entries[part] = _Entry(entry.rank, None) if part[0] == "property" else entry
        if _TYPE in self._entries:
            changes.type = self._entries[_TYPE].value
        return changes

    def _changes(self, winners: dict[Part, _Entry], removed: set[Part]) -> Changes:
        """Return the properties and edges to write. Call this before the entries are updated."""
        values = {part: entry.value for part, entry in winners.items()} | dict.fromkeys(removed)
        changes = Changes()
        for part, value in values.items():
            match part:
                case ("property", name):
                    changes.properties[name] = value
                case ("edge", start_id, start_episode, edge_type, end_id, end_episode):
                    link = Link(NodeRef(start_id, start_episode), edge_type, NodeRef(end_id, end_episode))
                    changes.links[link] = value
                    if part in self._entries:
                        changes.previous_links[link] = self._entries[part].value
        return changes


def _next_winners(parts: set[Part], claims: Iterable[tuple[str, Claim]]) -> dict[Part, _Entry]:
    """Return, for each of the parts, the entry of the first claim that has it. The claims come lowest rank first."""
    winners: dict[Part, _Entry] = {}
    for rank, claim in claims:
        for part, value in _parts(claim).items():
            if part in parts and part not in winners:
                winners[part] = _Entry(rank, value)
        if len(winners) == len(parts):
            break
    return winners


def _parts(claim: Claim) -> dict[Part, Any]:
    """Return the value that the claim gives to each part."""
    parts: dict[Part, Any] = {}
    if claim.type:
        parts[_TYPE] = claim.type
    for name, value in claim.properties.items():
        parts["property", name] = value
    for link, properties in claim.links.items():
        parts["edge", link.start.id, link.start.episode, link.type, link.end.id, link.end.episode] = properties
    return parts
