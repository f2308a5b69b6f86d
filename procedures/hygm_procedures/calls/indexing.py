"""Embedding turns for `recall`: as they arrive, and with `reindex`."""

from collections.abc import Collection, Mapping

from pydantic import Field

from hygm_procedures.api.model_answers import embed_all
from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core.errors import HygmError, RecallOffError, SidecarBusyError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import SHELVED, VECTORS, KeyKind
from hygm_procedures.recall import vectors
from hygm_procedures.recall.passages import passages_of
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.recall import recall_index

_LOOKS_PER_TURN = 50
"""How many turns that need nothing may be looked at, for the price of embedding one."""


class ReindexOptions(Options):
    limit: int = Field(default=200, ge=1)


def require_index(context: Context) -> None:
    if not context.settings.recall_index:
        raise RecallOffError("HYGM_RECALL_INDEX is off; turn it on in Memgraph's environment, and call hygm.reindex")


def lacking_vectors(context: Context, session: Session, texts: Mapping[Id, str]) -> list[str]:
    def has(turn_id: Id, text: str) -> bool:
        return bool((node := session.turn(turn_id)) and vectors.model_of(node.get(VECTORS), text))

    return [text for turn_id, text in texts.items() if context.settings.recall_index and not has(turn_id, text)]


def embedded(context: Context, session: Session, texts: Mapping[Id, str]) -> tuple[dict[str, str], list[str]]:
    """Vectors by text, and warnings. Without them a turn is still found by its words."""
    try:
        return _packed(context, lacking_vectors(context, session, texts)), []
    except SidecarBusyError:
        raise
    except HygmError as error:
        return {}, [f"recall finds these turns only by their words until hygm.reindex: {error}"]


def reindex(context: Context, user: object, options: object = None) -> list[Row]:
    chosen = ReindexOptions.of(options)
    require_index(context)
    memory, _ = context.open(user)
    if not memory.exists:
        return [{"turns": 0, "remaining": 0}]
    model = vectors.tag(context.sidecar.embed(["Which model is this?"]).model)
    after, remaining = memory.get("reindex_after", ""), 0
    due: list[Node] = []
    for looked, (key, node) in enumerate(memory.walk(KeyKind.TURN, after)):
        if len(due) == chosen.limit or looked == chosen.limit * _LOOKS_PER_TURN:
            remaining = max(1, memory.get("reindex_remaining", memory.get("turns", 0)) - looked)
            break
        if node.get(SHELVED) is None or vectors.model_of(node.get(VECTORS), node.get("text")) != model:
            due.append(node)
        after = key
    packed = _packed(context, [node.get("text") for node in due])
    for node in due:
        node.set({VECTORS: packed[node.get("text")]})
    recall_index.put(memory, due)
    memory.set(reindex_after=after if remaining else None, reindex_remaining=remaining or None)
    return [{"turns": len(due), "remaining": remaining}]


def _packed(context: Context, texts: Collection[str]) -> dict[str, str]:
    passages = {text: passages_of(text) for text in texts}
    model, found = embed_all(context.sidecar, (each for own in passages.values() for each in own))
    if "" in found:
        # A passage inside a blob keeps its place among the vectors, with one that is close to nothing.
        found[""] = bytes(len(found[""]))
    return {text: vectors.pack(text, model, [found[each] for each in own]) for text, own in passages.items()}
