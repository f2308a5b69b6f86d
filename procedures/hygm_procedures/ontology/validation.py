"""Checks an ontology. Every ontology must pass these checks before it is stored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hygm_procedures.ontology.labels import PERSON, USER, label_problem
from hygm_procedures.ontology.statements import statement_problems
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, Ref, RelationType, Type


class Problem(NamedTuple):
    """One thing that is wrong. `position` is an index into `Ontology.types`, or None if no single type is at fault."""

    position: int | None
    message: str


def validate_model(model: Ontology) -> list[Problem]:
    """Return every problem of the ontology. It is valid if there are none."""
    problems = []
    if not model.entity_types:
        problems.append(Problem(None, "there are no entity_types; declare at least one"))
    node_labels = {node_type.label for node_type in model.entity_types}
    relation_names = {name for relation in model.relation_types for name in relation.names}
    used_names: set[Ref] = set()
    for position, type_ in enumerate(model.types):
        messages = _name_problems(type_, used_names)
        if isinstance(type_, NodeType):
            messages.extend(_node_problems(type_))
        else:
            messages.extend(_endpoint_problems(type_, node_labels))
            messages.extend(_meaning_problems(type_, relation_names))
        problems += [Problem(position, message) for message in messages]
    return problems


def _name_problems(type_: Type, used_names: set[Ref]) -> list[str]:
    """Return what is wrong with the type's label and aliases, and add them to `used_names`."""
    messages = []
    for name in type_.names:
        ref = Ref(type_.kind, name)
        if problem := label_problem(type_.kind, name):
            messages.append(problem)
        elif ref in used_names:
            messages.append(f"{name!r} names two {type_.kind} types; keep one")
        used_names.add(ref)
    return messages


def _node_problems(node: NodeType) -> Iterator[str]:
    """Yield what is wrong with a node type's aliases and its `id_pattern`."""
    if USER in node.aliases or PERSON in node.aliases:
        yield f"{node.label!r} has User or Person as an alias, but pronouns resolve to those; remove it"
    if node.id_pattern is not None:
        try:
            re.compile(node.id_pattern)
        except re.error as error:
            yield f"id_pattern of {node.label!r} is not a regular expression ({error})"
        except (OverflowError, RecursionError, ValueError):
            yield f"id_pattern of {node.label!r} is nested too deeply, or has a number that is too large"


def _endpoint_problems(relation: RelationType, node_labels: set[str]) -> Iterator[str]:
    """Yield what is wrong with the node types on a relation's two sides, given the labels that are declared."""
    for side in SIDES:
        labels = relation.side(side)
        for label in labels:
            if label not in node_labels:
                yield f"{side} of {relation.label!r} names {label!r}; declare it under entity_types"
        if USER in labels and PERSON not in labels:
            yield f"{side} of {relation.label!r} takes User; add Person, which is the type of other speakers"


def _meaning_problems(relation: RelationType, relation_names: set[str]) -> Iterator[str]:
    """Yield what is wrong with a relation's statement and its opposite, given the names of all the relations."""
    if relation.statement is not None:
        for problem in statement_problems(relation.statement):
            yield f"statement of {relation.label!r} {problem}"
    if relation.opposite in relation.names:
        yield f"{relation.label!r} cannot be its own opposite"
    elif relation.opposite is not None and relation.opposite not in relation_names:
        yield f"opposite of {relation.label!r} names {relation.opposite!r}; declare it under relation_types"
