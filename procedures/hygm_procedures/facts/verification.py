"""Asks the verifier about the relations and the names of some turns, in two rounds. `claims.py` decides what to ask."""

from collections.abc import Sequence

from hygm_procedures.api.model_answers import Answers, RecordingVerifier
from hygm_procedures.api.sidecar_client import Verifier
from hygm_procedures.api.sidecar_messages import Pair, Score
from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.facts.claims import Claim
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.people import genders
from hygm_procedures.facts.pronouns import gender_of_pronoun, is_pronoun, subject_pronoun
from hygm_procedures.ontology.types import Ontology

REQUEST_PAIRS = 128
"""The most pairs in one request, so that none times out on a CPU."""


def verify(turns: Sequence[tuple[TurnText, Extraction]], verifier: Verifier) -> list[Extraction]:
    """Return the judged extractions with a support on each relation. With the verifier off, return them unverified."""
    claims_by_turn = [_claims_in(turn, extraction) for turn, extraction in turns]
    claims = [claim for turn_claims in claims_by_turn for claim in turn_claims.values()]
    questions = [(claim, claim.first_check()) for claim in claims]
    name_pairs_by_turn = [genders.questions_about_names(turn, extraction) for turn, extraction in turns]
    pairs = [claim.pair(check) for claim, check in questions]
    name_pairs = [pair for turn_pairs in name_pairs_by_turn for pair in turn_pairs.values()]
    scores, threshold = _ask(verifier, pairs + name_pairs)
    if (pairs or name_pairs) and not scores:
        return [extraction for _, extraction in turns]
    second_questions = []
    for (claim, check), pair in zip(questions, pairs, strict=True):
        score = scores[pair]
        claim.take_answer(check, score, threshold)
        if claim.relation.refused:
            second_questions += [(claim, second_check) for second_check in claim.second_checks(score, threshold)]
    second_pairs = [claim.pair(check) for claim, check in second_questions]
    second_scores, _ = _ask(verifier, second_pairs)
    for (claim, check), pair in zip(second_questions, second_pairs, strict=True):
        if claim.relation.refused:
            claim.take_answer(check, second_scores[pair], threshold)

    verified = []
    for (_, extraction), turn_claims, turn_pairs in zip(turns, claims_by_turn, name_pairs_by_turn, strict=True):
        spans = list(extraction.entities)
        for index, pair in turn_pairs.items():
            spans[index] = spans[index].replace(goes_by=genders.gender_from(scores[pair]))
        relations = list(extraction.relations)
        for index, claim in turn_claims.items():
            relations[index] = claim.relation
        verified.append(extraction.replace(entities=tuple(spans), relations=tuple(relations), verified=True))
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
    """Tell whether a span is a pronoun, such as "it" or "they", that will be dropped whatever came before it."""
    words = turn.words_in_english(span)
    if turn.is_person(span):
        return is_pronoun(words) and not (subject_pronoun(words) or gender_of_pronoun(words))
    return bool(span.pronoun) and not (turn.is_pet(span) and gender_of_pronoun(words))


def _ask(verifier: Verifier, pairs: Sequence[Pair]) -> tuple[dict[Pair, Score], float]:
    """Return each pair's score, and the entailment that a fact needs. With the verifier off there are no scores."""
    distinct = list(dict.fromkeys(pairs))
    scores: dict[Pair, Score] = {}
    threshold = 1.0
    for start in range(0, len(distinct), REQUEST_PAIRS):
        request = distinct[start : start + REQUEST_PAIRS]
        reply = verifier.verify(request)
        if reply.model is None:
            return {}, threshold
        scores.update(zip(request, reply.scores, strict=True))
        threshold = reply.threshold
    return scores, threshold
