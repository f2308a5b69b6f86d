"""Writes an ontology as OWL, in Turtle. A field that OWL lacks becomes an annotation, which an import reads back."""

from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef
from rdflib.collection import Collection
from rdflib.term import Node

from hygm_procedures.ontology.labels import Kind
from hygm_procedures.ontology.owl.terms import HYGM
from hygm_procedures.ontology.types import NodeType, Ontology, RelationType

_STANDARD_PREDICATES = {"name": RDFS.label, "label": RDFS.label, "description": RDFS.comment}


def to_turtle(model: Ontology) -> str:
    """Return the ontology as Turtle text."""
    graph = Graph()
    graph.bind("hygm", HYGM)
    graph.bind("node", HYGM["node:"])
    graph.bind("relation", HYGM["relation:"])
    _add_term(graph, HYGM.ontology, OWL.Ontology, {"name": model.name, "derive": model.derive})
    for node_type in model.entity_types:
        _add_node_type(graph, node_type)
    for relation_type in model.relation_types:
        _add_relation_type(graph, relation_type)
    return graph.serialize(format="turtle")


def _add_node_type(graph: Graph, node_type: NodeType) -> None:
    # The identity is always written, because an import's default for it is not the same as a file's.
    fields = node_type.model_dump(exclude_defaults=True) | {"identity": node_type.identity}
    _add_term(graph, _iri("node", node_type.label), OWL.Class, fields)


def _add_relation_type(graph: Graph, relation_type: RelationType) -> None:
    term = _iri("relation", relation_type.label)
    fields = relation_type.model_dump(exclude_defaults=True, exclude={"start_labels", "end_labels"})
    _add_term(graph, term, OWL.ObjectProperty, fields)
    if relation_type.start_labels:
        graph.add((term, RDFS.domain, _add_union(graph, relation_type.start_labels)))
    if relation_type.end_labels:
        graph.add((term, RDFS.range, _add_union(graph, relation_type.end_labels)))


def _iri(kind: Kind, label: str) -> URIRef:
    return HYGM[f"{kind}:{quote(label)}"]


def _add_term(graph: Graph, term: URIRef, rdf_type: URIRef, fields: dict[str, object]) -> None:
    """Declare a term, with a statement for each field that has a value, or for each item of a tuple."""
    graph.add((term, RDF.type, rdf_type))
    for name, value in fields.items():
        if value is None:
            continue
        predicate = _STANDARD_PREDICATES.get(name, HYGM[name])
        items = value if isinstance(value, tuple) else (value,)
        for item in items:
            graph.add((term, predicate, Literal(item)))
            if name not in _STANDARD_PREDICATES:
                graph.add((predicate, RDF.type, OWL.AnnotationProperty))


def _add_union(graph: Graph, node_labels: tuple[str, ...]) -> Node:
    """Return the class of a single node type, or add and return a class that is the union of several."""
    classes: list[Node] = [_iri("node", label) for label in node_labels]
    if len(classes) == 1:
        return classes[0]
    union = BNode()
    graph.add((union, RDF.type, OWL.Class))
    graph.add((union, OWL.unionOf, Collection(graph, BNode(), classes).uri))
    return union
