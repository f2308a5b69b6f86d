"""Who a mention of a person refers to."""

import re
from enum import Enum, auto

from hygm_procedures.core.text import normalise
from hygm_procedures.ontology.labels import PERSON, USER

_FIRST = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"})
_SECOND = frozenset({"you", "your", "yours", "yourself", "yourselves"})
_THIRD = frozenset(
    {"he", "him", "his", "himself", "she", "her", "hers", "herself", "it", "its", "itself"}
    | {"they", "them", "their", "theirs", "themselves", "this", "that", "these", "those", "who", "one"}
    | {"someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody"}
)
_CONTRACTION = re.compile(r"'(m|ve|d|ll|re|s)?$")


class Referent(Enum):
    AS_TYPED = auto()
    THE_USER = auto()
    THE_SPEAKER = auto()
    A_PERSON = auto()


class Dropped(Enum):
    """The keys of a result's `dropped`."""

    ASSISTANT = "assistant"
    NO_SPEAKER = "no_speaker"
    PRONOUN = "pronoun"
    DROPPED_END = "dropped_end"
    SELF_LOOP = "self_loop"


def resolve(label: str, text: str, role: str, speaker: str | None) -> Referent | Dropped:
    if label not in (USER, PERSON):
        return Referent.AS_TYPED
    word = _CONTRACTION.sub("", normalise(text))
    if word in _FIRST:
        if role == "user":
            return Referent.THE_USER
        if role == "assistant":
            return Dropped.ASSISTANT
        return Referent.THE_SPEAKER if speaker else Dropped.NO_SPEAKER
    if word in _SECOND and role == "assistant":
        return Referent.THE_USER
    if word in _SECOND or word in _THIRD:
        return Dropped.PRONOUN
    if word in ("assistant", "the assistant"):
        return Dropped.ASSISTANT
    return Referent.A_PERSON
