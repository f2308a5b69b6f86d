"""Converts an OWL or RDFS vocabulary into an ontology."""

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
from hygm_procedures.ontology.manual import Draft, core_types, with_core
from hygm_procedures.ontology.owl.naming import by_precedence, choose_labels, local_name, preferred_text, wanted_label
from hygm_procedures.ontology.owl.parsing import parse
from hygm_procedures.ontology.owl.terms import HYGM, Terms
from hygm_procedures.ontology.statements import MAX_STATEMENT_CHARACTERS, statement_from_label
from hygm_procedures.ontology.syntax import RdfSyntax, recognise
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, RelationType, Type
from hygm_procedures.ontology.validation import validate_model

MAX_DESCRIPTION_LENGTH = 200
"""A comment is cut to this length, because descriptions are in every prompt and comments can run to pages."""


@dataclass(frozen=True)
class OwlImportStrategy:
    """Creates an ontology from an OWL or RDFS vocabulary.

    `classes` and `properties` pick a subset, by label, local name or IRI. If only classes are given, the properties
    between them are included. If only properties are given, the classes that they name are included.
    """

    classes: Collection[str] | None = None
    properties: Collection[str] | None = None
    syntax: RdfSyntax | None = None

    def create_model(self, source: str) -> Draft:
        """Read Turtle, RDF/XML or JSON-LD text. Text in no recognised RDF syntax is read as Turtle."""
        syntax = self.syntax or recognise(source)
        graph = parse(source, "turtle" if syntax in ("yaml", "json") else syntax)
        return _Importer(graph, self.classes, self.properties).read()


