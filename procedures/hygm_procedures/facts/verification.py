"""Asks the verifier about the relations of some turns, in two rounds. `claims.py` decides what to ask."""

from collections.abc import Sequence

from hygm_procedures.api.model_answers import Answers, RecordingVerifier
from hygm_procedures.api.sidecar_client import Verifier
from hygm_procedures.api.sidecar_messages import Pair, Score
from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.facts.claims import Check, Claim
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.pronouns import is_pronoun, subject_pronoun
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import Ontology

REQUEST_PAIRS = 128
"""The most pairs in one request, so that none times out on a CPU."""


def verify(turns: Sequence[tuple[TurnText, Extraction]], verifier: Verifier) -> list[Extraction]:
    """Return the judged extractions with a support on each relation. With the verifier off, return them unverified."""
    claims_by_turn = [_claims_in(turn, extraction) for turn, extraction in turns]
    claims = [claim for turn_claims in claims_by_turn for claim in turn_claims.values()]
    questions = [(claim, claim.first_check()) for claim in claims]
    scores, threshold = _ask(verifier, questions)
    if claims and not scores:
        return [extraction for _, extraction in turns]
    second_questions = []
    for (claim, check), score in zip(questions, scores, strict=True):
        claim.take_answer(check, score, threshold)
        if claim.relation.refused:
            second_questions += [(claim, second_check) for second_check in claim.second_checks(score, threshold)]
    scores, _ = _ask(verifier, second_questions)
    for (claim, check), score in zip(second_questions, scores, strict=True):
        if claim.relation.refused:
            claim.take_answer(check, score, threshold)

    verified = []
    for (_, extraction), turn_claims in zip(turns, claims_by_turn, strict=True):
        relations = list(extraction.relations)
        for index, claim in turn_claims.items():
            relations[index] = claim.relation
        verified.append(extraction.replace(relations=tuple(relations), verified=True))
    return verified


def record_scores(answers: Answers, ontology: Ontology, verifier: Verifier) -> None:
    """Add to the answers every score that will be needed to verify their extractions."""
    turns = []
    for text, extraction in answers.extractions.items():
        turn = TurnText(text, ontology)
        turns.append((turn, judge_by_rules(turn, extraction)))
    verify(turns, RecordingVerifier(verifier, answers))


def _claims_in(turn: TurnText, extraction: Extraction) -> dict[int, Claim]:
    """Return the claims by the index of their relation. A relation that cannot make a fact anyway has none."""
    claims = {}
    for index, relation in enumerate(extraction.relations):
        ends = extraction.entities[relation.head], extraction.entities[relation.tail]
        if not relation.refused and not any(_names_nobody(turn, span) for span in ends):
            claims[index] = Claim(turn, extraction, relation)
    return claims


def _names_nobody(turn: TurnText, span: Span) -> bool:
    """Tell whether a span is a pronoun, such as "it" or "she", that will be dropped whoever is speaking."""
    words = turn.words(span)
    if span.label in (USER, PERSON):
        return is_pronoun(words) and subject_pronoun(words) is None
    return bool(span.pronoun)


def _ask(verifier: Verifier, questions: Sequence[tuple[Claim, Check]]) -> tuple[list[Score], float]:
    """Return each question's score, and the entailment that a fact needs. With the verifier off there are no scores."""
    pairs = [claim.pair(check) for claim, check in questions]
    distinct = list(dict.fromkeys(pairs))
    scores: dict[Pair, Score] = {}
    threshold = 1.0
    for start in range(0, len(distinct), REQUEST_PAIRS):
        request = distinct[start : start + REQUEST_PAIRS]
        reply = verifier.verify(request)
        if reply.model is None:
            return [], threshold
        scores.update(zip(request, reply.scores, strict=True))
        threshold = reply.threshold
    return [scores[pair] for pair in pairs], threshold
