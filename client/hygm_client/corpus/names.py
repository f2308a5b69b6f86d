"""Works out which known person or organisation a name refers to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hygm_client.corpus.model_calls import EntitySpan
from hygm_procedures.core.text import normalise
from hygm_procedures.corpus.artifacts import Json, node, text_of
from hygm_procedures.corpus.ids import slug
from hygm_procedures.facts.identity import is_lowercase

ID_PREFIXES = {"Person": "person", "Organization": "org"}
"""The node types that have names, and how their ids start."""
MAX_NAME_WORDS = 12

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
# Titles, "the", and the "s" of a possessive.
_IGNORED_WORDS = {"dr", "mr", "mrs", "ms", "prof", "the", "s"}

Words = tuple[str, ...]
"""The normalised words of a name."""


def named_node(node_type: str, name: str) -> Json:
    """Return a new Person or Organization node, whose id is made from its name."""
    return node(f"{ID_PREFIXES[node_type]}:{slug(name)}", node_type, name=name)


def has_a_letter(text: str) -> bool:
    return any(character.isalpha() for character in text)


class NameIndex:
    """People and organisations, searchable by their names and aliases, and by parts of those."""

    def __init__(self) -> None:
        self.nodes: dict[str, Json] = {}
        self._ids_by_name: dict[Words, set[str]] = defaultdict(set)
        self._ids_and_names_by_word: dict[str, set[tuple[str, Words]]] = defaultdict(set)
        self._lowercase_names: set[Words] = set()

    def add(self, entity: Json) -> None:
        """Index a node under its name and its aliases. A node with no name is ignored.

        The first node with an id decides the name that is shown. Later ones only add more names to find it by.
        """
        name = text_of(entity, "name")
        if not name:
            return
        self.nodes.setdefault(entity["id"], node(entity["id"], entity["type"], name=name))
        self._add_name(entity["id"], name)
        aliases = entity["properties"].get("aliases")
        if isinstance(aliases, list):
            for alias in aliases:
                if isinstance(alias, str):
                    self._add_name(entity["id"], alias)

    def matching_ids(self, name: str, node_type: str | None = None) -> set[str]:
        """Return the ids of those who have exactly this name or, if nobody has, whose name contains all its words.

        A single word fits every person whose name contains it, even if someone is called just that: "Maya" fits every
        Maya. But if an organisation is called just that, only exact matches count.
        """
        words = _words_of(name)
        exact = self._of_type(self._ids_by_name.get(words, set()), node_type)
        partial = self._of_type(self._ids_with_all_words(words), node_type)
        if not exact:
            return partial
        if len(words) == 1 and exact == self._of_type(exact, "Person"):
            return exact | self._of_type(partial, "Person")
        return exact

    def mentioned_in(self, text: str, spans: Sequence[EntitySpan]) -> dict[str, float]:
        """Return the ids of those whom the text names, each with a confidence. A name that fits several is skipped.

        Whole names are found in the text itself, and parts of names only where the model found a span.
        """
        name_spans = [span for span in spans if span.label in ID_PREFIXES]
        whole_names = [
            (start, end)
            for start, end in self._find_whole_names(text)
            if not _is_one_word_of_a_longer_name(text, start, end, name_spans)
        ]
        confidences: dict[str, float] = {}
        for start, end in whole_names:
            ids = self.matching_ids(text[start:end])
            if len(ids) == 1:
                confidences[ids.pop()] = 1.0
        for span in name_spans:
            name = text[span.start : span.end]
            overlaps_a_whole_name = any(span.start < end and start < span.end for start, end in whole_names)
            if overlaps_a_whole_name or is_lowercase(name):
                continue
            ids = self.matching_ids(name, span.label)
            if len(ids) == 1:
                confidences.setdefault(ids.pop(), span.confidence)
        return confidences

    def _add_name(self, node_id: str, name: str) -> None:
        words = _words_of(name)
        if not words:
            return
        self._ids_by_name[words].add(node_id)
        if is_lowercase(name):
            self._lowercase_names.add(words)
        for word in words:
            self._ids_and_names_by_word[word].add((node_id, words))

    def _of_type(self, ids: set[str], node_type: str | None) -> set[str]:
        """Return a new set of those ids that have this type, or of all of them if the type is None."""
        return {node_id for node_id in ids if node_type is None or self.nodes[node_id]["type"] == node_type}

    def _ids_with_all_words(self, words: Words) -> set[str]:
        """Return the ids of those who have a name that contains each of these words."""
        if not words:
            return set()
        # A match has all the words, so it is enough to look at the names that have the rarest one.
        candidates = min((self._ids_and_names_by_word.get(word, set()) for word in words), key=len)
        return {node_id for node_id, full_name in candidates if set(words) <= set(full_name)}

    def _find_whole_names(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and end of each known name in the text. Where several start at one word, take the longest."""
        matches = [match for match in _WORD.finditer(text) if normalise(match[0]) not in _IGNORED_WORDS]
        words = tuple(normalise(match[0]) for match in matches)
        first = 0
        while first < len(words):
            for length in range(min(MAX_NAME_WORDS, len(words) - first), 0, -1):
                start, end = matches[first].start(), matches[first + length - 1].end()
                if self._is_known_name(words[first : first + length], text[start:end]):
                    yield start, end
                    first += length
                    break
            else:
                first += 1

    def _is_known_name(self, words: Words, as_written: str) -> bool:
        """Return whether these words are a whole name. The word in "an apple" is not the name Apple."""
        if words not in self._ids_by_name:
            return False
        return len(words) > 1 or words in self._lowercase_names or not is_lowercase(as_written)


def _words_of(name: str) -> Words:
    words = [normalise(word) for word in _WORD.findall(name)]
    return tuple(word for word in words if word not in _IGNORED_WORDS)


def _is_one_word_of_a_longer_name(text: str, start: int, end: int, spans: Sequence[EntitySpan]) -> bool:
    """Return whether this is a single word inside a longer span. The Maya of "Maya Angelou" is not a known Maya."""
    if len(_words_of(text[start:end])) > 1:
        return False
    enclosing_spans = [span for span in spans if span.start <= start and end <= span.end]
    return any(len(_words_of(text[span.start : span.end])) != 1 for span in enclosing_spans)
