"""Turns the LLM's quotes into the spans and relations of one window."""

import re
from bisect import bisect
from itertools import product

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.core.text import normalise
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.extractors.llm.quotes import Occurrence, occurrences
from hygm_sidecar.extractors.llm.reply import QuotedEntity, QuotedFact, Reply

_MAX_CANDIDATES = 64
"""The most occurrences of one end of a fact that are compared with those of its other end."""
_SENTENCE_END = re.compile(r"[.!?]\s|[\n\u3002]")
_FIRST_PERSON = re.compile(r"(?:i|we)(?:'(?:m|ve|d|ll|re))?|me|my|myself|our")
_OTHER_PERSON = re.compile(r"(?:he|she)(?:'(?:s|d|ll))?|him|his|her")


def place(reply: Reply, text: str, ontology: Ontology) -> Extraction:
    """Return the reply as spans of the text. A quote that is not in the text is counted, and takes its facts along."""
    quotes = _Quotes(reply, text)
    labels: dict[Occurrence, str] = {}  # If the LLM gives the same words two types, the first stays.
    links: list[tuple[Occurrence, str, Occurrence]] = []
    unlinked = list(reply.other_entities)
    for fact in reply.facts:
        if ends := quotes.place_fact(fact):
            head, tail = ends
            labels.setdefault(head, fact.head_type)
            labels.setdefault(tail, fact.tail_type)
            links.append((head, fact.relation, tail))
        else:
            unlinked.append(QuotedEntity(text=fact.head, type=fact.head_type))
            unlinked.append(QuotedEntity(text=fact.tail, type=fact.tail_type))

    placed_words = {normalise(text[start:end]) for start, end in labels}
    for entity in unlinked:
        # The user is no news outside a fact, and any other words that are typed User would become a Person.
        if entity.type == USER or normalise(entity.text) in placed_words:
            continue
        if occurrence := quotes.place_entity(entity.text):
            labels.setdefault(occurrence, entity.type)

    in_order = sorted(labels)
    spans = []
    for occurrence in in_order:
        label = _corrected_label(labels[occurrence], text[occurrence.start : occurrence.end], ontology)
        spans.append(Span(label=label, start=occurrence.start, end=occurrence.end))
    relations = [
        Relation(label=label, head=in_order.index(head), tail=in_order.index(tail))
        for head, label, tail in dict.fromkeys(links)
    ]
    return Extraction(entities=tuple(spans), relations=tuple(relations), not_in_text=quotes.count_missing() or None)


def _corrected_label(label: str, words: str, ontology: Ontology) -> str:
    """Return User for "I" or "my", Person for "she" or for a "my sister" that was typed User, and else the label."""
    if len(words) > 1 and words.isupper() and label not in (USER, PERSON):
        return label  # In capitals, "ME" is a name.
    corrected = label
    if _FIRST_PERSON.fullmatch(normalise(words)):
        corrected = USER
    elif _OTHER_PERSON.fullmatch(normalise(words)) or (label == USER and len(words.split()) > 1):
        corrected = PERSON
    is_declared = any(node_type.label == corrected for node_type in ontology.entity_types)
    return corrected if is_declared else label


class _Quotes:
    """Where each of a reply's quotes occurs in the text, and which of those places is meant."""

    def __init__(self, reply: Reply, text: str) -> None:
        self._text = text
        self._sentence_ends = [match.end() for match in _SENTENCE_END.finditer(text)]
        quotes = {quote for fact in reply.facts for quote in (fact.head, fact.tail)}
        quotes |= {entity.text for entity in reply.other_entities}
        self._occurrences = {quote: occurrences(quote, text) for quote in quotes}
        every_occurrence = set().union(*self._occurrences.values())
        self._inside_another = {
            inner for inner, outer in product(every_occurrence, repeat=2) if inner != outer and outer.contains(inner)
        }

    def count_missing(self) -> int:
        """Return how many different quotes are not in the text."""
        return sum(not found for found in self._occurrences.values())

    def place_entity(self, quote: str) -> Occurrence | None:
        """Return the first of a quote's best occurrences, or None if it is not in the text."""
        return min(self._occurrences[quote], key=lambda occurrence: self._flaws(quote, occurrence), default=None)

    def place_fact(self, fact: QuotedFact) -> tuple[Occurrence, Occurrence] | None:
        """Return where a fact's head and tail are, or None if either is not in the text.

        The best pair is in one sentence, has the fewest flaws, has its head first, and is the closest, in that order.
        """
        sentences = occurrences(fact.sentence, self._text)

        def rank(pair: tuple[Occurrence, Occurrence]) -> tuple[bool, int, int, bool, int]:
            head, tail = pair
            sentences_apart = abs(bisect(self._sentence_ends, head.start) - bisect(self._sentence_ends, tail.start))
            flaws = self._flaws(fact.head, head) + self._flaws(fact.tail, tail)
            distance = max(head.start, tail.start) - min(head.end, tail.end)
            return head == tail, sentences_apart, flaws, head.start > tail.start, distance

        pairs = product(self._candidates(fact.head, sentences), self._candidates(fact.tail, sentences))
        return min(pairs, key=rank, default=None)

    def _candidates(self, quote: str, sentences: list[Occurrence]) -> list[Occurrence]:
        """Return a quote's occurrences within the sentence that the LLM gave, or all of them if it has none there."""
        everywhere = self._occurrences[quote]
        within = [found for found in everywhere if any(sentence.contains(found) for sentence in sentences)]
        return (within or everywhere)[:_MAX_CANDIDATES]

    def _flaws(self, quote: str, occurrence: Occurrence) -> int:
        """Count one if the occurrence is part of a longer quote, and one if its letters differ from the quote's."""
        is_respelled = self._text[occurrence.start : occurrence.end] != quote
        return (occurrence in self._inside_another) + is_respelled
