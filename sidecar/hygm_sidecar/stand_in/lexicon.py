"""Picks ordinary English words out of a tokenizer's word list, and classifies them by their endings.

They fill the sentences that hold no fact, so that the model does not take every unfamiliar word for a name.
"""

import re
from collections.abc import Iterable

from hygm_sidecar.stand_in.grammar import Choice, Grammar

_ADJECTIVE = re.compile(r".{3,}(ive|ous|able|ible|ful|less|ical|ional|ural)")
_ABSTRACT = re.compile(r".{3,}(tion|sion|ment|ness|ity|ance|ence|ship)")


def rules(tokens: Iterable[str]) -> Grammar:
    """Return the grammar rules `any_noun`, `any_verb` and so on, each a choice among the words of that class."""
    words = {token for token in tokens if re.fullmatch(r"[a-z]{4,}", token)}
    stems = {word: word.removesuffix("e") for word in words}
    verbs = {word for word, stem in stems.items() if {f"{stem}ed", f"{stem}ing"} <= words}
    nouns = {word for word in words if f"{word}s" in words}
    classes = {
        "any_noun": nouns,
        "any_nouns": {f"{noun}s" for noun in nouns},
        "any_abstract": {word for word in words if _ABSTRACT.fullmatch(word)},
        "any_adjective": {word for word in words if f"{word}ly" in words or _ADJECTIVE.fullmatch(word)},
        "any_adverb": {f"{word}ly" for word in words} & words,
        "any_verb": verbs,
        "any_verbed": {f"{stems[verb]}ed" for verb in verbs},
        "any_verbing": {f"{stems[verb]}ing" for verb in verbs},
    }
    return {name: Choice(tuple((word,) for word in sorted(members))) for name, members in classes.items()}
