"""Finds a change of job, which ends a person's earlier jobs. Anyone may have two, so naming an employer does not."""

import re

from hygm_procedures.api.spans import Extraction, JobChange
from hygm_procedures.facts.clauses import Clause, any_of, lowercase
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.facts.pronouns import subject_pronoun
from hygm_procedures.ontology.statements import label_words
from hygm_procedures.ontology.types import RelationType

_JOB_CHANGE = re.compile(
    r"\b(?:(?:changed|switched|swapped|moved) (?:my |his |her |their )?(?:jobs?|employers?|companies)"
    r"|(?:quit|left|lost|resigned from) (?:my|his|her|their) (?:old |last |previous )?job(?! (?:at|with|in|as)\b)"
    r"|(?:got|was|been) (?:fired|laid off|made redundant)(?! (?:from|by|at)\b)"
    r"|(?:left|quit) (?:[\w&.-]+ ){1,3}(?:and (?:joined|went to|now work)|to (?:join|work)|for a (?:job|role))"
    r"|jumped ship)\b"
)
_IN_ITS_PLACE = any_of(
    "(?:started|got|have|has|landed|took|found) a new job",
    "instead",
    "(?:getting|being) (?:fired|laid off)",
    "new employer",
)
_SPEAKER_JUST = re.compile(r"(?:^|[,;:]|\b(?:and|but|so))\W*i(?:'ve| have| just| recently| finally| actually)* $")
_SECOND_JOB = any_of("also", "too", "as well", "second", "side", "part-time", "weekends?", "evenings", "still")
_SHORT_SENTENCE = 40
_JOB_WORDS = {"works", "work", "employed", "employer", "employee"}


def find_job_changes(turn: TurnText, extraction: Extraction, role: str) -> dict[JobChange, int | None]:
    """Return the changes of job in a judged turn, each with the offset at which its own date may follow."""
    changes: dict[JobChange, int | None] = {}
    for index, relation in enumerate(extraction.relations):
        if relation.refused or not _is_job(turn.relation_type(relation.label)):
            continue
        if relation.stance == "negated" or relation.own_stance:
            return {}  # The turn, or its caller, says which job has ended.
        is_current = relation.stance == "asserted" and "past" not in (relation.marks or ())
        if is_current and _replaces_a_job(turn, turn.clause(extraction, relation)):
            changes[JobChange(label=relation.label, new_job=index)] = None
    if changes or role != "user":
        return changes
    offset = _end_of_own_job_change(turn)
    if offset is None:
        return {}
    return {JobChange(label=relation.label): offset for relation in turn.ontology.relation_types if _is_job(relation)}


def _replaces_a_job(turn: TurnText, clause: Clause) -> bool:
    """Tell whether the sentence that names an employer, or a short one before it, says that the last job is over."""
    sentence = clause.sentence
    if _JOB_CHANGE.search(sentence):
        return True
    if _SECOND_JOB.search(sentence):
        return False
    if _IN_ITS_PLACE.search(sentence):
        return True
    # "Switched employers! I'm at Acme now." has no subject, so it is about the speaker.
    start, _ = turn.sentences.widened(clause.anchor.start, clause.anchor.end, _SHORT_SENTENCE)
    is_speaker = subject_pronoun(turn.words(clause.head)) is not None
    return is_speaker and _JOB_CHANGE.match(lowercase(turn.text[start : clause.sentence_start]).lstrip()) is not None


def _is_job(relation: RelationType) -> bool:
    """Tell whether a relation links a person to their employer, as `works_for` does and `works_on` does not."""
    words = label_words(relation.label)
    return not _JOB_WORDS.isdisjoint(words) and words[-1] not in ("on", "with", "as", "in", "out")


def _end_of_own_job_change(turn: TurnText) -> int | None:
    """Return the end of the words with which the speaker says that they have left their job, if there are any."""
    text = lowercase(turn.text)
    for change in _JOB_CHANGE.finditer(text):
        start, end = turn.sentences.bounds(*change.span())
        names_a_new_job = re.search("join|went|work|for a", change[0])
        if names_a_new_job or not _SPEAKER_JUST.search(text[start : change.start()]):
            continue
        is_in_doubt = "?" in text[change.end() : end] or _SECOND_JOB.search(text, start, end)
        if not is_in_doubt and not turn.quotations.is_quoted_at(change.start()):
            return change.end()
    return None
