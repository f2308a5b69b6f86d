"""An ontology as the model's prompt and the decoder's constraints."""

import re
from functools import lru_cache
from typing import Any

from gliner2.joint_ie import JointSchema, compile_schema

from hygm_procedures.ontology.types import Ontology

_MARKER = re.compile(r"\[([A-Z_]+)\]")


@lru_cache(maxsize=256)
def compiled(ontology: Ontology) -> Any:
    """Held by the hash of the ontology's content.

    The engine must never be given a raw schema: it caches those by memory address, and would answer one user
    in another's vocabulary. No relation is declared symmetric, because that makes it drop whole windows.
    """
    schema = JointSchema()
    for node in ontology.entity_types:
        # A description must not be able to spell one of the prompt's markers, such as [E].
        schema.entity(node.label, _MARKER.sub(r"(\1)", node.description) or None)
    anything = [node.label for node in ontology.entity_types]
    for relation in ontology.relation_types:
        heads, tails = (list(dict.fromkeys(side)) or anything for side in (relation.start_labels, relation.end_labels))
        schema.relation(relation.label, heads, tails)
    return compile_schema(schema)
