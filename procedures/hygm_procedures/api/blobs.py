"""Finds pasted data in a turn, such as base64, hex or minified code, so that the models read only its language."""

import re
from collections.abc import Iterator
from itertools import pairwise

LONGEST_RUN = 200
"""A longer token is a blob, unless it is an address, a list of words or in a script that has no spaces."""
LONGEST_STRETCH = 400
"""A longer stretch with no two words close together is also a blob. White space does not count towards its length."""

_MAX_WORD_GAP = 40
"""Two words are close together if at most this many characters are between them."""
_MAX_EDGE_TOKENS = 4
_MAX_EDGE_TOKEN_LENGTH = 64
_LONGEST_ADDRESS = 2000

# The letters, marks and punctuation of every script but Latin. Encodings are not written in these.
_OTHER_SCRIPTS = "\u0370-\u1dff\u1f00-\u1fff\u2c80-\u2dff\u2e80-\ud7ff\uf900-\ufdff\ufe70-\uffef\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[{_OTHER_SCRIPTS}]+|[^\s{_OTHER_SCRIPTS}]+")
_OTHER_SCRIPT = re.compile(f"[{_OTHER_SCRIPTS}]{{3}}")
_LETTERS = r"(?:[^\W\d_](?:[^\W\d_A-Z]|[\u0300-\u036f]){0,39}|[A-Z]{2,12})"
_OPENING = "[(\"'*_\u2018\u201c«¿¡]{0,4}"
_CLOSING = "[)\"'*_\u2019\u201d».,;:!?…]{0,4}"
_WORD = re.compile(rf"{_OPENING}{_LETTERS}(?:['\u2019/-]{_LETTERS}){{0,5}}{_CLOSING}")
# A lone letter, a group of a hex dump, or a key or an item of JSON.
_DATA = re.compile(r'[^aI]|[a-f]{2,4}|[A-F]{2,4}|"[^"]{0,190}"[:,\]}]{1,4}')
_WORD_LIST = re.compile(rf"\W?(?:{_LETTERS}\d{{0,4}}[-_,;/.@]){{8,}}{_LETTERS}?{_CLOSING}")
_ADDRESS = re.compile(r"[^{]{0,60}(?:https?://|www\.)[^{}\"]+\W{0,4}|\W?[\w.+-]{1,64}@[\w-]+\.[\w.-]+\W{0,4}")
_WORD_BEFORE = re.compile(r"[A-Z]?[a-z]{2,20}[.,:;!?]")
_PUNCTUATION = ".,;:!?"

Bounds = tuple[int, int]
_Token = re.Match[str]


def find_blobs(text: str) -> list[Bounds]:
    """Return the start and end of each blob, in order."""
    if len(text) <= LONGEST_RUN:
        return []
    blobs = []
    for stretch in _stretches_without_language(text):
        inner = _without_edges(text, stretch)
        if sum(len(token[0]) for token in inner) > LONGEST_STRETCH:
            blobs.append(_blob_bounds(text, inner[0], inner[-1]))
        else:
            blobs += [_blob_bounds(text, token, token) for token in inner if len(token[0]) > LONGEST_RUN]
    return blobs


def blanked(text: str, blobs: list[Bounds]) -> str:
    """Return the text with spaces in place of the blobs, so that no offset changes."""
    pieces = []
    position = 0
    for start, end in blobs:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def language_of(text: str) -> str:
    """Return the text with spaces in place of any pasted data."""
    return blanked(text, find_blobs(text))


def _stretches_without_language(text: str) -> Iterator[list[_Token]]:
    """Yield each stretch of tokens that has no language. A word with no other near it is treated as a coincidence."""
    tokens = list(_TOKEN.finditer(text))
    word_indexes = [index for index, token in enumerate(tokens) if _is_word(token[0])]
    language_indexes: set[int] = set()
    for first, second in pairwise(word_indexes):
        if tokens[second].start() - tokens[first].end() <= _MAX_WORD_GAP:
            language_indexes.update((first, second))
    start = 0
    for index, token in enumerate(tokens):
        if index in language_indexes or _is_language_alone(token[0]):
            if start < index:
                yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _is_word(token: str) -> bool:
    return bool(_WORD.fullmatch(token)) and not _DATA.fullmatch(token)


def _is_language_alone(token: str) -> bool:
    """Tell whether the token counts as language even with no word near it, as a URL or Chinese text does."""
    if _OTHER_SCRIPT.match(token):
        return True
    if len(token) > _LONGEST_ADDRESS or _DATA.fullmatch(token):
        return False
    return bool(_ADDRESS.fullmatch(token) or _WORD_LIST.fullmatch(token))


def _without_edges(text: str, stretch: list[_Token]) -> list[_Token]:
    """Return the stretch without the short tokens at its ends, such as a price, which may belong to a sentence."""
    leading = _count_edge_tokens(text, stretch[:_MAX_EDGE_TOKENS])
    rest = stretch[leading:]
    last_tokens = rest[-_MAX_EDGE_TOKENS:]
    trailing = _count_edge_tokens(text, last_tokens[::-1])
    return rest[: len(rest) - trailing]


def _count_edge_tokens(text: str, tokens: list[_Token]) -> int:
    """Return how many of the tokens come before the first that looks like data: a long one, or a non-word line."""
    for count, token in enumerate(tokens):
        before = text[token.start() - 1 : token.start()]
        after = text[token.end() : token.end() + 1]
        fills_its_line = before in ("", "\n") and after in ("", "\r", "\n")
        if len(token[0]) > _MAX_EDGE_TOKEN_LENGTH or (fills_its_line and not _is_word(token[0])):
            return count
    return len(tokens)


def _blob_bounds(text: str, first: _Token, last: _Token) -> Bounds:
    """Return the blob's start and end, without a word that touches its start or punctuation at its end."""
    start, end = first.start(), last.end()
    if word := _WORD_BEFORE.match(text, start):
        start = word.end()
    if text[end - 1] in _PUNCTUATION:
        end -= 1
    return start, end
