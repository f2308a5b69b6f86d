"""An OWL or RDFS vocabulary as an ontology."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import shorten
from typing import Any, get_origin

from pydantic import ValidationError
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidOntologyError, validation_problems
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.manual import Draft, core, with_core
from hygm_procedures.ontology.owl.naming import by_precedence, local_name, name_terms, text
from hygm_procedures.ontology.owl.parsing import parse
from hygm_procedures.ontology.owl.terms import HYGM, Terms
from hygm_procedures.ontology.syntax import RdfSyntax, recognise
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, RelationType, Type
from hygm_procedures.ontology.validation import validate_model

DESCRIPTION_LENGTH = 200
"""Descriptions are in every prompt, and comments can run to pages."""


@dataclass(frozen=True)
class OwlImportStrategy:
    """`classes` and `properties` pick a subset, by label, local name or IRI.

    With only classes, the properties between them come along. Properties bring the classes that they name,
    unless classes are given too.
    """

    classes: Collection[str] | None = None
    properties: Collection[str] | None = None
    syntax: RdfSyntax | None = None

    def create_model(self, source: str) -> Draft:
        syntax = self.syntax or recognise(source)
        graph = parse(source, "turtle" if syntax in ("yaml", "json") else syntax)
        return _Import(graph).draft(self.classes, self.properties)


class _Import:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._terms = Terms(graph)
        self._warnings = [
            f"<{each}> is imported, and was not read" for each in sorted(graph.objects(None, OWL.imports), key=str)
        ]
        self._problems: list[str] = []
        self._header = min(graph.subjects(RDF.type, OWL.Ontology), key=str, default=HYGM.ontology)
        self._derive = text(graph, self._header, HYGM.derive)

    def draft(self, classes: Collection[str] | None, properties: Collection[str] | None) -> Draft:
        picked_classes, picked_properties = self._pick(classes, properties)
        if not picked_classes:
            raise InvalidOntologyError(
                *self._problems or ["the text declares no classes; give an OWL or RDFS vocabulary"]
            )
        picked = len(picked_classes) + len(picked_properties)
        limits.check(picked, limits.ONTOLOGY_TYPES, "the number of types", "pick some with `classes`")
        nodes = name_terms(self._graph, "node", picked_classes, self._warnings)
        sides = {term: ends for term in picked_properties if (ends := self._sides(term, nodes, properties is not None))}
        relations = name_terms(self._graph, "relation", sides, self._warnings)
        if classes is None and properties is None and (left := len(self._terms.other_properties)):
            self._warnings.append(f"{left} properties that do not link two classes were left out")

        known = {each.label: each for each in core()}
        types = [
            self._type(
                NodeType,
                term,
                label,
                known[label].model_dump(exclude_defaults=True) if label in known else {"identity": "global"},
            )
            for term, label in nodes.items()
        ]
        types += [self._type(RelationType, term, label, sides[term]) for term, label in relations.items()]
        header = Ontology(
            name=text(self._graph, self._header, RDFS.label) or None,
            derive="off" if self._derive == "off" else "extend",
        )
        model = with_core(header.with_types(sorted(filter(None, types), key=lambda each: each.label)))
        if found := self._problems or [problem.message for problem in validate_model(model)]:
            raise InvalidOntologyError(*found)
        return Draft(model, tuple(self._warnings))

    def _pick(
        self, classes: Collection[str] | None, properties: Collection[str] | None
    ) -> tuple[set[URIRef], set[URIRef]]:
        known = self._terms.properties
        picked = set(known) if properties is None else self._find(properties, "object property", known)
        if classes is not None:
            return self._find(classes, "class", self._terms.classes), picked
        if properties is not None:
            return {end for term in picked for side in known[term].values() for end in side}, picked
        return self._terms.classes, picked

    def _find(self, names: Collection[str], what: str, terms: Iterable[URIRef]) -> set[URIRef]:
        ordered = reversed(by_precedence(self._graph, terms))
        index = {
            name: term
            for term in ordered
            for name in (str(term), local_name(term), text(self._graph, term, RDFS.label))
        }
        for name in names:
            if name not in index:
                near = get_close_matches(name, index, n=1)
                self._problems.append(
                    f"there is no {what} {name!r}; " + (f"try {near[0]!r}" if near else "check its name")
                )
        return {index[name] for name in names if name in index}

    def _sides(self, term: URIRef, nodes: Mapping[URIRef, str], asked_for: bool) -> dict[str, list[str]] | None:
        """None when the picked classes leave a side with nothing."""
        sides: dict[str, list[str]] = {}
        for side in SIDES:
            named = self._terms.properties[term][side]
            labels = {nodes[each] for end in named for each in self._terms.with_subclasses(end) if each in nodes}
            if named and not labels:
                if asked_for:
                    self._problems.append(f"no picked class fits the {side} of <{term}>; pick one that does")
                return None
            # What a person can do, the user can. A file of our own already says exactly what it means.
            if labels & {USER, PERSON} and not self._derive:
                labels |= {USER, PERSON}
            sides[side] = sorted(labels)
        return sides

    def _type(self, shape: type[Type], term: URIRef, label: str, fields: Mapping[str, Any]) -> Type | None:
        given = {**fields, "label": label}
        if comment := text(self._graph, term, RDFS.comment):
            given["description"] = comment if self._derive else shorten(comment, DESCRIPTION_LENGTH, placeholder="…")
        for name, field in shape.model_fields.items():
            if values := sorted(map(str, self._graph.objects(term, HYGM[name]))):
                given[name] = values if get_origin(field.annotation) is tuple else values[0]
        try:
            return shape.model_validate(given)
        except ValidationError as error:
            self._problems += [f"<{term}>: {problem}" for problem in validation_problems(error)]
            return None
