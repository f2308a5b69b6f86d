"""Which of a user's turns an adoption has still to reach."""

import json

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import UNTYPED
from hygm_procedures.ontology.types import Ref
from hygm_procedures.ontology.vocabulary import changed_meanings
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_extraction

GLANCE = 0.05
"""What looking at a turn costs, as a share of relabelling one span or relation."""


def remaining(memory: Memory) -> int:
    """The turns that have not been looked at since the last adoption that affects any."""
    return int(memory.get("relabel_remaining", 0))


def schedule(memory: Memory, before: Catalog, after: Catalog) -> None:
    """Starts the walk over, for the labels that this adoption affects and those that an unfinished one does."""
    used = memory.stored.labels_in_use - {Ref("relation", UNTYPED)}
    if affected := changed_meanings(before, after, used):
        if memory.get("corrections"):
            # A correction made on one type now reaches the mentions of any that is merged with it.
            affected |= {ref for ref in used if ref.kind == "node"}
        labels = json.dumps(sorted(affected | _labels(memory)))
        memory.set(relabel_labels=labels, relabel_after=None, relabel_remaining=memory.get("turns"))


def take(memory: Memory, limit: int) -> list[Node]:
    """The next affected turns, up to about `limit` affected spans and relations."""
    labels, after, work = _labels(memory), memory.get("relabel_after", ""), 0.0
    turns: list[Node] = []
    for looked, (key, node) in enumerate(memory.nodes.walk(KeyKind.TURN, after)):
        if work >= limit:
            # Turns that arrive meanwhile are walked too, so the count alone cannot say when it is over.
            memory.set(relabel_after=after, relabel_remaining=max(1, remaining(memory) - looked))
            return turns
        affected = sum(ref in labels for ref in read_extraction(node).refs())
        turns += [node] if affected else []
        work, after = work + (affected or GLANCE), key
    memory.set(relabel_labels=None, relabel_after=None, relabel_remaining=None)
    return turns


def _labels(memory: Memory) -> set[Ref]:
    return memory.stored.relabel_labels
