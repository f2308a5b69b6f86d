"""Which nodes and edges are ours. All others are the application's, and a check neither reports nor changes them."""

from hygm_procedures.store import schema
from hygm_procedures.store.entities import is_derived
from hygm_procedures.store.graph import Edge, Node
from hygm_procedures.store.schema import KEY, Keyed, Names

_PREFIXED_LABELS = {
    Keyed.SESSION: schema.SESSION,
    Keyed.TURN: schema.TURN,
    Keyed.ENTITY: schema.ENTITY,
    Keyed.VERSION: schema.VERSION,
}
_BOOKKEEPING_LABELS = {
    Keyed.TIMELINE: schema.TIMELINE,
    Keyed.SHELF: schema.SHELF,
    Keyed.MEMORY: schema.MEMORY,
    Keyed.BUCKET: schema.BUCKET,
}
_STRUCTURE = {
    (Keyed.USER, schema.ADOPTED, Keyed.VERSION),
    (Keyed.VERSION, schema.NEXT, Keyed.VERSION),
    (Keyed.USER, schema.HAD_SESSION, Keyed.SESSION),
    (Keyed.SESSION, schema.HAS_TURN, Keyed.TURN),
    (Keyed.MEMORY, schema.MEMORY_OF, Keyed.USER),
    (Keyed.MEMORY, schema.HOLDS, Keyed.TIMELINE),
    (Keyed.MEMORY, schema.HOLDS, Keyed.SHELF),
    (Keyed.MEMORY, schema.HAS_BUCKET, Keyed.BUCKET),
}
_FACT_ENDS = {(Keyed.USER, Keyed.ENTITY), (Keyed.ENTITY, Keyed.USER), (Keyed.ENTITY, Keyed.ENTITY)}
JOINING_TYPES = {edge_type for _, edge_type, _ in _STRUCTURE} | {schema.MENTIONED_IN}
"""The types of our edges apart from facts. They join all of a user's nodes together."""
MENTION, FACT = "mention", "fact"


def labels_by_kind(names: Names) -> dict[Keyed, str]:
    return {kind: names.label(label) for kind, label in _PREFIXED_LABELS.items()} | _BOOKKEEPING_LABELS


def kind_of(names: Names, node: Node) -> Keyed | None:
    """Return None for the user's own node, and for one that is not ours or is someone else's."""
    labels, key, owner = node.labels(), node.get(KEY), node.get("user_id")
    if (owner is not None and repr(owner) != repr(names.user_id)) or node.get("corpus") is not None:
        return None
    if (schema.OURS not in labels and key is None) or node.get(schema.ORPHAN_OF) is not None:
        return None
    known = labels_by_kind(names)
    by_label = next((kind for kind, label in known.items() if label in labels), None)
    return by_label or next((kind for kind in known if isinstance(key, str) and key.startswith(kind)), None)


def edge_noun(start: Keyed | None, edge_type: str, end: Keyed | None) -> str | None:
    """Return what we call an edge of this type between nodes of these kinds, or None if we never write one."""
    if (start, edge_type, end) in _STRUCTURE:
        return f"{edge_type} edge"
    if edge_type == schema.MENTIONED_IN:
        return MENTION if (start, end) == (Keyed.ENTITY, Keyed.TURN) else None
    return FACT if (start, end) in _FACT_ENDS else None


def is_ours(start: Keyed | None, edge: Edge, end: Keyed | None) -> bool:
    """An application may link our entities too, so a mention or a fact must also name its sources."""
    noun = edge_noun(start, edge.type, end)
    return is_derived(edge) if noun in (MENTION, FACT) else noun is not None
