"""Decides who a mention of a person refers to, such as "I" or "you". The word lists are English."""

import re
from enum import Enum, auto

from hygm_procedures.api.spans import Gender
from hygm_procedures.core.text import normalise
from hygm_procedures.ontology.labels import PERSON, USER

_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"})
_SECOND_PERSON = frozenset({"you", "your", "yours", "yourself", "yourselves"})
_THIRD_PERSON = frozenset(
    {"he", "him", "his", "himself", "she", "her", "hers", "herself", "it", "its", "itself"}
    | {"they", "them", "their", "theirs", "themselves", "this", "that", "these", "those", "who", "one"}
    | {"someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody"}
)
_THING_OR_PLACE = frozenset(
    {"something", "anything", "everything", "nothing", "which", "both", "ones", "this one", "that one", "here", "there"}
)
_CONTRACTION = re.compile(r"'(m|ve|d|ll|re|s)?$")
"""The ending of "I'm", "we've" or "you'd"."""


class Referent(Enum):
    """What a mention refers to."""

    AS_TYPED = auto()
    """It is not a person, so it is an entity of the type that its label names."""
    THE_USER = auto()
    THE_SPEAKER = auto()
    """It is the named speaker of a turn that is neither the user's nor the assistant's."""
    A_PERSON = auto()
    """It is a person whom the text names or describes, such as "Ada" or "my sister"."""


class Dropped(Enum):
    """Why a span gave no entity, or a relation gave no fact. The values are the keys of a result's `dropped`."""

    ASSISTANT = "assistant"
    """The span refers to the assistant."""
    NO_SPEAKER = "no_speaker"
    """A third party says "I", and the turn does not name its speaker."""
    PRONOUN = "pronoun"
    """The span is a pronoun that fits nobody, or more than one person."""
    DROPPED_END = "dropped_end"
    """The span at one end of the relation was dropped."""
    SELF_LOOP = "self_loop"
    """Both ends of the relation are the same entity."""
    QUOTED = "quoted"
    """The relation is in words that are not the speaker's own."""
    UNSUPPORTED = "unsupported"
    """The verifier found that the text does not state the relation, in any stance."""
    NOT_IN_TEXT = "not_in_text"
    """An LLM quoted a span that the text lacks."""


def is_pronoun(text: str) -> bool:
    """Tell whether a text is only a pronoun. In capitals, "IT" and "US" are names."""
    if len(text) > 1 and text.isupper():
        return False
    word = _CONTRACTION.sub("", normalise(text))
    return word in _FIRST_PERSON or word in _SECOND_PERSON or word in _THIRD_PERSON or word in _THING_OR_PLACE


def subject_pronoun(text: str) -> str | None:
    """Return "I" for "I", "my" or "me", and likewise "we" and "you". Return None for any other text."""
    word = _CONTRACTION.sub("", normalise(text))
    if word in _SECOND_PERSON:
        return "you"
    if word in _FIRST_PERSON:
        return "I" if word.startswith(("i", "m")) else "we"
    return None


def gender_of_pronoun(text: str) -> Gender | None:
    """Return "he" for "he", "him" or "his", and likewise "she". Return None for any other text."""
    word = _CONTRACTION.sub("", normalise(text))
    if word in ("he", "him", "his", "himself"):
        return "he"
    if word in ("she", "her", "hers", "herself"):
        return "she"
    return None


def resolve(label: str, text: str, role: str, speaker: str | None) -> Referent | Dropped:
    """Return what a span with this label and text refers to, or the reason to drop it.

    `role` and `speaker` are those of the turn that contains the span.
    """
    if label not in (USER, PERSON):
        return Referent.AS_TYPED
    word = _CONTRACTION.sub("", normalise(text))
    if word in _FIRST_PERSON:
        return _resolve_first_person(role, speaker)
    if word in _SECOND_PERSON and role == "assistant":
        return Referent.THE_USER
    if word in _SECOND_PERSON or word in _THIRD_PERSON:
        return Dropped.PRONOUN
    if word in ("assistant", "the assistant"):
        return Dropped.ASSISTANT
    return Referent.A_PERSON


def _resolve_first_person(role: str, speaker: str | None) -> Referent | Dropped:
    """Return who "I" or "we" is in a turn with this role and speaker, or the reason to drop it."""
    if role == "user":
        return Referent.THE_USER
    if role == "assistant":
        return Dropped.ASSISTANT
    if speaker:
        return Referent.THE_SPEAKER
    return Dropped.NO_SPEAKER
