"""Finds a user's entities from what a caller passes: a node, an `entity_id` or a name."""

from hygm_procedures.core.errors import InvalidArgumentError, UnknownEntityError
from hygm_procedures.core.schema import KEY, KeyKind
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import name_of
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory import entity_ids
from hygm_procedures.store.memory.entities import entity_key, name_prefix
from hygm_procedures.store.memory.keyed_nodes import has_key_of_kind
from hygm_procedures.store.memory.memory import Memory


def is_entity(memory: Memory, node: Node) -> bool:
    """Tell whether a node is one of this user's entities."""
    if not has_key_of_kind(node, KeyKind.ENTITY):
        return False
    indexed_node = memory.nodes.find(node.get(KEY))
    return indexed_node is not None and indexed_node.id == node.id


def require_entity(memory: Memory, node_or_id: object, argument: str) -> Node:
    """Return the user's entity that a caller has passed as a node or an id. `argument` names it in an error."""
    if isinstance(node_or_id, Node):
        entity = node_or_id if is_entity(memory, node_or_id) else None
    elif isinstance(node_or_id, str):
        entity = _entity_with_id(memory, node_or_id)
    else:
        raise InvalidArgumentError(f"{argument} must be an Entity node or its entity_id")
    if entity is None:
        raise UnknownEntityError(f"{argument} is not one of this user's entities; pass its node or its entity_id")
    return entity


def entities_named(memory: Memory, corrections: Corrections, text: str) -> list[Node]:
    """Return the entities with this name, of any type and session, and those that the name has been merged into.

    "My wife" also finds her under her name.
    """
    names = {name_of(text), corrections.people.name_of_whom(text)}
    entities = {node.id: node for name in sorted(names) for node in entities_with_name(memory, corrections, name)}
    return list(entities.values())


def entities_with_name(memory: Memory, corrections: Corrections, name: str) -> list[Node]:
    """Return the entities whose name has this hash, and those that the name has been merged into."""
    entities = {node.id: node for _, node in memory.nodes.walk(name_prefix(memory.names, name))}
    steps_from_name = [step for step in corrections.steps if step.source.name == name]
    for identity in corrections.outcomes(steps_from_name):
        if node := memory.nodes.find(entity_key(memory.names, identity)):
            entities[node.id] = node
    return list(entities.values())


def _entity_with_id(memory: Memory, entity_id: str) -> Node | None:
    """Look under the key that the entity was created with. Only after a merge does it take a walk of all entities."""
    if not entity_ids.is_entity_id(entity_id):
        return None
    for prefix in (entity_ids.original_key_prefix(entity_id), KeyKind.ENTITY):
        for _, node in memory.nodes.walk(prefix):
            if node.get("entity_id") == entity_id:
                return node
    return None
