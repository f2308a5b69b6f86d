"""Tells a name that was typed in lowercase, as in "i use obsidian", from a description such as "the shop"."""

import re

from hygm_procedures.api.spans import Span
from hygm_procedures.facts.clauses import lowercase
from hygm_procedures.facts.identity import is_lowercase
from hygm_procedures.facts.people import nouns
from hygm_procedures.facts.people.descriptions import DETERMINERS, FUNCTION_WORDS

_QUANTIFIERS = frozenset({"these", "those", "its", "some", "any", "each", "every", "other", "several", "many", "one"})
_OTHER_LANGUAGES_ARTICLES = frozenset(
    {"der", "die", "das", "dem", "den", "ein", "eine", "le", "la", "les", "un", "une", "el", "los", "las", "una", "il"}
)
_OPENS_A_DESCRIPTION = DETERMINERS | _QUANTIFIERS | _OTHER_LANGUAGES_ARTICLES
_NEED_NO_ARTICLE = frozenset(
    {"home", "work", "school", "college", "university", "uni", "class", "campus", "office", "church", "hospital"}
    | {"town", "downtown", "city", "camp", "court", "prison", "gym", "bed", "abroad", "overseas", "outside", "online"}
    | {"family", "friends", "parents", "kids", "children", "people", "colleagues", "coworkers", "management"}
)
"""A phrase that ends in one of these means the speaker's own, or the nearest, though it has no article."""
_LAST_WORDS = re.compile(r"(?:[\w'-]+ ){1,3}$")


def is_a_lowercase_name(text: str, span: Span) -> bool:
    """Tell whether a span is in lowercase, and is used as a name is: with no article or possessive before it."""
    words = text[span.start : span.end]
    if not is_lowercase(words):
        return False
    own_words = lowercase(words).split()
    if _opens_a_description(own_words[0]) or own_words[-1] in _NEED_NO_ARTICLE or own_words[-1] in nouns.ALL_SPELLINGS:
        return False
    last_words = _LAST_WORDS.search(lowercase(text[max(0, span.start - 60) : span.start]))
    for word in reversed(last_words[0].split() if last_words else []):
        if _opens_a_description(word):
            return False
        if word in FUNCTION_WORDS or word in nouns.ALL_SPELLINGS:
            break
    return True


def _opens_a_description(word: str) -> bool:
    return word in _OPENS_A_DESCRIPTION or word.endswith("'s")
