"""The `turns` argument, checked, and the turn that is stored."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Field,
    StrictInt,
    ValidationError,
    model_validator,
)

from hygm_procedures.api.spans import Confidence, Extraction, Relation, Span, Stance
from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidTurnError, validation_problems
from hygm_procedures.core.ids import GivenId, Id
from hygm_procedures.core.text import Text
from hygm_procedures.core.times import Time
from hygm_procedures.ontology.labels import UNTYPED, Kind, label_problem, tidy_label

ROLES = {"user", "assistant", "system", "tool", "document"}
_ROLE_SYNONYMS = {
    "human": "user",
    "ai": "assistant",
    "bot": "assistant",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "model": "assistant",
    "developer": "system",
    "function": "tool",
    "observation": "tool",
}


def canonical_role(given: str) -> str:
    role = given.strip().lower()
    return _ROLE_SYNONYMS.get(role, role)


@dataclass(frozen=True)
class Turn:
    session_id: Id
    turn_id: Id
    position: int
    role: str
    speaker: str | None
    text: str
    at: datetime
    extraction: Extraction
    ontology_version: int
    model: str | None

    def version_of(self, found: Span | Relation) -> int:
        """The version that it was extracted under."""
        return self.ontology_version if found.version is None else found.version


class _Given(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return {key: value for key, value in given.items() if value is not None}
        return given


def _usable(kind: Kind, label: str) -> str:
    label = tidy_label(label)
    if kind == "relation" and label in ("", UNTYPED):
        return UNTYPED
    if why := label_problem(kind, label):
        raise ValueError(why)
    return label


class _GivenSpan(_Given):
    label: Annotated[str, AfterValidator(partial(_usable, "node"))]
    start: StrictInt
    end: StrictInt
    confidence: Confidence = 1.0


class _GivenRelation(_Given):
    label: Annotated[str, AfterValidator(partial(_usable, "relation"))] = UNTYPED
    head: StrictInt
    tail: StrictInt
    stance: Stance | None = None
    confidence: Confidence = 1.0


class GivenTurn(_Given, extra="allow"):
    text: Text = Field(validation_alias=AliasChoices("text", "content"))
    role: Text = ""
    speaker: Text | None = None
    at: Time | None = None
    id: GivenId | None = None
    entities: tuple[_GivenSpan, ...] | None = None
    relations: tuple[_GivenRelation, ...] = ()

    @model_validator(mode="after")
    def _settle_role(self) -> Self:
        self.speaker = (self.speaker or "").strip() or None
        self.role = canonical_role(self.role) or ("participant" if self.speaker else "user")
        return self

    def as_given(self, turn_id: Id | None) -> dict[str, Any]:
        """As JSON values that read back as this turn."""
        at = self.at and self.at.isoformat()
        return self.model_dump(include=GivenTurn.model_fields.keys() - {"at"}, exclude_none=True) | {
            "id": turn_id,
            "at": at,
        }

    def supplied(self) -> Extraction | None:
        if self.entities is None and not self.relations:
            return None
        return Extraction(
            origin="supplied",
            entities=tuple(Span(**dict(each)) for each in self.entities or ()),
            relations=tuple(Relation(**dict(each)) for each in self.relations),
        )


def parse_turns(given: object, occurrences: Counter[str] | None = None) -> dict[Id, GivenTurn]:
    """The turns by id, in order. Of two with one id the later counts, as if they had been sent apart."""
    if isinstance(given, str):
        given = [{"text": given, "role": "document"}]
    if not isinstance(given, list | tuple):
        raise InvalidTurnError("turns must be a list of maps with a text, or one string")
    _check_sizes(given)
    found: list[str] = []
    turns: dict[Id, GivenTurn] = {}
    occurrences = Counter() if occurrences is None else occurrences
    for index, each in enumerate(given):
        try:
            turn = GivenTurn.model_validate(each)
        except ValidationError as error:
            found += validation_problems(error, "turns", index)
            continue
        if supplied := turn.supplied():
            longest = max((min(span.end, len(turn.text)) - span.start for span in supplied.entities), default=0)
            limits.check(longest, limits.NAME_CHARACTERS, f"a span of turns[{index}]", "mark only the name")
            found += [f"turns[{index}].{misfit}" for misfit in supplied.misfits(turn.text)]
        turns[_id_from_content(turn, occurrences) if turn.id is None else turn.id] = turn
    if found:
        raise InvalidTurnError(*found[:10], *([f"and {len(found) - 10} more"] if len(found) > 10 else []))
    return turns


def _check_sizes(given: Sequence[object]) -> None:
    limits.check(len(given), limits.CALL_TURNS, "the number of turns", "send them in several calls")
    characters = 0
    for index, turn in enumerate(given):
        sizes = (
            {key: len(each) for key, each in turn.items() if isinstance(each, Sized)}
            if isinstance(turn, Mapping)
            else {}
        )
        characters += (length := max(sizes.get("text", 0), sizes.get("content", 0)))
        limits.check(length, limits.TURN_CHARACTERS, f"turns[{index}].text", "split it into several turns")
        for key in ("entities", "relations"):
            limits.check(sizes.get(key, 0), limits.TURN_SPANS, f"turns[{index}].{key}", "split the turn")
        for key in ("role", "speaker"):
            limits.check(sizes.get(key, 0), limits.NAME_CHARACTERS, f"turns[{index}].{key}", "shorten it")
    limits.check(characters, limits.CALL_CHARACTERS, "the length of all the turns", "send them in several calls")


def turn_warnings(turns: Mapping[Id, GivenTurn]) -> list[str]:
    keys = {key for turn in turns.values() for key in turn.model_extra or ()}
    roles = {turn.role for turn in turns.values() if not turn.speaker} - ROLES
    return [
        *(f"the turns' key {key!r} is not stored" for key in sorted(keys)),
        *(
            f"the role {role!r} is not the user's and has no speaker, so its first person is dropped"
            for role in sorted(roles)
        ),
    ]


def _id_from_content(turn: GivenTurn, occurrences: Counter[str]) -> str:
    content = json.dumps([turn.role, turn.speaker, turn.text, turn.at and turn.at.astimezone(UTC).isoformat()])
    digest = hashlib.blake2b(content.encode(), digest_size=10).hexdigest()
    occurrences[digest] += 1
    return f"{digest}-{occurrences[digest]}"
