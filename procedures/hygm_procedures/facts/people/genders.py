"""Asks the verifier which pronoun a name takes, so that "he" is not taken to mean Anna."""

from hygm_procedures.api.sidecar_messages import Pair, Score
from hygm_procedures.api.spans import Extraction, Gender
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.facts.people.descriptions import DETERMINERS
from hygm_procedures.facts.pronouns import is_pronoun

SURE = 0.92
"""The default verifier stays below this for a name such as Alex, Sam or Dr. Patel, which then fits either pronoun."""
_LONGEST_NAME = 60


def questions_about_names(turn: TurnText, extraction: Extraction) -> dict[int, Pair]:
    """Return a question for each span that names a person, by the span's index."""
    questions = {}
    for index, span in enumerate(extraction.entities):
        words = turn.words_in_english(span)
        if not turn.is_person(span) or len(words) > _LONGEST_NAME or is_pronoun(words):
            continue
        if words.split()[0].lower() not in DETERMINERS:
            questions[index] = Pair(premise=f"The person's name is {words}.", hypothesis="The person is male.")
    return questions


def gender_from(score: Score) -> Gender | None:
    if score.entailment >= SURE:
        return "he"
    if score.contradiction >= SURE:
        return "she"
    return None
