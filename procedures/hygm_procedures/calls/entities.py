"""`merge_entities` and `split_entity`."""

from hygm_procedures.api.procedures.entities import CorrectedRow
from hygm_procedures.calls.context import Context
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import checked_id
from hygm_procedures.store.corrections import Corrector
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory import entity_lookup


def merge_entities(context: Context, user: object, keep: object, other: object) -> CorrectedRow:
    memory, versions = context.open(user)
    kept_node = entity_lookup.require_entity(memory, keep, "keep")
    other_node = entity_lookup.require_entity(memory, other, "other")
    memory.lock()
    return _row(Corrector(memory, versions.vocabulary(), context.trash).merge(kept_node, other_node))


def split_entity(context: Context, user: object, entity: object, session_ids: object) -> CorrectedRow:
    if not isinstance(session_ids, list | tuple):
        raise InvalidArgumentError("session_ids must be a list")
    memory, versions = context.open(user)
    node = entity_lookup.require_entity(memory, entity, "entity")
    sessions = [checked_id(session_id, "session_id") for session_id in session_ids]
    memory.lock()
    return _row(Corrector(memory, versions.vocabulary(), context.trash).split(node, sessions))


def _row(entity: Node) -> CorrectedRow:
    return CorrectedRow(entity=entity, entity_id=entity.get("entity_id"), text=entity.get("text"))
