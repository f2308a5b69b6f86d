"""Which known person or organisation a text names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hygm_client.corpus.models import Named
from hygm_procedures.core.text import normalise
from hygm_procedures.corpus.artifacts import Json, node, text_of
from hygm_procedures.corpus.ids import slug
from hygm_procedures.facts.identity import is_lowercase

PREFIXES = {"Person": "person", "Organization": "org"}
LONGEST_NAME = 12

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_NO_PART_OF_A_NAME = {"dr", "mr", "mrs", "ms", "prof", "the", "s"}

Words = tuple[str, ...]


def new_node(node_type: str, name: str) -> Json:
    return node(f"{PREFIXES[node_type]}:{slug(name)}", node_type, name=name)


class Names:
    def __init__(self) -> None:
        self.nodes: dict[str, Json] = {}
        self._whole: dict[Words, set[str]] = defaultdict(set)
        self._with_word: dict[str, set[tuple[str, Words]]] = defaultdict(set)
        self._lowercase: set[Words] = set()

    def add(self, found: Json) -> None:
        """The first node with an id gives its name, and later ones only more names to know it by."""
        aliases = found["properties"].get("aliases")
        names = [text_of(found, "name"), *(aliases if isinstance(aliases, list) else ())]
        for name in names if names[0] else ():
            self.nodes.setdefault(found["id"], node(found["id"], found["type"], name=names[0]))
            if isinstance(name, str) and (words := _words(name)):
                self._whole[words].add(found["id"])
                self._lowercase |= {words} if is_lowercase(name) else set()
                for word in words:
                    self._with_word[word].add((found["id"], words))

    def fitting(self, name: str, node_type: str | None = None) -> set[str]:
        """Those who are called this, or else whose name has all of its words. "Maya" fits every Maya."""
        words = _words(name)
        whole = self._whole.get(words, set())
        sharing = min((self._with_word.get(word, set()) for word in words), key=len, default=set())
        partly = {found for found, theirs in sharing if set(words) <= set(theirs)}
        whole, partly = (
            {each for each in ids if node_type in (None, self.nodes[each]["type"])} for ids in (whole, partly)
        )
        if len(words) == 1 and all(self.nodes[each]["type"] == "Person" for each in whole):
            return whole | {each for each in partly if not whole or self.nodes[each]["type"] == "Person"}
        return whole or partly

    def mentioned_in(self, text: str, spans: Sequence[Named]) -> dict[str, float]:
        """Each one's id, and how sure the match is. A name that fits several links none."""
        spans = [span for span in spans if span.label in PREFIXES]
        found: dict[str, float] = {}
        covered = []
        for start, end in self._whole_names(text):
            around = (_words(text[span.start : span.end]) for span in spans if span.start <= start and end <= span.end)
            # The Maya of "Maya Angelou" is not the Maya that the corpus knows.
            if len(_words(text[start:end])) > 1 or all(len(words) == 1 for words in around):
                covered.append((start, end))
                found |= _the_one(self.fitting(text[start:end]), 1.0)
        for span in spans:
            name = text[span.start : span.end]
            if not is_lowercase(name) and not any(span.start < end and start < span.end for start, end in covered):
                found = _the_one(self.fitting(name, span.label), span.confidence) | found
        return found

    def _whole_names(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest first. "an apple" is no mention of Apple."""
        places = [each for each in _WORD.finditer(text) if normalise(each[0]) not in _NO_PART_OF_A_NAME]
        words, first = tuple(normalise(each[0]) for each in places), 0
        while first < len(words):
            for last in range(min(len(words), first + LONGEST_NAME), first, -1):
                name, start, end = words[first:last], places[first].start(), places[last - 1].end()
                if name in self._whole and (
                    len(name) > 1 or name in self._lowercase or not is_lowercase(text[start:end])
                ):
                    yield start, end
                    first = last - 1
                    break
            first += 1


def _words(name: str) -> Words:
    return tuple(word for word in map(normalise, _WORD.findall(name)) if word not in _NO_PART_OF_A_NAME)


def _the_one(ids: set[str], confidence: float) -> dict[str, float]:
    return dict.fromkeys(ids, confidence) if len(ids) == 1 else {}
