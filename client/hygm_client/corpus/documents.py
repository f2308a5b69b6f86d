"""Adds nodes and edges to a KG or GI document, without duplicates."""

from hygm_procedures.corpus.artifacts import Json, edge


def add_node(document: Json, node: Json) -> None:
    """Add the node, unless the document has one with its id."""
    if not any(existing["id"] == node["id"] for existing in document["nodes"]):
        document["nodes"].append(node)


def add_edge(document: Json, start: str, edge_type: str, end: str, **properties: object) -> None:
    """Add an edge between two node ids. If the document has that edge already, it keeps its properties."""
    for existing in document["edges"]:
        if (existing["from"], existing["type"], existing["to"]) == (start, edge_type, end):
            return
    document["edges"].append(edge(start, edge_type, end, **properties))
