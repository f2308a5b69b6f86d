"""Merges what the value pass found into a window's main extraction."""

from collections.abc import Iterable
from typing import NamedTuple

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.api.values import VALUE_TYPES
from hygm_procedures.ontology.types import Ontology


class _SpanRelation(NamedTuple):
    """A relation with its two spans, which stay valid while the list of spans is rearranged."""

    relation: Relation
    head: Span
    tail: Span


def merge(main: Extraction, second: Extraction, ontology: Ontology) -> Extraction:
    """Merge the value pass's extraction, `second`, into the main one.

    Its values replace the mentions of other types that they overlap. Its relations are added where their heads fit.
    """
    values = _new_values(main, second)
    spans = [span for span in main.entities if not _overlapping(span, values)] + values
    relations = [pair for pair in _span_relations(main) if pair.head in spans and pair.tail in spans]

    start_labels = {relation.label: relation.start_labels for relation in ontology.relation_types}
    for relation, value_pass_head, value_pass_tail in _span_relations(second):
        head = _matching_head(value_pass_head, spans, start_labels[relation.label])
        tail = _matching_tail(value_pass_tail, spans)
        if head is None or tail is None or head == tail:
            continue
        if head not in spans:
            spans.append(head)
        relations.append(_SpanRelation(relation, head, tail))
    return _as_extraction(spans, relations)


def _new_values(main: Extraction, second: Extraction) -> list[Span]:
    """Return the value pass's values, except those that the main pass found too, under the same type."""
    values = []
    for span in second.entities:
        if span.label not in VALUE_TYPES:
            continue
        if not any(other.label == span.label for other in _overlapping(span, main.entities)):
            values.append(span)
    return values


def _span_relations(extraction: Extraction) -> list[_SpanRelation]:
    spans = extraction.entities
    return [_SpanRelation(relation, spans[relation.head], spans[relation.tail]) for relation in extraction.relations]


def _matching_head(head: Span, spans: list[Span], allowed_labels: tuple[str, ...]) -> Span | None:
    """Return the first span that overlaps `head` and has an allowed type. Where none overlaps, `head` itself may do.

    An existing mention is never retyped to make a relation fit. No `allowed_labels` means that any type is allowed.
    """
    for span in _overlapping(head, spans) or [head]:
        if not allowed_labels or span.label in allowed_labels:
            return span
    return None


def _matching_tail(tail: Span, spans: list[Span]) -> Span | None:
    """Return the first span that overlaps `tail` and has its type."""
    for span in _overlapping(tail, spans):
        if span.label == tail.label:
            return span
    return None


def _as_extraction(spans: list[Span], span_relations: list[_SpanRelation]) -> Extraction:
    """Put the spans in text order and point the relations at them. Of two equal relations, the first is kept."""
    spans = sorted(spans, key=lambda span: span.start)
    index_by_start = {span.start: index for index, span in enumerate(spans)}
    relations: dict[tuple[int, int, str], Relation] = {}
    for relation, head_span, tail_span in span_relations:
        head = index_by_start[head_span.start]
        tail = index_by_start[tail_span.start]
        relations.setdefault((head, tail, relation.label), relation.model_copy(update={"head": head, "tail": tail}))
    return Extraction(entities=tuple(spans), relations=tuple(relations[key] for key in sorted(relations)))


def _overlapping(span: Span, others: Iterable[Span]) -> list[Span]:
    return [other for other in others if other.start < span.end and span.start < other.end]
