"""`merge_entities` and `split_entity`."""

from hygm_procedures.calls.context import Context, Row, session_id_of
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.store.corrections import Corrector
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory import entity_lookup


def merge_entities(context: Context, user: object, keep: object, other: object) -> list[Row]:
    memory, versions = context.open(user)
    nodes = entity_lookup.entity(memory, keep, "keep"), entity_lookup.entity(memory, other, "other")
    memory.lock()
    return [_row(Corrector(memory, versions.vocabulary(), context.trash).merge(*nodes))]


def split_entity(context: Context, user: object, entity: object, session_ids: object) -> list[Row]:
    if not isinstance(session_ids, list | tuple):
        raise InvalidArgumentError("session_ids must be a list")
    memory, versions = context.open(user)
    node, sessions = entity_lookup.entity(memory, entity, "entity"), list(map(session_id_of, session_ids))
    memory.lock()
    return [_row(Corrector(memory, versions.vocabulary(), context.trash).split(node, sessions))]


def _row(entity: Node) -> Row:
    return {"entity": entity, "entity_id": entity.get("entity_id"), "text": entity.get("text")}
