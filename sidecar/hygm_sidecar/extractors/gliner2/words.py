"""GLiNER2's words and their tokens, found in linear time."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from gliner2.processing.word_splitter import WhitespaceTokenSplitter

from hygm_sidecar.priority import give_way

LONGEST_RUN = 100
_LONGEST_REMEMBERED = 20
_RUN = re.compile(rf"\S{{1,{LONGEST_RUN}}}")


class Tokens(NamedTuple):
    """`ids` are the text's tokens. The rest go by word: its first token, and its offsets."""

    ids: list[int]
    firsts: list[int]
    starts: list[int]
    ends: list[int]


class Words:
    """Also the processor's word splitter.

    GLiNER2's pattern is quadratic in an unbroken run of characters, so it is given bounded pieces. That also
    bounds the tokens of one word. A word with no tokens is left out: it would borrow the next word's state.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._split = WhitespaceTokenSplitter()
        self._remembered = lru_cache(1 << 15)(self._words_of)

    def __call__(self, text: str, lower: bool = True) -> Iterator[tuple[str, int, int]]:
        tokens = self.tokenise(text)
        for start, end in zip(tokens.starts, tokens.ends, strict=True):
            yield text[start:end].lower() if lower else text[start:end], start, end

    def tokenise(self, text: str) -> Tokens:
        ids, firsts, starts, ends = tokens = Tokens([], [], [], [])
        for match in _RUN.finditer(text):
            give_way()
            run, at = match[0], match.start()
            for start, end, own in self._remembered(run) if len(run) <= _LONGEST_REMEMBERED else self._words_of(run):
                firsts.append(len(ids))
                starts.append(at + start)
                ends.append(at + end)
                ids += own
        return tokens

    def forget(self) -> None:
        self._remembered.cache_clear()

    def _words_of(self, run: str) -> tuple[tuple[int, int, tuple[int, ...]], ...]:
        return tuple(
            (start, end, ids)
            for word, start, end in self._split(run)
            if (ids := tuple(self._tokenizer.encode(word, add_special_tokens=False).ids))
        )
