"""A catch-all gives way to a narrower type.

Types are scored apart, so "tennis" is surely a Topic and surely an Activity, and the decoder picks by a hair.
Left so, a type that growth has added would seldom win a mention from the catch-all that it was added to narrow.
"""

from collections.abc import Iterable
from functools import lru_cache

from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import SIDES, Ontology


@lru_cache(maxsize=256)
def narrower_types(ontology: Ontology) -> dict[str, set[str]]:
    """For each catch-all, the types that may stand wherever it does, so that retyping breaks no relation."""
    sides = [set(relation.side(side)) for relation in ontology.relation_types for side in SIDES]
    specific = {each.label for each in ontology.entity_types if not each.catch_all} - {USER, PERSON}
    return {
        each.label: specific.intersection(*(side for side in sides if each.label in side))
        for each in ontology.entity_types
        if each.catch_all
    }


def narrowed(extraction: Extraction, likely: Iterable[Span], ontology: Ontology) -> Extraction:
    """`likely` is each mention in the window that the model scores at the threshold or above, the best first."""
    narrower = narrower_types(ontology)
    if not any(narrower.get(span.label) for span in extraction.entities):
        return extraction
    by_place: dict[tuple[int, int], list[Span]] = {}
    for each in likely:
        by_place.setdefault((each.start, each.end), []).append(each)

    def retyped(span: Span) -> Span:
        rivals = (each for each in by_place.get((span.start, span.end), ()) if each.label in narrower[span.label])
        return next(rivals, span)

    entities = (retyped(span) if span.label in narrower else span for span in extraction.entities)
    return extraction.model_copy(update={"entities": tuple(entities)})
