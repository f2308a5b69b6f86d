"""Finds the phrases that describe one person or pet, such as "my older sister", and the names that they are given."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.facts.clauses import lowercase
from hygm_procedures.facts.people import nouns

DETERMINERS = frozenset({"my", "our", "your", "his", "her", "their", "a", "an", "the", "this", "that", "another"})
FUNCTION_WORDS = frozenset(
    {"and", "or", "but", "of", "to", "in", "on", "at", "for", "with", "from", "by", "about", "as", "than", "like"}
    | {"is", "was", "are", "were", "has", "had", "have", "i", "we", "you", "he", "she", "they", "it", "who", "which"}
    | {"when", "if", "because", "so", "not", "no", "me", "him", "them", "us"}
)
_ENDEARMENTS = frozenset({"dear", "lovely", "beautiful", "wonderful", "amazing", "beloved", "own", "elderly", "poor"})
"""These words say nothing about which relative is meant."""
_ONE_OF_SEVERAL = frozenset({"other", "oldest", "eldest", "youngest", "middle", "second", "third"})
_ABOUT_AGE = re.compile(r"older|elder|younger|big|little|baby|twin|only|teenage|adult|newborn|\w+-years?-old")
_USED_AS_NAMES = frozenset({"mom", "mum", "dad", "grandma", "grandpa"})
_MOST_MODIFIERS = 3

_NOUN = re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(nouns.ALL_SPELLINGS, key=len, reverse=True))})(?![\w-])")
_EX = re.compile(r"\b(?:ex|half|step)-(?=\w)")
_LAST_WORDS = re.compile(r"(?:[\w'-]+ ){1,4}$")
_COMPOUND = re.compile(r" (?:shower|request|group|training|club|park|food|toys?|tree|store|sitter|care|appointment)\b")
"""After a noun, these make it part of a thing, as in "a baby shower"."""
_ROLE = re.compile(r"(?:\b(?:am|is|was|be|been|being|become|became|as)|'m|\b(?:s?he|who)'s)(?: also| now| still)? $")
"""Before a description, these make it the role of someone who has been mentioned, as in "she is a nurse"."""
_I_HAVE = re.compile(r"\b(?:i|we)(?: have| have got|'ve got) $")
_SEVERAL_RELATIVES = re.compile(r"\b(?:my|our|(?:i|we) have)(?: \w+){0,2} (sister|brother|son|daughter)s\b(?!-)")

_THEN_THE_NAME = re.compile(
    r" | is |(?: (?:from|at|in) \w+)?,? (?:named|called) "
    r"|'s name is | is (?:named|called) |, whose name is | \("
)
_THEN_A_COMMA = re.compile(r"(?: (?:from|at|in) \w+)?, ")
_END_OF_AN_ASIDE = re.compile(
    r"\s*(?:[.!?;:)]|$)|, (?!(?:and |or )?(?:my |our |[A-Z]\w))| (?:who|at|in|on|for|to|last|and I|and we)\b"
)
_THEN_THE_DESCRIPTION = re.compile(r" is |, who is |, who's | \(")
_TAKES_TWO_OBJECTS = re.compile(r"\b(?:told|tell|asked|ask|showed|show|gave|give|bought|sent|promised|reminded) $")
_OPENS_A_CLAUSE = re.compile(r"'s| (?:is|was|has|had|will|would|\w+s)\b")


class Description(NamedTuple):
    """One phrase, from its determiner to its noun. `noun` is in its standard form.

    The `determiner` of "Anna's son" is "'s", and that of a bare "Mom" or of "I have a son" is "my".
    """

    start: int
    end: int
    determiner: str
    modifiers: tuple[str, ...]
    noun: str
    is_a_role: bool

    @property
    def is_plain(self) -> bool:
        """Tell whether it means what its noun alone does, as "my dear wife" does and "my first wife" does not."""
        return _ENDEARMENTS.issuperset(self.modifiers)

    @property
    def is_about_age(self) -> bool:
        """Tell whether it only adds an age to its noun, as "my little sister" does."""
        return all(_ABOUT_AGE.fullmatch(modifier) for modifier in self.modifiers)

    @property
    def is_one_of_several(self) -> bool:
        return not _ONE_OF_SEVERAL.isdisjoint(self.modifiers)


def find_descriptions(text: str) -> list[Description]:
    """Return a text's descriptions, in order."""
    # With a space for its hyphen, the "ex" of "my ex-wife" is a modifier like any other.
    lowered = _EX.sub(lambda prefix: prefix[0].replace("-", " "), lowercase(text))
    descriptions: list[Description] = []
    for noun in _NOUN.finditer(lowered):
        description = _description_ending_in(noun, lowered)
        if description is None:
            continue
        if descriptions and descriptions[-1].start == description.start:
            descriptions.pop()  # "My baby" is only the start of "my baby sister".
        if not _COMPOUND.match(lowered, noun.end()):
            descriptions.append(description)
    return descriptions


