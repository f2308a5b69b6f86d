"""From a node, an `entity_id` or a name to a user's entities."""

import re

from hygm_procedures.core.errors import InvalidArgumentError, UnknownEntityError
from hygm_procedures.core.schema import KEY, KeyKind
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import name_of
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.entities import entity_key, name_prefix
from hygm_procedures.store.memory.memory import Memory

_ENTITY_ID = re.compile("[0-9a-f]{26}([0-9a-f]{8})")


def is_entity_id(text: str) -> bool:
    return bool(_ENTITY_ID.fullmatch(text))


def is_entity(memory: Memory, node: Node) -> bool:
    """Say whether a node is one of this user's entities."""
    key = node.get(KEY)
    if not isinstance(key, str) or not key.startswith(KeyKind.ENTITY):
        return False
    found = memory.nodes.find(key)
    return found is not None and found.id == node.id


def entity(memory: Memory, given: object, argument: str) -> Node:
    """An id ends with the start of the key that its entity was born with. Only after a merge does it cost a walk."""
    if isinstance(given, Node):
        if is_entity(memory, given):
            return given
    elif not isinstance(given, str):
        raise InvalidArgumentError(f"{argument} must be an Entity node or its entity_id")
    elif found := _ENTITY_ID.fullmatch(given):
        for prefix in (KeyKind.ENTITY + found[1], KeyKind.ENTITY):
            if node := next((each for _, each in memory.nodes.walk(prefix) if each.get("entity_id") == given), None):
                return node
    raise UnknownEntityError(f"{argument} is not one of this user's entities; pass its node or its entity_id")


def named(memory: Memory, corrections: Corrections, text: str) -> list[Node]:
    """Those of any type and session, and those that this name has been merged into."""
    name = name_of(text)
    merged = corrections.outcomes(step for step in corrections.steps if step.source.name == name)
    nodes = [node for _, node in memory.nodes.walk(name_prefix(memory.names, name))]
    nodes += filter(None, (memory.nodes.find(entity_key(memory.names, each)) for each in merged))
    return list({node.id: node for node in nodes}.values())
