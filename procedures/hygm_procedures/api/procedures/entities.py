"""The declarations of `merge_entities` and `split_entity`."""

from hygm_procedures.api.procedures.declaration import NodeField, Procedure, Result

__all__ = ["Corrected"]


class Corrected(Result):
    entity_id: str
    text: str


class CorrectedRow(Corrected):
    entity: NodeField


MERGE_ENTITIES = Procedure("hygm.merge_entities", Corrected, row_with_nodes=CorrectedRow, writes_memory=True)
SPLIT_ENTITY = Procedure("hygm.split_entity", Corrected, row_with_nodes=CorrectedRow, writes_memory=True)
