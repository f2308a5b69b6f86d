"""Gives a mention of a catch-all type a narrower type, where the model finds that one likely too.

The model scores each type separately, so "tennis" gets a very high score both as a Topic and as an Activity, and the
decoder picks by a tiny margin. Without this step, a type that growth has added would seldom win a mention from the
catch-all that it was added to narrow.
"""

from collections.abc import Iterable
from functools import lru_cache

from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import SIDES, Ontology


@lru_cache(maxsize=256)
def narrower_types(ontology: Ontology) -> dict[str, set[str]]:
    """Return, for each catch-all, the types that are allowed wherever it is, so that retyping breaks no relation."""
    endpoints = [set(relation.side(side)) for relation in ontology.relation_types for side in SIDES]
    catch_alls = [node.label for node in ontology.entity_types if node.catch_all]
    specific = {node.label for node in ontology.entity_types if not node.catch_all} - {USER, PERSON}
    narrower = {}
    for catch_all in catch_alls:
        narrower[catch_all] = set(specific)
        for allowed_labels in endpoints:
            if catch_all in allowed_labels:
                narrower[catch_all] &= allowed_labels
    return narrower


def narrow_catch_alls(extraction: Extraction, likely_spans: Iterable[Span], ontology: Ontology) -> Extraction:
    """Replace each catch-all mention with the best likely span that has the same offsets and a narrower type.

    `likely_spans` are the window's typed spans that the model scores at the threshold or above, best first.
    """
    narrower = narrower_types(ontology)
    if not any(narrower.get(span.label) for span in extraction.entities):
        return extraction
    likely_by_offsets: dict[tuple[int, int], list[Span]] = {}
    for span in likely_spans:
        likely_by_offsets.setdefault((span.start, span.end), []).append(span)

    def narrow(span: Span) -> Span:
        narrower_labels = narrower.get(span.label, set())
        for alternative in likely_by_offsets.get((span.start, span.end), []):
            if alternative.label in narrower_labels:
                return alternative
        return span

    return extraction.model_copy(update={"entities": tuple(narrow(span) for span in extraction.entities)})
