"""Moves a turn to a newer ontology version, without losing what the old version found.

The model cannot find a type that is no longer active, so the old spans and relations of such types are kept. Each
of them has its `version` set to the version that it was extracted under, which still defines it. The `version` of
every other span and relation is None.
"""

from dataclasses import replace

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import UNTYPED


def reextracted(turn: Turn, fresh: Extraction | None, model: str | None, version: int, catalog: Catalog) -> Turn:
    """Return the turn under a new version, with the `fresh` extraction that `model` made under it.

    `fresh` is None for a turn that the model does not read, as when the caller supplied its spans. It keeps them all.
    """
    spans = _mark_inactive_spans(turn, catalog)
    relations = _mark_inactive_relations(turn, spans, catalog)
    if fresh is None:
        extraction = turn.extraction.replace(entities=tuple(spans), relations=tuple(relations))
        if extraction.origin == "model" and not extraction.verified:
            # The model no longer reads turns of this role, but what it found there must still be verified.
            extraction = extraction.replace(judged=None)
        return replace(turn, extraction=extraction, ontology_version=version)
    extraction = _add_inactive(fresh, spans, relations)
    return replace(turn, extraction=extraction, ontology_version=version, model=model)


def _mark_inactive_spans(turn: Turn, catalog: Catalog) -> list[Span]:
    """Return the turn's spans, with `version` set on those whose type is not active in the catalog."""
    spans = []
    for span in turn.extraction.entities:
        is_active = catalog.find_active("node", span.label) is not None
        version = None if is_active else turn.version_of(span)
        spans.append(span.model_copy(update={"version": version}))
    return spans


def _mark_inactive_relations(turn: Turn, marked_spans: list[Span], catalog: Catalog) -> list[Relation]:
    """Return the turn's relations, with `version` set where their type, or the type of one end, is not active."""
    relations = []
    for relation in turn.extraction.relations:
        type_is_active = relation.label == UNTYPED or catalog.find_active("relation", relation.label) is not None
        ends_are_active = marked_spans[relation.head].version is None and marked_spans[relation.tail].version is None
        version = None if type_is_active and ends_are_active else turn.version_of(relation)
        relations.append(relation.model_copy(update={"version": version}))
    return relations


def _add_inactive(fresh: Extraction, old_spans: list[Span], old_relations: list[Relation]) -> Extraction:
    """Return the fresh extraction plus the old spans and relations that are marked as inactive."""
    indexed_spans = {(span.label, span.start, span.end): (index, span) for index, span in enumerate(fresh.entities)}

    def add_span(span: Span) -> int:
        """Add the span unless an equal one is there, and return its index in the new extraction."""
        index, _ = indexed_spans.setdefault((span.label, span.start, span.end), (len(indexed_spans), span))
        return index

    for span in old_spans:
        if span.version is not None:
            add_span(span)
    relations = list(fresh.relations)
    for relation in old_relations:
        if relation.version is not None:
            head = add_span(old_spans[relation.head])
            tail = add_span(old_spans[relation.tail])
            relations.append(relation.model_copy(update={"head": head, "tail": tail}))
    return fresh.replace(entities=tuple(span for _, span in indexed_spans.values()), relations=tuple(relations))