def _description_ending_in(noun: re.Match[str], lowered: str) -> Description | None:
    last_words = _LAST_WORDS.search(lowered, max(0, noun.start() - 80), noun.start())
    standard_noun = nouns.standard_form(noun[0])
    start = noun.start()
    modifiers: list[str] = []
    for word in reversed(last_words[0].split() if last_words else []):
        if word in FUNCTION_WORDS or len(modifiers) > _MOST_MODIFIERS:
            break
        if word.endswith("'s"):
            is_a_role = word in ("he's", "she's", "who's")
            return Description(start, noun.end(), "'s", tuple(modifiers), standard_noun, is_a_role)
        start -= len(word) + 1
        if word in ("a", "an") and _I_HAVE.search(lowered, max(0, start - 20), start):
            return Description(start, noun.end(), "my", tuple(modifiers), standard_noun, is_a_role=False)
        if word in DETERMINERS:
            is_a_role = _ROLE.search(lowered, max(0, start - 20), start) is not None
            return Description(start, noun.end(), word, tuple(modifiers), standard_noun, is_a_role)
        modifiers.insert(0, word)
    if noun[0] in _USED_AS_NAMES:
        return Description(noun.start(), noun.end(), "my", (), standard_noun, is_a_role=False)
    return None


def relatives_in_the_plural(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the noun of each phrase such as "my sisters" or "I have two sons"."""
    for phrase in _SEVERAL_RELATIVES.finditer(lowercase(text)):
        yield phrase.start(), phrase[1]


def is_given_the_name(text: str, description: Description, name_start: int, name_end: int) -> bool:
    """Tell whether a name belongs to the description next to it, as in "my wife Nora" or "Nora is my wife"."""
    if name_end <= description.start:
        between = text[name_end : description.start]
        if between == ", ":
            return _is_an_aside(text, description.end)
        is_a_possessor = text.startswith(("'s", "\u2019s"), description.end)
        return bool(_THEN_THE_DESCRIPTION.fullmatch(between)) and not is_a_possessor

    between = lowercase(text[description.end : name_start])
    before = lowercase(text[max(0, description.start - 60) : description.start])
    if between == " " and _TAKES_TWO_OBJECTS.search(before) and _OPENS_A_CLAUSE.match(text, name_end):
        return False  # "I told my wife Nora is coming."
    if between == " is " and text.startswith(("'s", "\u2019s"), name_end):
        return False  # "My wife is Nora's boss."
    if _THEN_THE_NAME.fullmatch(between):
        return True
    return bool(_THEN_A_COMMA.fullmatch(between)) and _is_an_aside(text, name_end)


def _is_an_aside(text: str, end: int) -> bool:
    """Tell whether the words between a comma and this offset are an aside.

    Otherwise they are an item of a list, or they open a clause, as in "According to my wife, Nora has moved".
    """
    return _END_OF_AN_ASIDE.match(text, end) is not None
