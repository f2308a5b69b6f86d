"""Finds pasted data in a turn, such as base64, hex or minified code, so that the models read only its language."""

import re
from collections.abc import Iterator
from itertools import pairwise

LONGEST_RUN = 200
"""An unbroken run of more characters is a blob, unless it is an address, a list of words or an unspaced script."""
LONGEST_STRETCH = 400
"""So are more characters than this, white space aside, with no two words close together."""

_CLOSE = 40
_SPARED_TOKENS, _SPARED_LENGTH = 4, 64
_LONGEST_ADDRESS = 2000

# The letters, marks and punctuation of every script but Latin. Encodings are not written in these.
_OTHER_SCRIPTS = "\u0370-\u1dff\u1f00-\u1fff\u2c80-\u2dff\u2e80-\ud7ff\uf900-\ufdff\ufe70-\uffef\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[{_OTHER_SCRIPTS}]+|[^\s{_OTHER_SCRIPTS}]+")
_OTHER_SCRIPT = re.compile(f"[{_OTHER_SCRIPTS}]{{3}}")
_LETTERS = r"(?:[^\W\d_](?:[^\W\d_A-Z]|[\u0300-\u036f]){0,39}|[A-Z]{2,12})"
_OPENING, _CLOSING = "[(\"'*_\u2018\u201c«¿¡]{0,4}", "[)\"'*_\u2019\u201d».,;:!?…]{0,4}"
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
    for stretch in _between_language(text):
        inner = _without_edges(text, stretch)
        if sum(len(token[0]) for token in inner) > LONGEST_STRETCH:
            blobs.append(_bounds(text, inner[0], inner[-1]))
        else:
            blobs += [_bounds(text, token, token) for token in inner if len(token[0]) > LONGEST_RUN]
    return blobs


def blanked(text: str, blobs: list[Bounds]) -> str:
    """Return the text with spaces in place of the blobs, so that every offset still holds."""
    pieces, position = [], 0
    for start, end in blobs:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def language_of(text: str) -> str:
    return blanked(text, find_blobs(text))


def _between_language(text: str) -> Iterator[list[_Token]]:
    """Yield each stretch of tokens that holds no language. A word with no other near it is taken for chance."""
    tokens = list(_TOKEN.finditer(text))
    words = [index for index, token in enumerate(tokens) if _is_word(token[0])]
    language: set[int] = set()
    for first, second in pairwise(words):
        if tokens[second].start() - tokens[first].end() <= _CLOSE:
            language.update((first, second))
    start = 0
    for index, token in enumerate(tokens):
        if index in language or _is_language_alone(token[0]):
            if start < index:
                yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _is_word(token: str) -> bool:
    return bool(_WORD.fullmatch(token)) and not _DATA.fullmatch(token)


def _is_language_alone(token: str) -> bool:
    if _OTHER_SCRIPT.match(token):
        return True
    if len(token) > _LONGEST_ADDRESS or _DATA.fullmatch(token):
        return False
    return bool(_ADDRESS.fullmatch(token) or _WORD_LIST.fullmatch(token))


def _without_edges(text: str, stretch: list[_Token]) -> list[_Token]:
    """Leave out the short tokens at either end, such as a price, which may belong to the sentence beside the blob."""
    stretch = stretch[_spared(text, stretch[:_SPARED_TOKENS]) :]
    return stretch[: len(stretch) - _spared(text, stretch[::-1][:_SPARED_TOKENS])]


def _spared(text: str, tokens: list[_Token]) -> int:
    for count, token in enumerate(tokens):
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        fills_its_line = before in ("", "\n") and after in ("", "\r", "\n")
        if len(token[0]) > _SPARED_LENGTH or (fills_its_line and not _is_word(token[0])):
            return count
    return len(tokens)


def _bounds(text: str, first: _Token, last: _Token) -> Bounds:
    """A word that touches the blob's start, and punctuation at its end, belong to the sentence."""
    start, end = first.start(), last.end()
    if word := _WORD_BEFORE.match(text, start):
        start = word.end()
    if text[end - 1] in _PUNCTUATION:
        end -= 1
    return start, end
