"""Decides whether a clause tells of a state that is already over, as "As a child I lived in Porto" does."""

import re

from hygm_procedures.facts.clauses import Clause, any_of, last_match
from hygm_procedures.ontology import verbs
from hygm_procedures.ontology.statements import label_words
from hygm_procedures.ontology.types import RelationType

CHANGE = any_of(
    "mov(?:ed|ing)",
    "relocat(?:ed|ing)",
    "settl(?:ed|ing)",
    "emigrated",
    "arrived",
    "join(?:ed|ing)",
    "start(?:ed|ing)",
    "began",
    "became",
    "hired",
    "promoted",
    "offered",
    "accepted",
    "landed",
    "signed",
    "switch(?:ed|ing)",
    "transferred",
    "got",
    "bought",
    "installed",
    "subscribed",
    "took (?:up|a)",
    "picked up",
    "discovered",
    "fell",
    "met",
    "married",
    "adopted",
)
"""A verb for the start of a state. In the past tense it says that the state began, and not that it is over."""
STILL = any_of("still", "ever since", "to this day", "never left", "been (?:t?here )?since")

_LASTING = any_of(
    "lived",
    "resided",
    r"worked(?! (?:out|(?:so |very |really )?(?:well|great|fine|perfectly)))",
    "interned",
    "served",
    "taught",
    "owned",
    "rented",
    "grew up",
    r"spent (?:[\w-]+ ){1,4}?(?:years?|months|decades?|childhood|twenties|teens|youth|career|summers?)",
    r"(?:was|were)(?: \w+)? (?:living|working|based|employed|stationed|born|raised|brought up)",
    r"(?:was|were) (?:an?|the) (?:[\w-]+ ){1,3}(?:at|for|with)",
    r"(?:during|in|from|after) (?:my|our|his|her) (?:time|years|days|stint) (?:at|in|with)",
    r"(?:had|did) an? (?:\w+ )?(?:job|internship|stint|flat|apartment|house)",
    r"(?:first|last) (?:job|home|flat|apartment|employer) was",
)
"""A verb in the past tense for something that goes on for a time."""
_PASSING_VERBS = ("like", "love", "enjoy", "use", "prefer", "be", "have")
"""In "I loved the film" or "I used Excel for this", the past tense does not say that the state is over."""
_PAST_VERB = any_of(r"\w{2,}ed", "was", "were", "had", "knew", "did", "drove", "rode", "wore", "ran", "took", "went")
_PRESENT = re.compile(r"'m\b|'re\b|\b(?:am|is|are)\b")
_PERFECT = re.compile(r"(?:'ve|\bive|\bhave|\bhas|[^t]'s)(?: \w+){0,2}? (?:\w+ed|been|known|had|spent|taught)\b")
_YOUTH = any_of(
    r"as an? (?:little |young |small )?(?:child|kid|boy|girl|teen|teenager|student|baby|toddler)",
    r"when \w+ (?:was|were) (?:an? )?(?:little|young|younger|small|child|kid|kids|teenager|student)",
    "growing up",
    "in (?:my|his|her|their|our) (?:childhood|youth|teens|twenties)",
)
_IN_THE_PAST = r"in the past(?! (?:\w+ )?(?:days?|weeks?|months?|years?)\b)"
_LONG_OVER = any_of(
    "back (?:then|when|in)",
    "(?:years|ages|long|decades?) ago",
    _IN_THE_PAST,
    "in those days",
    "at (?:the|that|one) (?:time|point)",
    "once",
    "previously",
    r"for (?:[\w-]+ ){0,3}(?:years?|months|a while|decades?)",
    r"(?:in|from|between|during) (?:the )?(?:19|20)?\d\d'?s?",
    r"(?:in|at|during|through|throughout) (?:\w+ )?(?:college|school|uni|university)",
    "until",
    "till",
)
_EARLIER = any_of(r"before(?! \w)", _IN_THE_PAST, "previously", "once", "at one point")
_JUST_NOW = any_of("today", "tonight", "yesterday", "this (?:morning|afternoon|week)", "last night", "all day", "late")
_UNTIL = any_of("until", "till")


def is_past_state(clause: Clause, relation: RelationType) -> bool:
    """Tell whether a clause that asserts a state puts it wholly in the past."""
    # Where the head comes last, as in "Graz is where I lived", the verb follows it.
    words = clause.lead if clause.anchor is clause.tail else clause.anchor_text + clause.rest
    context = clause.before + clause.rest
    if STILL.search(clause.after):
        return False
    if _PERFECT.search(words):
        return bool(_EARLIER.search(clause.lead + clause.rest)) and not CHANGE.search(words)

    lasting_verb = last_match(_LASTING, words) or _own_verb_in_the_past(words, relation)
    past_verb = lasting_verb or last_match(_PAST_VERB, words) or last_match(CHANGE, words)
    if past_verb is None or _has_own_verb_in_the_present(words[past_verb.end() :], relation):
        return False
    if CHANGE.search(words, lasting_verb.end() if lasting_verb else 0):
        return bool(_YOUTH.search(context))
    if lasting_verb:
        return not _JUST_NOW.search(context) or says_it_stopped(clause)
    # In a clause in the present, a word such as "crushed" only looks like a past tense.
    return not _PRESENT.search(words) and bool(_YOUTH.search(context) or _LONG_OVER.search(context))


def says_it_stopped(clause: Clause) -> bool:
    """Tell whether a past state is given an end, as in "I worked at Acme until May"."""
    return _UNTIL.search(clause.rest) is not None


def _own_verb_in_the_past(words: str, relation: RelationType) -> re.Match[str] | None:
    """Find "mentored" for the relation `mentors`, or "was married" for `married_to`."""
    first_word = label_words(relation.label)[0]
    if not verbs.is_present(first_word):
        return re.search(rf"\b(?:was|were) (?:an? )?{re.escape(first_word)}\b", words)
    if verbs.base_form(first_word) in _PASSING_VERBS:
        return None
    return re.search(rf"\b{re.escape(verbs.past_form(first_word))}\b", words)


def _has_own_verb_in_the_present(words: str, relation: RelationType) -> bool:
    verb = verbs.base_form(label_words(relation.label)[0])
    return re.search(rf"(?<!to )\b(?:{re.escape(verb)}s?|now)\b", words) is not None
