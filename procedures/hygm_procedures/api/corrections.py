"""A merge or a split of entities, as it is stored and exported."""

from typing import NamedTuple

from pydantic import TypeAdapter


class Mention(NamedTuple):
    """All that decides a mention's entity. Its text, session and place are hashes, so a correction can keep one."""

    label: str
    version: int
    name: str
    lowercase: bool
    session: str
    place: str
    part: int = 0


class Correction(NamedTuple):
    """The entity of `source` becomes that of `target`: in these sessions for a split, and everywhere for a merge.

    Its ends are mentions and not identities, so that they follow a change of ontology as every mention does.
    """

    source: Mention
    target: Mention
    sessions: tuple[str, ...] | None = None


CORRECTIONS = TypeAdapter(list[Correction])
