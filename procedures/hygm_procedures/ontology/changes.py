"""The three operations. Each gives a new catalog, or is vetoed."""

from collections import Counter
from dataclasses import replace
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import USER, Kind, tidy_label
from hygm_procedures.ontology.manual import is_core
from hygm_procedures.ontology.types import SIDES, NodeType, Ref, RelationType, Scope, Side, Type, unique
from hygm_procedures.ontology.validation import validate_model

_DEFINING = {"description", "pinned", "catch_all"}
_KEYS = {
    ("add", "node"): {*_DEFINING, "identity", "start_of", "end_of"},
    ("add", "relation"): {*_DEFINING, "single_valued", *SIDES},
}


class VetoError(Exception):
    """Why one change cannot be made. The others still can."""


class Change(BaseModel):
    """`start_of` and `end_of` name the existing relations that an added node type may start and end."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    op: Literal["add", "merge", "retire"]
    kind: Kind
    label: str
    into: str = ""
    description: str = ""
    identity: Scope = "chunk"
    start_labels: tuple[str, ...] = ()
    end_labels: tuple[str, ...] = ()
    start_of: tuple[str, ...] = ()
    end_of: tuple[str, ...] = ()
    pinned: bool = False
    catch_all: bool = False
    single_valued: bool = False

    @field_validator("label", "into", "start_labels", "end_labels", "start_of", "end_of")
    @classmethod
    def _tidy(cls, given: str | tuple[str, ...]) -> str | tuple[str, ...]:
        return tidy_label(given) if isinstance(given, str) else unique(map(tidy_label, given))

    @model_validator(mode="after")
    def _has_the_keys_of_its_op(self) -> Self:
        allowed = {"into"} if self.op == "merge" else _KEYS.get((self.op, self.kind), set())
        if stray := self.model_fields_set - allowed - {"op", "kind", "label"}:
            raise ValueError(f"has {', '.join(sorted(stray))}, which {self.op} of a {self.kind} type does not take")
        if self.op == "merge" and not self.into:
            raise ValueError("is a merge, so it needs `into`")
        return self


def apply(catalog: Catalog, change: Change) -> Catalog:
    changed = {"add": _add, "merge": _merge, "retire": _retire}[change.op](catalog, change)
    if found := validate_model(changed.known):
        raise VetoError("; ".join(problem.message for problem in found))
    return changed


def _add(catalog: Catalog, change: Change) -> Catalog:
    ref, types = Ref(change.kind, change.label), list(catalog.known.types)
    if (known := catalog.find(*ref)) is None:
        types.append(_define(catalog, change))
    elif known.label != change.label:
        raise VetoError(f"{change.label} is an alias of {known.label}")
    elif ref not in catalog.pooled:
        raise VetoError(f"{change.label} is already active")
    for side, names in zip(SIDES, (change.start_of, change.end_of), strict=True):
        widened = {_active(catalog, "relation", name).ref for name in names}
        types = [_with_end(each, side, change.label) if each.ref in widened else each for each in types]
    added = Catalog(catalog.known.with_types(types), catalog.pooled - {ref}, catalog.learned | {ref}, catalog.counts)
    if ref in added.stranded():
        raise VetoError(f"every type on one side of {change.label} is retired; add one of them first")
    return added


def _define(catalog: Catalog, change: Change) -> Type:
    shape = NodeType if change.kind == "node" else RelationType
    fields = change.model_dump(include=set(shape.model_fields))
    for side in fields.keys() & set(SIDES):
        fields[side] = unique(_active(catalog, "node", end).label for end in fields[side])
    return shape.model_validate(fields)


def _with_end(relation: Type, side: Side, label: str) -> Type:
    assert isinstance(relation, RelationType)
    return relation.replace(**{side: unique((*relation.side(side), label))}) if relation.side(side) else relation


def _merge(catalog: Catalog, change: Change) -> Catalog:
    source = _removable(catalog, change)
    if catalog.find(change.kind, change.into):
        target = _active(catalog, change.kind, change.into)
        merged = _fused(catalog, source, target)
    else:
        target, merged = source, source.replace(label=change.into, aliases=source.names)
    types = [merged if each is target else each for each in catalog.known.types if each is target or each is not source]
    if change.kind == "node":
        types = [
            each.renaming_ends({source.label: merged.label}) if isinstance(each, RelationType) else each
            for each in types
        ]
    counts = Counter(catalog.counts)
    if moved := counts.pop(source.ref, 0):
        counts[merged.ref] += moved
    learned = {Ref(change.kind, name) for name in source.names} | ({merged.ref} if target is source else set())
    return replace(
        catalog, known=catalog.known.with_types(types), learned=catalog.learned | learned, counts=dict(counts)
    )


def _fused(catalog: Catalog, source: Type, target: Type) -> Type:
    if source is target:
        raise VetoError(f"{source.label} cannot be merged into itself")
    if target.ref == ("node", USER):
        raise VetoError("User is the user's own node; merge into Person")
    merged = target.replace(
        aliases=(*target.aliases, *source.names),
        pinned=target.pinned or source.pinned,
        catch_all=target.catch_all or source.catch_all,
    )
    if isinstance(source, NodeType) and isinstance(target, NodeType) and source.identity != target.identity:
        raise VetoError(f"{source.label} has {source.identity} identity, and {target.label} has {target.identity}")
    if isinstance(source, RelationType) and isinstance(target, RelationType):
        for side in SIDES:
            ours, theirs = source.side(side), target.side(side)
            if ours and theirs and not any(catalog.find_active("node", end) for end in set(ours) & set(theirs)):
                raise VetoError(f"the {side} of {source.label} and {target.label} share nothing")
            merged = merged.replace(**{side: unique((*theirs, *ours)) if ours and theirs else ()})
        merged = merged.replace(single_valued=source.single_valued and target.single_valued)
    return merged


def _retire(catalog: Catalog, change: Change) -> Catalog:
    return catalog.retiring(_removable(catalog, change).ref)


def _removable(catalog: Catalog, change: Change) -> Type:
    found = _active(catalog, change.kind, change.label)
    if found.label != change.label:
        raise VetoError(f"{change.label} is an alias of {found.label}")
    if is_core(found.ref):
        raise VetoError(f"{change.label} is a core type, which cannot be removed")
    return found


def _active(catalog: Catalog, kind: Kind, name: str) -> Type:
    if found := catalog.find_active(kind, name):
        return found
    raise VetoError(f"{name} is retired" if catalog.find(kind, name) else f"there is no {kind} type {name}")
