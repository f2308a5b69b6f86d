"""Splits a text into GLiNER2's words and their tokens, in linear time."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from gliner2.processing.word_splitter import WhitespaceTokenSplitter

from hygm_sidecar.priority import pause_for_questions

LONGEST_RUN = 100
_LONGEST_CACHED_RUN = 20
_CACHED_RUNS = 32_768
# A run of characters with no white space. A longer one is matched in several pieces.
_RUN = re.compile(rf"\S{{1,{LONGEST_RUN}}}")


class Tokens(NamedTuple):
    """A text's token `ids`, and for each word the index of its first token and its character offsets."""

    ids: list[int]
    first_tokens: list[int]
    starts: list[int]
    ends: list[int]


class _Word(NamedTuple):
    """A word's offsets within its run, and its token ids."""

    start: int
    end: int
    ids: tuple[int, ...]


class WordTokenizer:
    """Splits and tokenises texts for the engine. It also replaces the word splitter of GLiNER2's processor.

    GLiNER2's pattern is quadratic in an unbroken run of characters, so it is given runs of at most `LONGEST_RUN`.
    That also limits the tokens of one word.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._split = WhitespaceTokenSplitter()
        self._cached_words_in = lru_cache(_CACHED_RUNS)(self._words_in)

    def __call__(self, text: str, lower: bool = True) -> Iterator[tuple[str, int, int]]:
        """Yield each word with its start and end, as GLiNER2 expects of a word splitter."""
        tokens = self.tokenise(text)
        for start, end in zip(tokens.starts, tokens.ends, strict=True):
            word = text[start:end]
            yield (word.lower() if lower else word), start, end

    def tokenise(self, text: str) -> Tokens:
        """Return the text's tokens, and where each of its words is."""
        ids: list[int] = []
        first_tokens, starts, ends = [], [], []
        for match in _RUN.finditer(text):
            pause_for_questions()
            run = match[0]
            run_start = match.start()
            words = self._cached_words_in(run) if len(run) <= _LONGEST_CACHED_RUN else self._words_in(run)
            for word in words:
                first_tokens.append(len(ids))
                starts.append(run_start + word.start)
                ends.append(run_start + word.end)
                ids += word.ids
        return Tokens(ids, first_tokens, starts, ends)

    def clear_cache(self) -> None:
        self._cached_words_in.cache_clear()

    def _words_in(self, run: str) -> tuple[_Word, ...]:
        """Return the run's words. A word with no tokens is left out, because it would borrow the next word's state."""
        words = []
        for word, start, end in self._split(run):
            ids = self._tokenizer.encode(word, add_special_tokens=False).ids
            if ids:
                words.append(_Word(start, end, tuple(ids)))
        return tuple(words)
