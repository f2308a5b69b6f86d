"""Defines merges and splits of entities, and the names of relatives, as they are stored and exported."""

from typing import NamedTuple

from pydantic import TypeAdapter


class Mention(NamedTuple):
    """Everything that decides which entity a span refers to.

    `name`, `session` and `place` are hashes, so a correction can store a mention without storing what was said.
    """

    label: str
    version: int
    name: str
    lowercase: bool
    session: str
    place: str
    part: int = 0


class Correction(NamedTuple):
    """Makes the entity of `source` become that of `target`: in `sessions` for a split, and everywhere for a merge.

    Both are mentions and not identities, so that they follow a change of ontology as every other mention does.
    """

    source: Mention
    target: Mention
    sessions: tuple[str, ...] | None = None


RelativesNames = dict[str, dict[str, int]]
"""For each phrase such as "my wife", how many turns give her each name. Phrases and names are hashes."""

CORRECTIONS = TypeAdapter(list[Correction])
