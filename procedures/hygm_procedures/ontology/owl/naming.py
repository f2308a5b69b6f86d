"""Chooses labels and descriptions for RDF terms."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import unquote

from rdflib import RDFS, Graph, Literal, URIRef
from rdflib.term import Node

from hygm_procedures.ontology.labels import MAX_LENGTH, Kind, is_reserved

_ROOM_FOR_RENAMING = 16
"""A label is kept this much shorter than the limit, so that a prefix or a number can still be added to it."""


def preferred_text(graph: Graph, term: Node, predicate: URIRef) -> str:
    """Return one of the term's texts for this predicate, on a single line, or "" if it has none.

    English is preferred, then a text with no language, and then the first by language code.
    """

    def preference(value: Literal) -> tuple[bool, str, str]:
        language = (value.language or "").lower()
        is_english = language.partition("-")[0] == "en"
        return not is_english, language, str(value)

    values = [value for value in graph.objects(term, predicate) if isinstance(value, Literal)]
    if not values:
        return ""
    return " ".join(min(values, key=preference).split())


def local_name(term: URIRef) -> str:
    """Return the last part of an IRI, such as "Person" for `https://schema.org/Person`."""
    parts = re.split(r"[#/:]", str(term).rstrip("#/"))
    return unquote(parts[-1])


def by_precedence(graph: Graph, terms: Iterable[URIRef]) -> list[URIRef]:
    """Sort the terms by who gets a name that several want. The term that the file says most about comes first."""

    def precedence(term: URIRef) -> tuple[int, str]:
        predicate_count = len(set(graph.predicates(term)))
        return -predicate_count, str(term)

    return sorted(terms, key=precedence)


def wanted_label(graph: Graph, kind: Kind, term: URIRef) -> str:
    """Return the label that a term's `rdfs:label`, or else its local name, gives. It may be taken or reserved."""
    return _as_label(kind, preferred_text(graph, term, RDFS.label), term)


def choose_labels(graph: Graph, kind: Kind, terms: Iterable[URIRef], warnings: list[str]) -> dict[URIRef, str]:
    """Return a distinct label for each term, and add a warning for each term that cannot have its own."""
    labels: dict[URIRef, str] = {}
    taken: set[str] = set()
    for term in by_precedence(graph, terms):
        wanted = wanted_label(graph, kind, term)
        label = next(candidate for candidate in _candidate_labels(kind, wanted, term) if candidate not in taken)
        labels[term] = label
        taken.add(label)
        if label != wanted:
            reason = "a name that hygm uses itself" if is_reserved(kind, wanted) else "taken"
            warnings.append(f"<{term}> is stored as {label!r}, because {wanted!r} is {reason}")
    return labels


def _candidate_labels(kind: Kind, wanted: str, term: URIRef) -> Iterator[str]:
    """Yield labels for a term, best first and without end: the wanted one, its local name, and then numbered ones."""
    if is_reserved(kind, wanted):
        wanted = f"Imported{wanted}" if kind == "node" else f"imported_{wanted}"
    yield wanted
    from_local_name = _as_label(kind, "", term)
    if not is_reserved(kind, from_local_name):
        yield from_local_name
    for number in count(2):
        yield f"{wanted}_{number}"


def _as_label(kind: Kind, name: str, term: URIRef) -> str:
    """Turn a name into a valid label: `space mission` is `SpaceMission` for a class, `space_mission` for a property.

    If the name has no words, the term's local name is used.
    """
    if name == local_name(term) and name.isidentifier():
        return name[:MAX_LENGTH]
    words = _words(name) or _words(local_name(term)) or ["unnamed"]
    label = "".join(word[0].upper() + word[1:] for word in words) if kind == "node" else "_".join(words)
    if not label.isidentifier():
        label = f"_{label}"
    return label[: MAX_LENGTH - _ROOM_FOR_RENAMING]


def _words(name: str) -> list[str]:
    """Split a name at every character that an identifier cannot contain."""
    characters = []
    for character in unicodedata.normalize("NFC", name):
        is_allowed = f"_{character}".isidentifier()
        characters.append(character if is_allowed else " ")
    return "".join(characters).split()
