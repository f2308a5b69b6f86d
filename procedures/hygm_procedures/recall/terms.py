"""What is looked up in the index: words, and the names and relations of facts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.facts.identity import THE_USER, name_of
from hygm_procedures.facts.turn_facts import Fact
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import USER
from hygm_procedures.recall.words import FIRST_PERSON, split, stems

LONGEST_NAME = 6
"""In words."""

_EDGE = re.compile(r"^[\W_]+|(?:['\u2019]s)?[^\w+#]*$")


def code(*term: object) -> int:
    """It differs from process to process, so it is never stored."""
    return hash(term) & 0xFFFF_FFFF


def of_facts(turn: Turn) -> Iterator[tuple[int, int]]:
    """Each with its place in the text. They come from the extraction alone, so an adoption changes none."""
    for relation in turn.extraction.relations:
        head, tail = (turn.extraction.entities[end] for end in (relation.head, relation.tail))
        terms = [code("name", name_of(turn.text[end.start : end.end])) for end in (head, tail)]
        terms += [code("relation", relation.label), *[code("own", relation.label)] * (head.label == USER)]
        yield from ((term, max(head.start, tail.start)) for term in terms)


class Question(NamedTuple):
    """`names` are hashes of all that it may name. It is `personal` when it speaks in the first person."""

    stems: set[str]
    names: set[str]
    relations: set[str]
    personal: bool

    @classmethod
    def of(cls, text: str, catalog: Catalog, corrections: Corrections) -> "Question":
        """It names a relation by any word of the label or of an alias, and an entity by any name merged with it."""
        wanted, names = stems(text), set(map(name_of, _phrases(text)))
        merges = [{step.source.name, step.target.name} for step in corrections.steps]
        for merge in (*merges, *reversed(merges)):
            names |= merge if merge & names else set()
        relations = {
            label
            for each in catalog.known.relation_types
            if wanted & stems(" ".join(labels := (each.label, *each.aliases)))
            for label in labels
        }
        return cls(wanted, names, relations, not FIRST_PERSON.isdisjoint(split(text)))

    def word_terms(self) -> list[int]:
        return list(map(code, self.stems))

    def fact_terms(self) -> list[int]:
        kinds = ("relation", "own") if self.personal else ("relation",)
        return [code("name", name) for name in self.names] + [code(k, label) for k in kinds for label in self.relations]

    def fit(self, fact: Fact) -> float:
        """From 0, for a fact that it does not ask about, to 1."""
        named = fact.head.name in self.names or fact.tail.name in self.names
        related = fact.relation in self.relations
        own = self.personal and fact.head == THE_USER and (named or related)
        return (named + related + own) / 3


def _phrases(text: str) -> Iterator[str]:
    words = text.split()
    for first in range(len(words)):
        for last in range(first, min(first + LONGEST_NAME, len(words))):
            phrase = " ".join(words[first : last + 1])
            yield from (each for each in (phrase, _EDGE.sub("", phrase)) if stems(each))
