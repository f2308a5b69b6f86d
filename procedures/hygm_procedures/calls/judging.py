"""Judges new extractions before they are stored: by the rules, by the verifier, and against the turns before them."""

from collections.abc import Sequence
from dataclasses import replace

from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import Turn
from hygm_procedures.calls.context import Context
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.ids import Id
from hygm_procedures.facts import endings, verification
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.memory.stored_nodes import StoredTurn


def judge_turns(context: Context, ontology: Ontology, turns: Sequence[Turn], *, verify_supplied: bool) -> list[Turn]:
    """Return the turns with each relation given a stance, or refused. A turn that has been judged stays as it is."""
    extractions = [turn.extraction for turn in turns]
    to_verify: dict[int, tuple[TurnText, Extraction]] = {}
    for index, turn in enumerate(turns):
        if turn.extraction.judged:
            continue
        context.graph.check_abort()
        text = TurnText(turn.text, ontology)
        extractions[index] = judge_by_rules(text, turn.extraction)
        if turn.extraction.relations and (verify_supplied or turn.extraction.origin == "model"):
            to_verify[index] = text, extractions[index]

    for index, extraction in zip(
        to_verify, verification.verify(list(to_verify.values()), context.sidecar), strict=True
    ):
        if verify_supplied and not extraction.verified:
            raise InvalidArgumentError(
                "the option verify needs the verifier, but HYGM_VERIFIER is off; name a model, or leave the option out"
            )
        extractions[index] = extraction
    return [replace(turn, extraction=extraction) for turn, extraction in zip(turns, extractions, strict=True)]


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
