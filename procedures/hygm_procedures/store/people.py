"""Keeps a user's other turns true when some turns that mention people are written or erased.

A name that was copied from a turn must go with that turn. And when "my wife" gains or loses her name, every turn that
mentions her has to follow.
"""

from collections.abc import Iterable, Iterator, Sequence

from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.people import known_people
from hygm_procedures.facts.people.references import without_copies
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.entities import Entities
from hygm_procedures.store.memory.entity_lookup import entities_with_name
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.versions.relabel import relabel_turns


def turns_that_lose_a_copy(
    session: Session, ontology: Ontology, old_turns: Sequence[Turn], new_turns: Sequence[Turn] = ()
) -> tuple[list[Turn], list[Turn]]:
    """Return the other turns that copied a meaning from the old turns: as they are now, and as they are without it.

    An old turn is replaced by the new one with its id, and is erased if there is none.
    """
    texts = dict.fromkeys((turn.turn_id for turn in old_turns), "") | {turn.turn_id: turn.text for turn in new_turns}
    changed = [turn for turn in old_turns if texts[turn.turn_id] != turn.text]
    if not changed:
        return [], []
    changed_texts = {turn.turn_id: texts[turn.turn_id] for turn in changed}
    before, after = [], []
    for turn in map(read_turn, session.turns_with_copies_after(min(turn.position for turn in changed))):
        if turn.turn_id not in texts and (without := without_copies(turn, changed_texts, ontology)) != turn:
            before.append(turn)
            after.append(without)
    return before, after


class RelativesUpdate:
    """Counts the names that turns give to relatives. Call `finish` once the turns themselves are written."""

    def __init__(self, memory: Memory, vocabulary: Vocabulary, trash: Trash) -> None:
        self._memory = memory
        self._vocabulary = vocabulary
        self._trash = trash
        self._names_before = memory.known_people().name_by_relative

    def count(self, *, added: Iterable[Turn], removed: Iterable[Turn]) -> None:
        stored = self._memory.stored
        stored.relatives = known_people.counted(stored.relatives, added=added, removed=removed)

    def finish(self) -> None:
        """Build again the turns that mention a relative whose name has changed."""
        if turns := list(self._turns_to_rebuild()):
            relabel_turns(self._memory, self._vocabulary, turns, self._trash)

    def _turns_to_rebuild(self) -> Iterator[Node]:
        names_now = self._memory.known_people().name_by_relative
        changes = self._names_before.items() ^ names_now.items()
        if not changes:
            return
        corrections = self._memory.corrections(self._vocabulary)
        entities = Entities(self._memory, self._trash)
        for name in sorted({name for relative_and_name in changes for name in relative_and_name}):
            for entity in entities_with_name(self._memory, corrections, name):
                yield from (mention.end for mention in entities.mentions(entity))
