"""Which nodes and edges are ours. All others are the application's, and a check neither reports nor changes them."""

from hygm_procedures.core import schema
from hygm_procedures.core.schema import KEY, KeyKind, UserNames
from hygm_procedures.store.graph.protocol import Edge, Node
from hygm_procedures.store.memory.entities import is_derived

_PREFIXED_LABELS = {
    KeyKind.SESSION: schema.SESSION,
    KeyKind.TURN: schema.TURN,
    KeyKind.ENTITY: schema.ENTITY,
    KeyKind.VERSION: schema.VERSION,
}
_BOOKKEEPING_LABELS = {
    KeyKind.TIMELINE: schema.TIMELINE,
    KeyKind.SHELF: schema.SHELF,
    KeyKind.MEMORY: schema.MEMORY,
    KeyKind.BUCKET: schema.BUCKET,
}
_STRUCTURE = {
    (KeyKind.USER, schema.ADOPTED, KeyKind.VERSION),
    (KeyKind.VERSION, schema.NEXT, KeyKind.VERSION),
    (KeyKind.USER, schema.HAD_SESSION, KeyKind.SESSION),
    (KeyKind.SESSION, schema.HAS_TURN, KeyKind.TURN),
    (KeyKind.MEMORY, schema.MEMORY_OF, KeyKind.USER),
    (KeyKind.MEMORY, schema.HOLDS, KeyKind.TIMELINE),
    (KeyKind.MEMORY, schema.HOLDS, KeyKind.SHELF),
    (KeyKind.MEMORY, schema.HAS_BUCKET, KeyKind.BUCKET),
}
_FACT_ENDS = {(KeyKind.USER, KeyKind.ENTITY), (KeyKind.ENTITY, KeyKind.USER), (KeyKind.ENTITY, KeyKind.ENTITY)}
JOINING_TYPES = {edge_type for _, edge_type, _ in _STRUCTURE} | {schema.MENTIONED_IN}
"""The types of our edges apart from facts. They join all of a user's nodes together."""
MENTION, FACT = "mention", "fact"


def labels_by_kind(names: UserNames) -> dict[KeyKind, str]:
    return {kind: names.label(label) for kind, label in _PREFIXED_LABELS.items()} | _BOOKKEEPING_LABELS


def kind_of(names: UserNames, node: Node) -> KeyKind | None:
    """Return None for the user's own node, and for one that is not ours or is someone else's."""
    labels, key, owner = node.labels(), node.get(KEY), node.get("user_id")
    if (owner is not None and repr(owner) != repr(names.user_id)) or node.get("corpus") is not None:
        return None
    if (schema.HYGM_LABEL not in labels and key is None) or node.get(schema.ORPHAN_OF) is not None:
        return None
    known = labels_by_kind(names)
    by_label = next((kind for kind, label in known.items() if label in labels), None)
    return by_label or next((kind for kind in known if isinstance(key, str) and key.startswith(kind)), None)


def edge_noun(start: KeyKind | None, edge_type: str, end: KeyKind | None) -> str | None:
    """Return what we call an edge of this type between nodes of these kinds, or None if we never write one."""
    if (start, edge_type, end) in _STRUCTURE:
        return f"{edge_type} edge"
    if edge_type == schema.MENTIONED_IN:
        return MENTION if (start, end) == (KeyKind.ENTITY, KeyKind.TURN) else None
    return FACT if (start, end) in _FACT_ENDS else None


def is_ours(start: KeyKind | None, edge: Edge, end: KeyKind | None) -> bool:
    """An application may link our entities too, so a mention or a fact must also name its sources."""
    noun = edge_noun(start, edge.type, end)
    return is_derived(edge) if noun in (MENTION, FACT) else noun is not None
