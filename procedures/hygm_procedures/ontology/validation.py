"""The gate that every ontology passes before it is stored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.ontology.labels import PERSON, USER, label_problem
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, Ref, RelationType


class Problem(NamedTuple):
    """`position` indexes `Ontology.types`, and is None for a problem of the whole."""

    position: int | None
    message: str


def validate_model(model: Ontology) -> list[Problem]:
    """Every problem of an ontology. It is valid when there are none."""
    found = [] if model.entity_types else [Problem(None, "there are no entity_types; declare at least one")]
    declared = {each.label for each in model.entity_types}
    seen: set[Ref] = set()
    for position, each in enumerate(model.types):
        messages = []
        for name in each.names:
            if why := label_problem(each.kind, name):
                messages.append(why)
            elif Ref(each.kind, name) in seen:
                messages.append(f"{name!r} names two {each.kind} types; keep one")
            seen.add(Ref(each.kind, name))
        messages += _node_problems(each) if isinstance(each, NodeType) else _endpoint_problems(each, declared)
        found += [Problem(position, message) for message in messages]
    return found


def _node_problems(node: NodeType) -> Iterator[str]:
    if {USER, PERSON} & set(node.aliases):
        yield f"{node.label!r} has User or Person as an alias, but pronouns resolve to those; remove it"
    if node.id_pattern is not None:
        try:
            re.compile(node.id_pattern)
        except re.error as error:
            yield f"id_pattern of {node.label!r} is not a regular expression ({error})"
        except (OverflowError, RecursionError, ValueError):
            yield f"id_pattern of {node.label!r} is nested too deeply, or has a number that is too large"


def _endpoint_problems(relation: RelationType, declared: set[str]) -> Iterator[str]:
    for side in SIDES:
        labels = relation.side(side)
        for label in labels:
            if label not in declared:
                yield f"{side} of {relation.label!r} names {label!r}; declare it under entity_types"
        if USER in labels and PERSON not in labels:
            yield f"{side} of {relation.label!r} takes User; add Person, which other speakers become"
