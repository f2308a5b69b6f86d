"""The terms that the index holds and a question looks up. A term is a hash of one of these:

- the stem of a word
- "name" and the name of a fact's head or tail
- "relation" and the label of a fact's relation
- "own" and that label, for a fact whose head is the user
"""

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

MAX_NAME_WORDS = 6

_AROUND_A_NAME = re.compile(r"^[\W_]+|(?:['\u2019]s)?[^\w+#]*$")
"""Punctuation at either end of a phrase, and a final "'s". The signs of "C++" and "C#" are part of the name."""


def term_hash(*parts: object) -> int:
    """Return the term for these parts. It differs from process to process, so it must never be stored."""
    return hash(parts) & 0xFFFF_FFFF


def fact_terms_of(turn: Turn) -> Iterator[tuple[int, int]]:
    """Yield each term of the turn's facts, with the fact's offset in the text.

    The terms come from the extraction alone, so adopting another ontology version changes none of them.
    """
    for relation in turn.extraction.relations:
        head = turn.extraction.entities[relation.head]
        tail = turn.extraction.entities[relation.tail]
        offset = max(head.start, tail.start)
        yield term_hash("name", name_of(turn.text[head.start : head.end])), offset
        yield term_hash("name", name_of(turn.text[tail.start : tail.end])), offset
        yield term_hash("relation", relation.label), offset
        if head.label == USER:
            yield term_hash("own", relation.label), offset


class Question(NamedTuple):
    """What a question asks about."""

    stems: set[str]
    names: set[str]
    """The hash of every phrase in it that could be an entity's name, and of the names that were merged with those."""
    relations: set[str]
    """The labels and aliases of the relations that it names."""
    personal: bool
    """Whether it speaks in the first person."""

    @classmethod
    def of(cls, text: str, catalog: Catalog, corrections: Corrections) -> "Question":
        """Analyse the text of a question."""
        question_stems = stems(text)
        phrases = list(_possible_names(text))
        names = {*map(name_of, phrases), *map(corrections.people.name_of_whom, phrases)}
        return cls(
            stems=question_stems,
            names=_with_merged_names(names, corrections),
            relations=_named_relations(question_stems, catalog),
            personal=not FIRST_PERSON.isdisjoint(split(text)),
        )

    def word_terms(self) -> list[int]:
        """Return the terms of the question's words."""
        return [term_hash(stem) for stem in self.stems]

    def fact_terms(self) -> list[int]:
        """Return the terms of the names and relations that the question may be about."""
        terms = [term_hash("name", name) for name in self.names]
        terms += [term_hash("relation", label) for label in self.relations]
        if self.personal:
            terms += [term_hash("own", label) for label in self.relations]
        return terms

    def fit(self, fact: Fact) -> float:
        """Return how relevant the fact is, from 0 for one that the question does not ask about, to 1.

        A third is for naming one of its entities, and a third for naming its relation. The last third is for a fact
        about the user, if the question is in the first person.
        """
        names_an_entity = fact.head.name in self.names or fact.tail.name in self.names
        names_the_relation = fact.relation in self.relations
        if not (names_an_entity or names_the_relation):
            return 0.0
        is_about_the_asker = self.personal and fact.head == THE_USER
        return sum([names_an_entity, names_the_relation, is_about_the_asker]) / 3


def _possible_names(text: str) -> Iterator[str]:
    """Yield every short run of words, with and without the punctuation around it, unless all are stop words."""
    words = text.split()
    for first in range(len(words)):
        for last in range(first, min(first + MAX_NAME_WORDS, len(words))):
            phrase = " ".join(words[first : last + 1])
            for spelling in (phrase, _AROUND_A_NAME.sub("", phrase)):
                if stems(spelling):
                    yield spelling


def _with_merged_names(names: set[str], corrections: Corrections) -> set[str]:
    """Return the names, and every name that a correction has merged with one of them."""
    all_names = set(names)
    merged_pairs = [{step.source.name, step.target.name} for step in corrections.steps]
    # The forward pass follows a chain of merges to its last name, and the backward pass finds all that led there.
    for pair in (*merged_pairs, *reversed(merged_pairs)):
        if pair & all_names:
            all_names |= pair
    return all_names


def _named_relations(question_stems: set[str], catalog: Catalog) -> set[str]:
    """Return the label and aliases of each relation type that has a word of the question in one of those."""
    labels: set[str] = set()
    for relation_type in catalog.known.relation_types:
        if question_stems & stems(" ".join(relation_type.names)):
            labels.update(relation_type.names)
    return labels
