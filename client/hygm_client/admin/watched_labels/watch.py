"""Triggers that turn an application's messages into jobs.

They are plain Cypher that only copies values onto a node with no edges. So they cannot fail, wait or conflict,
and they work while our modules are missing.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from hygm_client.lookups import quoted
from hygm_procedures.api.jobs import MessageFields, MessagePayload, create_job_cypher
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.schema import HYGM_LABEL, MESSAGE

_HOP = re.compile(r"(<?)-\[:(\w+)\]-(>?)\((?::(\w+))?\)")
_PATH = re.compile(rf"((?:{_HOP.pattern})+)\.(?P<property>\w+)")


class Hop(NamedTuple):
    inward: bool
    edge_type: str
    label: str


class Place(NamedTuple):
    """Where a value is: a property of the message, or of the node that these hops lead to."""

    hops: tuple[Hop, ...]
    property: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not re.search(r"[][()<>]", text) and text:
            return cls((), text)
        path = _PATH.fullmatch(re.sub(r"\s", "", text))
        hops = _HOP.findall(path[1]) if path else []
        if not path or any(bool(left) == bool(right) for left, _, right, _ in hops):
            raise InvalidArgumentError(f"{text!r} is no property or path; write it as <-[:SENT]-(:User).user_id")
        return cls(tuple(Hop(bool(left), edge_type, label) for left, edge_type, _, label in hops), path["property"])

    def expression(self) -> str:
        """A comprehension always expands from the message. An OPTIONAL MATCH can be planned as a scan."""
        if not self.hops:
            return f"n.{quoted(self.property)}"
        steps = (
            f"{'<' * hop.inward}-[:{quoted(hop.edge_type)}]-{'>' * (not hop.inward)}"
            f"({'far' * (number == len(self.hops))}{f':{quoted(hop.label)}' * bool(hop.label)})"
            for number, hop in enumerate(self.hops, 1)
        )
        return f"head([(n){''.join(steps)} | far.{quoted(self.property)}])"


@dataclass(frozen=True)
class Watch:
    """`places` is by the job's property. Without `key`, a message's turn is named after its vertex id."""

    label: str
    places: Mapping[str, Place]
    key: str | None
    filters: Mapping[str, str]

    def triggers(self) -> dict[str, str]:
        """Each one's definition by its name, which changes with the definition."""
        definitions = {"create": self._on_create(), "update": self._on_update(), "delete": self._on_delete()}
        return {trigger_name(name_prefix(self.label) + event, text): text for event, text in definitions.items()}

    def backfill(self) -> str:
        """Queues the messages whose vertex ids are in `$ids`."""
        return f"UNWIND $ids AS id MATCH (n) WHERE id(n) = id {self._record(self._counts())} RETURN count(*)"

    def _on_create(self) -> str:
        first_hops = {place.hops[0][:2] for place in self.places.values() if place.hops}
        record = self._record(self._counts())
        if not first_hops:
            return f"ON () CREATE BEFORE COMMIT EXECUTE UNWIND createdVertices AS n {record}"
        # A message may get its edges in a later transaction.
        linked = " + ".join(
            f"[e IN createdEdges WHERE type(e) = {_literal(edge_type)} | {'endNode' if inward else 'startNode'}(e)]"
            for inward, edge_type in sorted(first_hops)
        )
        return f"ON CREATE BEFORE COMMIT EXECUTE UNWIND createdVertices + {linked} AS n WITH DISTINCT n {record}"

    def _on_update(self) -> str:
        keys = {place.property for place in self.places.values() if not place.hops} | self.filters.keys()
        watched = f"{self._has_label()} AND change.key IN [{', '.join(map(_literal, sorted(keys)))}]"
        return (
            "ON () UPDATE BEFORE COMMIT EXECUTE UNWIND updatedVertices AS change WITH change, change.vertex AS n "
            f"WHERE NOT n:{HYGM_LABEL} AND (change.label = {_literal(self.label)} OR ({watched})) "
            f"WITH DISTINCT n {self._record('true', gone=f'NOT coalesce({self._counts()}, false)')}"
        )

    def _on_delete(self) -> str:
        return (
            f"ON () DELETE BEFORE COMMIT EXECUTE UNWIND deletedVertices AS n WITH n WHERE n:{quoted(self.label)} "
            f"AND NOT n:{HYGM_LABEL} {self._job({'gone': 'true'})}"
        )

    def _has_label(self) -> str:
        """Under an OR, Memgraph can misread `n:Label`."""
        return f"{_literal(self.label)} IN labels(n)"

    def _counts(self) -> str:
        tests = (f"n.{quoted(name)} IN [{_spellings(value)}]" for name, value in self.filters.items())
        return " AND ".join([f"n:{quoted(self.label)}", f"NOT n:{HYGM_LABEL}", *tests])

    def _record(self, condition: str, gone: str | None = None) -> str:
        """A message that does not count leaves no text on its job."""
        far = {name: place.expression() for name, place in self.places.items() if place.hops}
        values = {name: f"the_{name}" if name in far else place.expression() for name, place in self.places.items()}
        if gone:
            values = {name: f"CASE WHEN {gone} THEN null ELSE {value} END" for name, value in values.items()}
            values["gone"] = gone
        # One property is cheaper than four, and this runs in the application's commit.
        values["fields"] = f"[{', '.join(values.pop(name) for name in MessageFields._fields)}]"
        found = "".join(f", {expression} AS the_{name}" for name, expression in far.items())
        # Jobs must be created in the order of their messages, and a trigger is given those in any order.
        return f"WITH n ORDER BY id(n) WHERE {condition} {f'WITH n{found} ' * bool(far)}{self._job(values)}"

    def _job(self, values: Mapping[str, str]) -> str:
        by_vertex = f"{_literal(f'{self.label}:')} + toString(id(n))"
        turn_id = by_vertex if self.key is None else f"n.{quoted(self.key)}"
        source = f"{_literal(f'{self.label}#')} + toString(id(n))"
        return create_job_cypher(MessagePayload, {"turn_id": turn_id, MESSAGE: source, **values})


def trigger_name(stem: str, definition: str) -> str:
    return f"{stem}_{hashlib.sha256(definition.encode()).hexdigest()[:8]}"


def name_prefix(label: str) -> str:
    return f"hygm_{hashlib.sha256(label.encode()).hexdigest()[:8]}_"


def _literal(text: str) -> str:
    """A trigger can take no parameters."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _spellings(value: str) -> str:
    """`7` and `true` on a command line may be text, or a number and a boolean."""
    with suppress(RecursionError, ValueError):
        if isinstance(parsed := json.loads(value), int) and parsed.bit_length() < 64:
            return f"{_literal(value)}, {json.dumps(parsed)}"
    return _literal(value)
