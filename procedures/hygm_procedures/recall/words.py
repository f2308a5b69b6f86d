"""The words of a text, as they are matched. Endings and stop words are English; any script is searchable."""

import re
from itertools import pairwise

from hygm_procedures.core.text import normalise

FIRST_PERSON = frozenset(("i", "me", "my", "mine", "myself", "we", "us", "our"))

_STOP = FIRST_PERSON | frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be been but by can could d did do does for from had has have he her him
        his how if in into is it its just ll m many much of on or re s she should so some t than that the their them
        then there these they this those to ve was were what when where which who whom why will with would you your""",
    )
)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel signs of the Indic scripts.
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|e|y|(?<![su])s)$")
_DOUBLED = re.compile(r"(?<=..)([^\dls])\1$")


def split(text: str) -> list[str]:
    """A script without spaces gives each character, and each pair."""
    words = []
    for run, word in _WORD.findall(normalise(text)):
        words += [word] if word else [*run, *map("".join, pairwise(run))]
    return words


def stem(word: str) -> str | None:
    """ "Lives", "lived" and "living" give one stem. A stop word gives none."""
    return None if word in _STOP else _DOUBLED.sub(r"\1", _ENDING.sub("", word.replace("ings", "ing")))


def stems(text: str) -> set[str]:
    return set(filter(None, map(stem, split(text))))
