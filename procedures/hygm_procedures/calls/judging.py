"""Judges new extractions before they are stored: by the rules, and by the verifier."""

from collections.abc import Sequence
from dataclasses import replace

from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import Turn
from hygm_procedures.calls.context import Context
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.facts import verification
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.people.genders import questions_about_names
from hygm_procedures.ontology.types import Ontology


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
        needs_verifying = verify_supplied or turn.extraction.origin == "model"
        if needs_verifying and (turn.extraction.relations or questions_about_names(text, turn.extraction)):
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
