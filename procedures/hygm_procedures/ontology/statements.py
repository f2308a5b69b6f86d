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
_PREPOSITION = re.compile("about|after|as|at|before|by|for|from|in|into|near|of|on|to|under|with|within")
_PASSIVE_PREPOSITIONS = ("in", "by", "to", "with")
"""After one of these, a word such as "covered" or "enrolled" describes a state."""
_ALWAYS_A_STATE = re.compile("based|called|interested|located|married|named|related")
_PASSIVE_EVENT = re.compile("(?:authored|composed|created|directed|discovered|founded|invented|published|written) by")
_ACTIVE_EVENT = re.compile(
    "(?:arrived|died|lived|participated|starred|stayed|worked) in|(?:listened|moved|talked|travell?ed) to|worked with"
)
"""These have the form of a passive, such as "located in", but are not one."""
_PLAIN_VERB = re.compile(
    "belong|dislike|enjoy|hate|have|know|like|live|love|own|prefer|speak|study|teach|use|want|work"
)
_ONGOING_VERB = re.compile("attending|dating|following|learning|reading|studying|taking|using|watching")
_PLURAL_NOUN = re.compile(
    "allergies|authors|children|colleagues|customers|employees|founders|friends|goals|hobbies|ingredients|interests"
    "|languages|members|parents|pets|relatives|siblings|skills|sports|students|tags|topics"
)
"""By its spelling alone, such a word could be a verb."""
_SINGULAR_NOUN = re.compile("news|series|species")
_NO_ARTICLE_BEFORE_OF = re.compile("afraid|ahead|aware|capable|east|fond|in|inside|north|outside|part|proud|south|west")


def statement_of(relation: RelationType) -> str:
    """Return the relation's own statement, or else one that is made from its label."""
    return relation.statement or statement_from_label(relation.label)


def statement_from_label(label: str) -> str:
    """Return a statement for a label such as `lives_in`, `memberOf` or `personal_best`."""
    words = label_words(label)
    if predicate := _predicate(words):
        return f"{HEAD} {predicate} {TAIL}."
    verb = "include" if _PLURAL_NOUN.fullmatch(words[-1]) else "is"
    return f"{HEAD}'s {' '.join(words)} {verb} {TAIL}."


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


def _predicate(words: list[str]) -> str | None:
    """Return the words that go between the head and the tail, or None if the label is only a noun."""
    first, *rest = words
    phrase = " ".join(words)
    ends_in_preposition = _PREPOSITION.fullmatch(words[-1])
    if first == "has" and rest:
        needs_article = not (ends_in_preposition or rest[0] in ("a", "an", "the") or verbs.is_participle(rest[-1]))
        return f"has the {' '.join(rest)}" if needs_article else phrase
    if _names_an_event(words):
        is_passive = first == "born" or (first != "was" and rest[:1] in (["by"], ["of"]))
        return f"was {phrase}" if is_passive else phrase
    if first == "can" or (verbs.is_present(first) and not _is_noun(first)):
        return phrase
    if _PLAIN_VERB.fullmatch(first) and (not rest or ends_in_preposition):
        return " ".join([verbs.present_form(first), *rest])
    if rest[-1:] == ["of"] and not (_NO_ARTICLE_BEFORE_OF.fullmatch(first) or verbs.is_participle(first)):
        article = "an" if re.match("[aeio]", first) else "a"
        return f"is {article} {phrase}"
    if ends_in_preposition or _ONGOING_VERB.fullmatch(phrase) or _ALWAYS_A_STATE.fullmatch(first):
        return f"is {phrase}"
    return None


def _is_noun(word: str) -> bool:
    return bool(_PLURAL_NOUN.fullmatch(word) or _SINGULAR_NOUN.fullmatch(word))


def _names_an_event(words: list[str]) -> bool:
    verb = words[0]
    phrase = " ".join(words)
    if verb == "born" or _PASSIVE_EVENT.fullmatch(phrase) or _ACTIVE_EVENT.fullmatch(phrase):
        return True
    if len(words) > 1 and _ALWAYS_A_STATE.fullmatch(verb):
        return False
    is_passive = verb.endswith("ed") and len(words) == 2 and words[1] in _PASSIVE_PREPOSITIONS
    return verbs.is_past(verb) and not is_passive
