"""A relation's statement, such as "{head} lives in {tail}.", and its aspect. Both can be made from its label."""

import re
from collections.abc import Iterator

from hygm_procedures.ontology import verbs
from hygm_procedures.ontology.types import RelationType

HEAD = "{head}"
TAIL = "{tail}"
MAX_STATEMENT_CHARACTERS = 200

_PLACEHOLDER_OR_BRACE = re.compile(r"\{[^{}]*\}|[{}]")
_WORD_BOUNDARY = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
_PREPOSITIONS = {"about", "as", "at", "by", "for", "from", "in", "of", "on", "to", "with"}
_PASSIVE_PREPOSITIONS = ("in", "by", "to", "with")
"""After one of these, a word such as "located" or "married" describes a state."""
_PLAIN_VERBS = {
    "can",
    "dislike",
    "hate",
    "have",
    "know",
    "like",
    "live",
    "love",
    "own",
    "prefer",
    "use",
    "want",
    "work",
}


def statement_of(relation: RelationType) -> str:
    """Return the relation's own statement, or else one that is made from its label."""
    return relation.statement or statement_from_label(relation.label)


def statement_from_label(label: str) -> str:
    """Return a statement for a label such as `lives_in`, `memberOf` or `personal_best`."""
    words = label_words(label)
    phrase = " ".join(words)
    if words[0] == "born":
        return f"{HEAD} was {phrase} {TAIL}."
    if words[0] == "has" and len(words) > 1:
        return f"{HEAD} has the {' '.join(words[1:])} {TAIL}."
    if verbs.is_present(words[0]) or words[0] in _PLAIN_VERBS or _names_an_event(words):
        return f"{HEAD} {phrase} {TAIL}."
    if words[-1] in _PREPOSITIONS:
        return f"{HEAD} is {phrase} {TAIL}."
    return f"{HEAD}'s {phrase} is {TAIL}."


def is_event(relation: RelationType) -> bool:
    """Tell whether the relation is an event, such as `visited`, and not a state, such as `lives_in` or `based_in`.

    An event stays true: one can stop living somewhere, but cannot stop having visited it.
    """
    if relation.aspect is not None:
        return relation.aspect == "event"
    return _names_an_event(label_words(relation.label))


def label_words(label: str) -> list[str]:
    """Return the words of a label in lowercase. There is always at least one."""
    return _WORD_BOUNDARY.sub(" ", label).lower().split() or [label]


def statement_problems(statement: str) -> Iterator[str]:
    """Yield what is wrong with a statement, as the end of a sentence about it."""
    placeholders = _PLACEHOLDER_OR_BRACE.findall(statement)
    for placeholder in dict.fromkeys(placeholders):
        if placeholder not in (HEAD, TAIL):
            yield f"has the unknown placeholder {placeholder!r}; use only {HEAD} and {TAIL}"
    for placeholder in (HEAD, TAIL):
        if placeholder not in placeholders:
            yield f'lacks {placeholder}; write a sentence such as "{HEAD} lives in {TAIL}."'
    if len(statement) > MAX_STATEMENT_CHARACTERS:
        yield f"has more than {MAX_STATEMENT_CHARACTERS} characters; write one short sentence"


def _names_an_event(words: list[str]) -> bool:
    verb = words[0]
    if verb == "born":
        return True
    is_passive = verb.endswith("ed") and len(words) == 2 and words[1] in _PASSIVE_PREPOSITIONS
    return verbs.is_past(verb) and not is_passive
