"""Decides which windows get a value pass, and with which types."""

import re

from hygm_procedures.api.values import VALUE_TYPES
from hygm_procedures.ontology.labels import PERSON, USER
from hygm_procedures.ontology.types import Ontology

# The "1. " or "**2) " that starts an item of a list.
_LIST_NUMBER = re.compile(r"^[ \t#*]*\d\d?[.)]\s", re.MULTILINE)
# A digit, a currency sign, a fraction, or the month of May, which only its capital tells from the verb.
_VALUE_SIGN = re.compile(r"[\d$€£¥₹½¼¾]|\bMay\b")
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
_VALUE_WORDS = frozenset(_UNCOUNTABLE.split() + _COUNTABLE.split() + [f"{word}s" for word in _COUNTABLE.split()])


def could_hold_a_value(text: str) -> bool:
    """Return whether the text has a digit, a currency sign, or an English word for a number or a time.

    The numbering of a list does not count.
    """
    if not _VALUE_WORDS.isdisjoint(_WORD.findall(text.lower())):
        return True
    return _VALUE_SIGN.search(_LIST_NUMBER.sub("", text)) is not None


def value_ontology(ontology: Ontology) -> Ontology | None:
    """Return the smaller ontology of the value pass: people, values, the relations into values, and their heads.

    Return None if the pass would be useless, because no relation ends in values or no type would be left out.
    """
    people = tuple(node.label for node in ontology.entity_types if node.label in (USER, PERSON))
    labels = {*VALUE_TYPES, *people}
    relations = []
    for relation in ontology.relation_types:
        ends_in_values = bool(relation.end_labels) and set(VALUE_TYPES).issuperset(relation.end_labels)
        # A relation that may start from anything starts from people here.
        start_labels = relation.start_labels or people
        if ends_in_values and start_labels:
            relations.append(relation.replace(start_labels=start_labels))
            labels.update(start_labels)
    nodes = [node for node in ontology.entity_types if node.label in labels]
    if not relations or len(nodes) == len(ontology.entity_types):
        return None
    return Ontology().with_types((*nodes, *relations))
