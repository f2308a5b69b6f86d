"""Finds the classes and object properties of an RDF graph."""

from collections.abc import Iterable
from functools import cached_property

from rdflib import OWL, RDF, RDFS, XSD, Graph, Namespace, URIRef
from rdflib.term import Node

from hygm_procedures.ontology.types import SIDES, Side

HYGM = Namespace("urn:hygm:")
"""The namespace of the terms and annotations in our own exports."""

_SCHEMA_ORG = (Namespace("https://schema.org/"), Namespace("http://schema.org/"))
_BUILT_IN_NAMESPACES = (str(OWL), str(RDF), str(RDFS), str(XSD))
_ANYTHING = {OWL.Thing, RDFS.Resource}
_SIDE_PREDICATES: dict[Side, list[URIRef]] = {
    "start_labels": [RDFS.domain, *(schema.domainIncludes for schema in _SCHEMA_ORG)],
    "end_labels": [RDFS.range, *(schema.rangeIncludes for schema in _SCHEMA_ORG)],
}
_UNION_PREDICATES = {OWL.unionOf, RDF.first, RDF.rest}
"""The predicates that lead from a union, along its linked list, to its members."""

Ends = dict[Side, set[URIRef]]
"""The classes that a property names on each side. An empty side takes anything."""


class Terms:
    """The terms of one RDF graph that can become node types and relation types."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._subclass_cache: dict[URIRef, set[URIRef]] = {}

    @cached_property
    def properties(self) -> dict[URIRef, Ends]:
        """The properties that link two things, with their classes. One that ends only in literals is left out."""
        object_properties = self._terms_of_type(OWL.ObjectProperty)
        literal_properties = self._terms_of_type(OWL.DatatypeProperty, OWL.AnnotationProperty)
        plain_properties = self._terms_of_type(RDF.Property) - literal_properties
        properties = {}
        for term in object_properties | plain_properties:
            # A plain rdf:Property may be meant for literals, so it counts only if it has a range.
            if term not in object_properties and not self._terms_on_side(term, "end_labels"):
                continue
            ends = self._ends(term)
            if ends is not None:
                properties[term] = ends
        return properties

    @cached_property
    def other_properties(self) -> set[URIRef]:
        """The declared properties that `properties` leaves out."""
        return self._terms_of_type(OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property) - self.properties.keys()

    @cached_property
    def classes(self) -> set[URIRef]:
        """The classes that the graph declares, and the classes of other vocabularies that its properties name."""
        declared = self._terms_of_type(OWL.Class, RDFS.Class) | _iris(self.graph.subjects(RDFS.subClassOf))
        return self.classes_named_by(self.properties) | {term for term in declared if self._is_class(term)}

    def classes_named_by(self, properties: Iterable[URIRef]) -> set[URIRef]:
        """Return the classes on either side of these properties, without their subclasses."""
        classes: set[URIRef] = set()
        for term in properties:
            for side in SIDES:
                classes |= self.properties[term][side]
        return classes

    def with_subclasses(self, term: URIRef) -> set[URIRef]:
        """Return the class, and every class below it at any depth."""
        if term not in self._subclass_cache:
            classes = {term}
            pending = [term]
            while pending:
                new_subclasses = _iris(self.graph.subjects(RDFS.subClassOf, pending.pop())) - classes
                classes |= new_subclasses
                pending += new_subclasses
            self._subclass_cache[term] = classes
        return self._subclass_cache[term]

    def _ends(self, term: URIRef) -> Ends | None:
        """Return the classes on each side of a property, or None if one side names only datatypes or built-in terms."""
        ends: Ends = {}
        for side in SIDES:
            named_terms = self._terms_on_side(term, side)
            if not named_terms or named_terms & _ANYTHING:
                ends[side] = set()
                continue
            ends[side] = {named for named in named_terms if self._is_class(named)}
            if not ends[side]:
                return None
        return ends

    def _terms_on_side(self, term: URIRef, side: Side) -> set[URIRef]:
        """Return the terms in a property's domain or range, including the members of unions.

        Several domains are read as their union, which is what their authors nearly always mean.
        """
        pending = [node for predicate in _SIDE_PREDICATES[side] for node in self.graph.objects(term, predicate)]
        # A union's list is walked one link at a time, so that a list with a cycle still ends.
        seen: set[Node] = set()
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                pending += self._union_links.get(node, ())
        return _iris(seen)

    @cached_property
    def _union_links(self) -> dict[Node, list[Node]]:
        """For each union and each cell of a list, the nodes that it leads to.

        They are read in one pass, because an export can have 100,000 cells, and each lookup in rdflib is slow.
        """
        end_of_list = RDF.nil
        links: dict[Node, list[Node]] = {}
        for predicate in _UNION_PREDICATES:
            for source, target in self.graph.subject_objects(predicate):
                if target != end_of_list:
                    links.setdefault(source, []).append(target)
        return links

    @cached_property
    def _datatypes(self) -> set[URIRef]:
        """The terms that stand for literals, such as schema.org's Text, which it declares as a class.

        Its Date, Duration and Quantity are not counted, because they are among our core node types.
        """
        schema_datatypes = {schema.DataType for schema in _SCHEMA_ORG}
        roots = schema_datatypes | self._terms_of_type(RDFS.Datatype, *schema_datatypes)
        datatypes = {term for root in roots for term in self.with_subclasses(root)}
        core_classes = {schema[name] for schema in _SCHEMA_ORG for name in ("Date", "Duration", "Quantity")}
        return datatypes - core_classes

    def _is_class(self, term: URIRef) -> bool:
        """Return whether the term can become a node type, which a datatype or a term of OWL or RDF itself cannot."""
        return not str(term).startswith(_BUILT_IN_NAMESPACES) and term not in self._datatypes

    def _terms_of_type(self, *rdf_types: URIRef) -> set[URIRef]:
        """Return the terms that are declared to have any of these types."""
        return _iris(term for rdf_type in rdf_types for term in self.graph.subjects(RDF.type, rdf_type))


def _iris(nodes: Iterable[Node]) -> set[URIRef]:
    """Return the nodes that are IRIs, leaving out blank nodes and literals."""
    return {node for node in nodes if isinstance(node, URIRef)}
