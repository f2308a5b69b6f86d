"""Resolves what new turns refer to in their session: the people whom they mean, and the turns that they take back."""

from collections.abc import Sequence
from dataclasses import replace

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.facts import endings
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.people.references import REACH_TURNS, References
from hygm_procedures.facts.turn_entities import is_corrected_as_worded
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.memory.stored_nodes import StoredTurn


def resolve_references(ontology: Ontology, turns: Sequence[Turn], session: Session | None = None) -> list[Turn]:
    """Return judged turns with their meanings. The session's stored turns count too, unless these replace them."""
    references = References(ontology)
    if session is not None:
        positions = {turn.position for turn in turns}
        wanted: set[int] = set()
        for turn in turns:
            if references.may_look_back(turn):
                wanted.update(range(max(0, turn.position - REACH_TURNS), turn.position))
        for node in session.turns_at(wanted - positions):
            references.add(read_turn(node))
    resolved = {turn.position: references.resolve(turn) for turn in sorted(turns, key=lambda turn: turn.position)}
    return [resolved[turn.position] for turn in turns]


def yield_to_corrections(turn: Turn, vocabulary: Vocabulary, corrections: Corrections) -> Turn:
    """Remove a meaning that would take a span away from the entity that the user has merged or split by hand."""
    if not corrections.made:
        return turn
    spans = [
        span.replace(meaning=None) if is_corrected_as_worded(span, turn, vocabulary, corrections) else span
        for span in turn.extraction.entities
    ]
    return replace(turn, extraction=turn.extraction.replace(entities=tuple(spans)))


def add_take_backs(session: Session, turns: Sequence[Turn]) -> list[Turn]:
    """Return the turns with `takes_back` set on each of the user's that opens with "That's wrong" or "Forget that"."""
    targets = {turn.position: endings.whom_it_takes_back(turn.text) for turn in turns if turn.role == "user"}
    if not any(targets.values()):
        return list(turns)
    roles_and_ids = {stored.position: (stored.role, stored.turn_id) for stored in map(StoredTurn, session.turns())}
    roles_and_ids |= {turn.position: (turn.role, turn.turn_id) for turn in turns}

    result = []
    for turn in turns:
        if whom := targets.get(turn.position):
            turn_ids = _last_turn_ids(roles_and_ids, turn.position, with_the_users=whom == "both")
            turn = replace(turn, extraction=turn.extraction.replace(takes_back=turn_ids or None))
        result.append(turn)
    return result


def _last_turn_ids(roles_and_ids: dict[int, tuple[str, Id]], position: int, *, with_the_users: bool) -> tuple[Id, ...]:
    """Return the ids of the assistant's turns since the user's last turn before a position, and maybe of that turn."""
    turn_ids = []
    # A gap is a forgotten turn, which may have been the one that is meant.
    while (position := position - 1) in roles_and_ids:
        role, turn_id = roles_and_ids[position]
        if role == "assistant" or (role == "user" and with_the_users):
            turn_ids.append(turn_id)
        if role not in ("assistant", "tool", "system"):
            break
    return tuple(turn_ids)
