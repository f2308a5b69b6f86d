"""The sessions that have most recently gained turns, from which every delta is taken."""

from hygm_procedures.ontology.schedule import DELTA
from hygm_procedures.store.memory.memory import Memory


def since(memory: Memory, watermark: int) -> list[str]:
    """Their keys, oldest first. A watermark is a revision of the memory."""
    return [key for key, revision in memory.get_json("recent", {}).items() if revision > watermark]


def enter(memory: Memory, key: str) -> None:
    others = [each for each in memory.get_json("recent", {}).items() if each[0] != key]
    memory.set_json(recent=dict([*others, (key, memory.get("revision"))][-DELTA:]))


def leave(memory: Memory, key: str) -> None:
    memory.set_json(recent={other: at for other, at in memory.get_json("recent", {}).items() if other != key})