class _Importer:
    """Converts one RDF graph. It collects problems as it goes, so that one error can name them all."""

    def __init__(self, graph: Graph, classes: Collection[str] | None, properties: Collection[str] | None) -> None:
        self._graph = graph
        self._class_names = classes
        self._property_names = properties
        self._terms = Terms(graph)
        imports = sorted(graph.objects(None, OWL.imports), key=str)
        self._warnings = [f"<{imported}> is imported, and was not read" for imported in imports]
        self._problems: list[str] = []
        self._header = min(graph.subjects(RDF.type, OWL.Ontology), key=str, default=HYGM.ontology)
        self._derive = preferred_text(graph, self._header, HYGM.derive)
        # Only our own export has this annotation. Its types are taken exactly as they are.
        self._is_hygm_export = bool(self._derive)

    def read(self) -> Draft:
        """Return the ontology, or raise `InvalidOntologyError` with every problem."""
        properties = self._pick_properties()
        classes = self._pick_classes(properties)
        if not classes:
            problems = self._problems or ["the text declares no classes; give an OWL or RDFS vocabulary"]
            raise InvalidOntologyError(*problems)
        type_count = len(classes) + len(properties)
        limits.check(type_count, limits.ONTOLOGY_TYPES, "the number of types", "pick some with `classes`")

        node_labels = choose_labels(self._graph, "node", classes, self._warnings)
        types = self._node_types(node_labels) + self._relation_types(properties, node_labels)
        picked_everything = self._class_names is None and self._property_names is None
        if picked_everything and self._terms.other_properties:
            left_out = len(self._terms.other_properties)
            self._warnings.append(f"{left_out} properties that do not link two classes were left out")
        if not picked_everything:
            types = self._without_unpicked_opposites(types)

        header = Ontology(
            name=preferred_text(self._graph, self._header, RDFS.label) or None,
            derive="off" if self._derive == "off" else "extend",
        )
        model = with_core(header.with_types(sorted(types, key=lambda type_: type_.label)))
        problems = self._problems or [problem.message for problem in validate_model(model)]
        if problems:
            raise InvalidOntologyError(*problems)
        return Draft(model, tuple(self._warnings))

    def _pick_properties(self) -> set[URIRef]:
        """Return the properties that were asked for, or else all of them."""
        if self._property_names is None:
            return set(self._terms.properties)
        return self._find_terms(self._property_names, "object property", self._terms.properties)

    def _pick_classes(self, properties: set[URIRef]) -> set[URIRef]:
        """Return the classes that were asked for, or else those of the properties that were, or else all of them."""
        if self._class_names is not None:
            return self._find_terms(self._class_names, "class", self._terms.classes)
        if self._property_names is not None:
            return self._terms.classes_named_by(properties)
        return self._terms.classes

    def _find_terms(self, names: Collection[str], noun: str, terms: Iterable[URIRef]) -> set[URIRef]:
        """Return the terms with these IRIs, local names or labels. Record a problem for each name that has none."""
        terms_by_name: dict[str, URIRef] = {}
        for term in by_precedence(self._graph, terms):
            for name in (str(term), local_name(term), preferred_text(self._graph, term, RDFS.label)):
                terms_by_name.setdefault(name, term)
        for name in names:
            if name not in terms_by_name:
                similar_names = get_close_matches(name, terms_by_name, n=1)
                advice = f"try {similar_names[0]!r}" if similar_names else "check its name"
                self._problems.append(f"there is no {noun} {name!r}; {advice}")
        return {terms_by_name[name] for name in names if name in terms_by_name}

    def _node_types(self, node_labels: Mapping[URIRef, str]) -> list[Type]:
        """Return a node type for each class. One with the label of a core type starts from that type's definition."""
        core_fields = {core_type.label: core_type.model_dump(exclude_defaults=True) for core_type in core_types()}
        if self._is_hygm_export:
            core_fields = {}  # An export has the whole definition, and may have left the description out.
        node_types = []
        for term, label in node_labels.items():
            defaults = core_fields.get(label, {"identity": "global"})
            if node_type := self._build_type(NodeType, term, label, defaults):
                node_types.append(node_type)
        return node_types

    def _relation_types(self, properties: set[URIRef], node_labels: Mapping[URIRef, str]) -> list[Type]:
        """Return a relation type for each property that can join the picked classes."""
        sides_by_property = {}
        for term in properties:
            if sides := self._sides(term, node_labels):
                sides_by_property[term] = sides
        relation_types = []
        for term, label in choose_labels(self._graph, "relation", sides_by_property, self._warnings).items():
            defaults = {**sides_by_property[term], "statement": self._statement(term)}
            if relation_type := self._build_type(RelationType, term, label, defaults):
                relation_types.append(relation_type)
        return relation_types

    def _statement(self, term: URIRef) -> str | None:
        """Return a statement in the property's own words, which its label loses if it has to be renamed."""
        if self._is_hygm_export:
            return None
        statement = statement_from_label(wanted_label(self._graph, "relation", term))
        return statement if len(statement) <= MAX_STATEMENT_CHARACTERS else None

    def _without_unpicked_opposites(self, types: list[Type]) -> list[Type]:
        """Return the types without the opposites that were not picked, and add a warning for each of those."""
        picked_names = {name for type_ in types if isinstance(type_, RelationType) for name in type_.names}
        kept_types = []
        for type_ in types:
            if isinstance(type_, RelationType) and type_.opposite and type_.opposite not in picked_names:
                self._warnings.append(f"{type_.label!r} loses its opposite {type_.opposite!r}, which was not picked")
                type_ = type_.replace(opposite=None)
            kept_types.append(type_)
        return kept_types

    def _sides(self, term: URIRef, node_labels: Mapping[URIRef, str]) -> dict[str, list[str]] | None:
        """Return a property's `start_labels` and `end_labels`, or None if no picked class fits one of its sides."""
        sides: dict[str, list[str]] = {}
        for side in SIDES:
            named_classes = self._terms.properties[term][side]
            fitting_classes: set[URIRef] = set()
            for named_class in named_classes:
                fitting_classes |= self._terms.with_subclasses(named_class)
            labels = {node_labels[fitting] for fitting in fitting_classes if fitting in node_labels}
            if named_classes and not labels:
                if self._property_names is not None:
                    self._problems.append(f"no picked class fits the {side} of <{term}>; pick one that does")
                return None
            # The user is a person, so a side that allows either of the two allows both.
            if labels & {USER, PERSON} and not self._is_hygm_export:
                labels |= {USER, PERSON}
            sides[side] = sorted(labels)
        return sides

    def _build_type(self, type_class: type[Type], term: URIRef, label: str, defaults: Mapping[str, Any]) -> Type | None:
        """Return the type for a term, whose comment and hygm annotations override `defaults`.

        If the type is invalid, record its problems and return None.
        """
        fields = {**defaults, "label": label}
        if comment := preferred_text(self._graph, term, RDFS.comment):
            if not self._is_hygm_export:
                comment = shorten(comment, MAX_DESCRIPTION_LENGTH, placeholder="…")
            fields["description"] = comment
        for name, field in type_class.model_fields.items():
            values = sorted(str(value) for value in self._graph.objects(term, HYGM[name]))
            if values:
                is_tuple = get_origin(field.annotation) is tuple
                fields[name] = values if is_tuple else values[0]
        try:
            return type_class.model_validate(fields)
        except ValidationError as error:
            self._problems += [f"<{term}>: {problem}" for problem in validation_problems(error)]
            return None
