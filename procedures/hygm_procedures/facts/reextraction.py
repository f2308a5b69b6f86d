"""A turn under a newer version, without losing what the old one found."""

from dataclasses import replace
from typing import TypeVar

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import UNTYPED

Found = TypeVar("Found", Span, Relation)


def reextracted(turn: Turn, fresh: Extraction | None, model: str | None, version: int, catalog: Catalog) -> Turn:
    """`fresh` is None for a turn that brought its own spans, all of which stay.

    The model cannot find a type that is no longer active, so the old spans and relations of those types stay
    too. Each notes the version that it came from, which still defines it.
    """
    old = turn.extraction

    def carried(found: Found, active: bool) -> Found:
        return found.model_copy(update={"version": None if active else turn.version_of(found)})

    spans = [carried(span, catalog.find_active("node", span.label) is not None) for span in old.entities]
    relations = [
        carried(
            each,
            (each.label == UNTYPED or catalog.find_active("relation", each.label) is not None)
            and spans[each.head].version is None
            and spans[each.tail].version is None,
        )
        for each in old.relations
    ]
    if fresh is None:
        extraction = Extraction(origin=old.origin, entities=tuple(spans), relations=tuple(relations))
    else:
        extraction = _with_inactive(fresh, spans, relations)
    return replace(turn, extraction=extraction, ontology_version=version, model=model if fresh else turn.model)


def _with_inactive(fresh: Extraction, spans: list[Span], relations: list[Relation]) -> Extraction:
    entities = {(span.label, span.start, span.end): (index, span) for index, span in enumerate(fresh.entities)}

    def place(span: Span) -> int:
        return entities.setdefault((span.label, span.start, span.end), (len(entities), span))[0]

    for span in spans:
        if span.version is not None:
            place(span)
    kept = [
        each.model_copy(update={"head": place(spans[each.head]), "tail": place(spans[each.tail])})
        for each in relations
        if each.version is not None
    ]
    return Extraction(entities=tuple(span for _, span in entities.values()), relations=(*fresh.relations, *kept))
