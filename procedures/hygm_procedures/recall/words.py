"""Splits a text into the stems that search matches. Endings and stop words are English, but any script works."""

import re
from itertools import pairwise

from hygm_procedures.core.text import normalise

FIRST_PERSON = frozenset(("i", "me", "my", "mine", "myself", "we", "us", "our"))

_STOP_WORDS = FIRST_PERSON | frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be been but by can could d did do does for from had has have he her him
        his how if in into is it its just ll m many much of on or re s she should so some t than that the their them
        then there these they this those to ve was were what when where which who whom why will with would you your""",
    )
)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""The scripts that put no spaces between words: Thai, Lao, Japanese kana and Chinese characters."""
_INDIC = "\u0900-\u0963\u0966-\u0dff"
"""The Indic scripts, whose vowel signs Python's regexes do not count as word characters."""
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
"""Group 1 is a run of characters in an unspaced script, and group 2 is a word in any other."""
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|e|y|(?<![su])s)$")
"""An English ending that has at least three letters before it."""
_DOUBLED_LETTER = re.compile(r"(?<=..)([^\dls])\1$")
"""The "nn" that is left of "running" without its ending."""


def split(text: str) -> list[str]:
    """Return the normalised words of the text. In an unspaced script, each character and each pair is a word."""
    words = []
    for unspaced_run, word in _WORD.findall(normalise(text)):
        if word:
            words.append(word)
        else:
            words.extend(unspaced_run)
            words.extend(first + second for first, second in pairwise(unspaced_run))
    return words


def stem(word: str) -> str | None:
    """Return the word's stem, or None for a stop word. "Lives", "lived" and "living" have the same stem."""
    if word in _STOP_WORDS:
        return None
    without_ending = _ENDING.sub("", word.replace("ings", "ing"))
    return _DOUBLED_LETTER.sub(r"\1", without_ending)


def stems(text: str) -> set[str]:
    """Return the stems of the text's words, without stop words."""
    word_stems = (stem(word) for word in split(text))
    return {word_stem for word_stem in word_stems if word_stem}
