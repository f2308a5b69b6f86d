"""A second reading of a window, with only people, value types and the relations into them.

Among many types, a value such as "25:50" is often won by a type that has nothing to do with it.
"""

import re
from collections.abc import Iterable

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import Ontology

VALUE_TYPES = frozenset({"Duration", "Quantity", "Money", "Date", "TimeWindow"})

_LIST_NUMBER = re.compile(r"^[ \t#*]*\d\d?[.)]\s", re.MULTILINE)
_SIGN = re.compile(r"[\d$€£¥₹½¼¾]|\bMay\b")
_WORD = re.compile(r"[a-z]+")
_COUNTABLE = """
    dozen hundred thousand million billion couple pair quarter dollar euro pound cent buck
    second minute hour day night week weekend weekday fortnight month year decade morning afternoon evening
    monday tuesday wednesday thursday friday saturday sunday spring summer autumn fall winter
"""
_UNCOUNTABLE = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety half twice century centuries
    january february march april june july august september october november december christmas easter
    today tonight tomorrow yesterday ago noon midday midnight overnight dawn dusk
"""
_VALUE_WORDS = frozenset([*_UNCOUNTABLE.split(), *(word + end for word in _COUNTABLE.split() for end in ("", "s"))])


def could_hold_a_value(text: str) -> bool:
    """By its digits, currency signs, and English words for numbers and times. A list's numbering is no value."""
    return not _VALUE_WORDS.isdisjoint(_WORD.findall(text.lower())) or bool(_SIGN.search(_LIST_NUMBER.sub("", text)))


def narrowed_to_values(ontology: Ontology) -> Ontology | None:
    """None if no relation ends in values, or if no type would be left out."""
    people = tuple(each.label for each in ontology.entity_types if each.label in (USER, PERSON))
    relations = [
        each.replace(start_labels=each.start_labels or people)
        for each in ontology.relation_types
        if each.end_labels and VALUE_TYPES.issuperset(each.end_labels) and (each.start_labels or people)
    ]
    labels = VALUE_TYPES.union(people, *(each.start_labels for each in relations))
    nodes = [each for each in ontology.entity_types if each.label in labels]
    if not relations or len(nodes) == len(ontology.entity_types):
        return None
    return Ontology().with_types((*nodes, *relations))


def merge(main: Extraction, second: Extraction, ontology: Ontology) -> Extraction:
    """The second pass's values displace mentions of other types, and bring the relations whose heads still fit."""
    values = [
        span
        for span in second.entities
        if span.label in VALUE_TYPES and not any(span.label == each.label for each in _under(span, main.entities))
    ]
    spans = [span for span in main.entities if not _under(span, values)] + values
    found = [
        (each, main.entities[each.head], main.entities[each.tail])
        for each in main.relations
        if main.entities[each.head] in spans and main.entities[each.tail] in spans
    ]
    starts = {each.label: each.start_labels for each in ontology.relation_types}
    for each in second.relations:
        head, tail = second.entities[each.head], second.entities[each.tail]
        allowed = starts[each.label]
        heads = [span for span in _under(head, spans) or [head] if not allowed or span.label in allowed]
        tails = [span for span in _under(tail, spans) if span.label == tail.label]
        if heads and tails and heads[0] != tails[0]:
            spans += [] if heads[0] in spans else heads[:1]
            found.append((each, heads[0], tails[0]))

    spans.sort(key=lambda span: span.start)
    place = {span.start: position for position, span in enumerate(spans)}
    relations: dict[tuple[int, int, str], Relation] = {}
    for each, head, tail in found:
        ends = {"head": place[head.start], "tail": place[tail.start]}
        relations.setdefault((ends["head"], ends["tail"], each.label), each.model_copy(update=ends))
    return Extraction(entities=tuple(spans), relations=tuple(relations[key] for key in sorted(relations)))


def _under(span: Span, others: Iterable[Span]) -> list[Span]:
    return [each for each in others if each.start < span.end and span.start < each.end]
