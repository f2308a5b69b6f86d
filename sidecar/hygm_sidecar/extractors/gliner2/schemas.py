"""Converts an ontology to a GLiNER2 schema, which gives the model its prompt and the decoder its constraints."""

import re
from functools import lru_cache
from typing import Any

from gliner2.joint_ie import JointSchema, compile_schema

from hygm_procedures.ontology.types import Ontology

_MARKER = re.compile(r"\[([A-Z_]+)\]")


@lru_cache(maxsize=256)
def compiled_schema(ontology: Ontology) -> Any:
    """Return the ontology's compiled schema, cached by the ontology's content.

    GLiNER2 must never be given a raw schema: it caches those by memory address, and would answer one user in another's
    vocabulary. No relation is declared symmetric, because that makes GLiNER2 drop whole windows.
    """
    schema = JointSchema()
    for node in ontology.entity_types:
        # A description must not be able to spell one of the prompt's markers, such as [E].
        schema.entity(node.label, _MARKER.sub(r"(\1)", node.description) or None)
    all_labels = [node.label for node in ontology.entity_types]
    for relation in ontology.relation_types:
        # A side that lists no labels accepts every type.
        heads = list(dict.fromkeys(relation.start_labels or all_labels))
        tails = list(dict.fromkeys(relation.end_labels or all_labels))
        schema.relation(relation.label, heads, tails)
    return compile_schema(schema)
