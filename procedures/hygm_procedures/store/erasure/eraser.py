"""Erases turns, sessions and users."""

from collections.abc import Iterable, Sequence
from itertools import islice

from hygm_procedures.core import schema
from hygm_procedures.core.schema import HAS_BUCKET, HOLDS, HYGM_LABEL, KEY, MEMORY_POINTER, MENTIONED_IN, KeyKind
from hygm_procedures.facts.turn_facts import build_facts
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.corrections import Corrector
from hygm_procedures.store.graph.protocol import Node, all_edges, targets, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import is_derived
from hygm_procedures.store.memory.keyed_nodes import nodes_linked_to
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.writer import Writer


class Eraser:
    """Leaves the graph that a fresh build without those turns would give, so it can stop after any turn."""

    def __init__(self, memory: Memory, vocabulary: Vocabulary, trash: Trash) -> None:
        self._vocabulary = vocabulary
        self._corrections = memory.corrections(vocabulary)
        self._applied: set[int] = set()
        self._memory = memory
        self._trash = trash
        self._writer = Writer(memory, trash)
        self._turns_erased = 0

    def erase(self, session: Session, turns: Iterable[Node]) -> None:
        """A session goes with its last turn."""
        nodes = list(turns)
        for node in nodes:
            if self._corrections.made:
                turn = read_turn(node)
                self._applied.update(*build_facts(turn, self._vocabulary, self._corrections).applied.values())
        self._writer.erase_turns(session, nodes)
        self._turns_erased += len(nodes)

    def erase_sessions(self, limit: int) -> None:
        """Any of the user's sessions, up to about `limit` turns."""
        for _, node in list(islice(self._memory.nodes.walk(KeyKind.SESSION), limit)):
            if (room := limit - self._turns_erased) > 0:
                session = Session(self._memory, node.get("session_id"))
                self.erase(session, session.turns()[:room])

    def finish(self) -> None:
        self._writer.finish()
        if self._applied:
            Corrector(self._memory, self._vocabulary, self._trash).drop_idle(self._applied)


def erase_strays(memory: Memory, found: Sequence[Node], limit: int, trash: Trash) -> int:
    """Erase the user's nodes that damage by hand has cut off from their memory. Return 1 if there may be more.

    `found` has what the query found by index: all of the user's nodes, unless it has more than `limit` turns.
    """
    names, user = memory.names, memory.user if memory.exists else memory.lookup.user()
    labels = {names.label(label) for label in schema.PREFIXED}
    for node in [*found, *(nodes_linked_to(memory.graph, user) if user else ())]:
        own = node.labels()
        # Bookkeeping that a memory still holds goes with that memory, which can be one under another label prefix.
        loose = not own.isdisjoint(schema.BOOKKEEPING) and schema.MEMORY not in own and not any(node.in_edges())
        if HYGM_LABEL in own and (loose or own & labels):
            trash.nodes[node.id] = node
    return int(sum(names.label(schema.TURN) in node.labels() for node in found) > limit)


def erase_memory(memory: Memory, trash: Trash) -> None:
    """Erase all that is left once the sessions are gone. A user's node that the application uses is left to it."""
    if memory.exists:
        nodes = [
            node for kind in (KeyKind.VERSION, KeyKind.TURN, KeyKind.ENTITY) for _, node in memory.nodes.walk(kind)
        ]
        nodes += [*targets(memory.node, HAS_BUCKET), *targets(memory.node, HOLDS), memory.node]
        trash.nodes.update((node.id, node) for node in nodes)
    user = memory.user if memory.exists else memory.lookup.user()
    if user is None:
        return
    update(user, {MEMORY_POINTER: None})
    if HYGM_LABEL not in user.labels():
        return
    theirs = (
        len(user.labels()) > 2
        or user.properties().keys() - {"user_id", KEY}
        or user.get("user_id") != memory.names.user_id
        or any(trash.nodes.keys().isdisjoint((edge.start.id, edge.end.id)) for edge in all_edges(user))
    )
    if theirs:
        user.remove_label(HYGM_LABEL)
        user.set({KEY: None})
    else:
        trash.nodes[user.id] = user


def count_erased(memory: Memory, trash: Trash) -> dict[str, int]:
    """Count what is really in the trash, so that a result never claims more or less than is deleted."""
    counts, edges = {"sessions": 0, "turns": 0, "entities": 0}, dict(trash.edges)
    for node in trash.nodes.values():
        labels = node.labels()
        counts["sessions"] += memory.names.label(schema.SESSION) in labels
        counts["turns"] += memory.names.label(schema.TURN) in labels
        if memory.names.label(schema.ENTITY) in labels:
            counts["entities"] += 1
            edges |= {edge.id: edge for edge in all_edges(node)}
    return counts | {"relations": sum(edge.type != MENTIONED_IN and is_derived(edge) for edge in edges.values())}
