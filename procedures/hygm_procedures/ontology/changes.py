"""The three changes to an ontology: add, merge and retire. Each gives a new catalog, or is vetoed."""

from collections import Counter
from dataclasses import replace
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import USER, Kind, tidy_label
from hygm_procedures.ontology.manual import is_core
from hygm_procedures.ontology.types import SIDES, Aspect, NodeType, Ref, RelationType, Scope, Side, Type, unique
from hygm_procedures.ontology.validation import validate_model

_KEYS_OF_EVERY_CHANGE = {"op", "kind", "label"}
_KEYS_OF_MERGE = {"into"}
_KEYS_OF_ADD: dict[Kind, set[str]] = {
    "node": {"description", "pinned", "catch_all", "identity", "start_of", "end_of"},
    "relation": {"description", "pinned", "catch_all", "single_valued", *SIDES, "statement", "aspect", "opposite"},
}


class VetoError(Exception):
    """One change cannot be made, for the reason in the message. The other changes of a proposal still can."""


class Change(BaseModel):
    """One change to one type.

    `start_of` and `end_of` name the existing relations that an added node type may start and end.
    """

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
    statement: str | None = None
    aspect: Aspect | None = None
    opposite: str | None = None

    @field_validator("label", "into", "start_labels", "end_labels", "start_of", "end_of")
    @classmethod
    def _tidy_labels(cls, value: str | tuple[str, ...]) -> str | tuple[str, ...]:
        if isinstance(value, str):
            return tidy_label(value)
        return unique(tidy_label(label) for label in value)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        """Refuse keys that this operation does not take, and a merge without a target."""
        unexpected_keys = self.model_fields_set - _KEYS_OF_EVERY_CHANGE
        if self.op == "add":
            unexpected_keys -= _KEYS_OF_ADD[self.kind]
        elif self.op == "merge":
            unexpected_keys -= _KEYS_OF_MERGE
        if unexpected_keys:
            listed = ", ".join(sorted(unexpected_keys))
            raise ValueError(f"has {listed}, which {self.op} of a {self.kind} type does not take")
        if self.op == "merge" and not self.into:
            raise ValueError("is a merge, so it needs `into`")
        return self


def apply(catalog: Catalog, change: Change) -> Catalog:
    """Return the catalog with the change made. Raise `VetoError` if it cannot be made, or the result is invalid."""
    if change.op == "add":
        changed = _add(catalog, change)
    elif change.op == "merge":
        changed = _merge(catalog, change)
    else:
        changed = catalog.with_retired(_removable_type(catalog, change).ref)
    if problems := validate_model(changed.known):
        raise VetoError("; ".join(problem.message for problem in problems))
    return changed


def _add(catalog: Catalog, change: Change) -> Catalog:
    """Return the catalog with a new type, or with a retired type brought back from the pool."""
    ref = Ref(change.kind, change.label)
    types = list(catalog.known.types)
    existing = catalog.find(change.kind, change.label)
    if existing is None:
        types.append(_new_type(catalog, change))
    elif existing.label != change.label:
        raise VetoError(f"{change.label} is an alias of {existing.label}")
    elif ref not in catalog.pooled:
        raise VetoError(f"{change.label} is already active")
    types = _allow_on_side(catalog, types, change.label, "start_labels", change.start_of)
    types = _allow_on_side(catalog, types, change.label, "end_labels", change.end_of)

    changed = Catalog(catalog.known.with_types(types), catalog.pooled - {ref}, catalog.learned | {ref}, catalog.counts)
    if ref in changed.stranded():
        raise VetoError(f"every type on one side of {change.label} is retired; add one of them first")
    return changed


def _new_type(catalog: Catalog, change: Change) -> Type:
    """Return the type that an `add` defines. A relation's ends must be active, and their aliases are resolved."""
    if change.kind == "node":
        return NodeType.model_validate(change.model_dump(include=set(NodeType.model_fields)))
    fields = change.model_dump(include=set(RelationType.model_fields))
    for side in SIDES:
        fields[side] = unique(_active_type(catalog, "node", end).label for end in fields[side])
    if change.opposite is not None:
        # A retired opposite is allowed, as it may return. An unknown one is refused when the result is validated.
        name = tidy_label(change.opposite)
        opposite = catalog.find("relation", name)
        fields["opposite"] = opposite.label if opposite else name
    return RelationType.model_validate(fields)


def _allow_on_side(
    catalog: Catalog, types: list[Type], node_label: str, side: Side, relation_names: tuple[str, ...]
) -> list[Type]:
    """Return the types, with the node label added to one side of each of the named relations."""
    relation_refs = {_active_type(catalog, "relation", name).ref for name in relation_names}
    new_types = []
    for type_ in types:
        # An empty side already allows every type, and adding one would narrow it.
        if isinstance(type_, RelationType) and type_.ref in relation_refs and type_.side(side):
            type_ = type_.with_side(side, (*type_.side(side), node_label))
        new_types.append(type_)
    return new_types


def _merge(catalog: Catalog, change: Change) -> Catalog:
    """Return the catalog with one type merged into another. If the other does not exist, this renames the type."""
    source = _removable_type(catalog, change)
    learned = catalog.learned | {Ref(change.kind, name) for name in source.names}
    if catalog.find(change.kind, change.into):
        target = _active_type(catalog, change.kind, change.into)
        merged = _merged_type(catalog, source, target)
    else:
        target = source
        merged = source.replace(label=change.into, aliases=source.names)
        learned |= {merged.ref}

    types = []
    for type_ in catalog.known.types:
        if type_ is target:
            types.append(merged)
        elif change.kind == "node" and isinstance(type_, RelationType):
            types.append(type_.with_renamed_ends({source.label: merged.label}))
        elif type_ is not source:
            types.append(type_)

    counts = Counter(catalog.counts)
    if source_count := counts.pop(source.ref, 0):
        counts[merged.ref] += source_count
    return replace(catalog, known=catalog.known.with_types(types), learned=learned, counts=dict(counts))


def _merged_type(catalog: Catalog, source: Type, target: Type) -> Type:
    """Return the target with the source's names as aliases. Raise `VetoError` if the two cannot be merged."""
    if source is target:
        raise VetoError(f"{source.label} cannot be merged into itself")
    if target.ref == Ref("node", USER):
        raise VetoError("User is the user's own node; merge into Person")
    if isinstance(source, NodeType) and isinstance(target, NodeType) and source.identity != target.identity:
        raise VetoError(f"{source.label} has {source.identity} identity, and {target.label} has {target.identity}")
    merged = target.replace(
        aliases=(*target.aliases, *source.names),
        pinned=target.pinned or source.pinned,
        catch_all=target.catch_all or source.catch_all,
    )
    if isinstance(source, RelationType) and isinstance(target, RelationType):
        merged = merged.replace(
            start_labels=_merged_side(catalog, source, target, "start_labels"),
            end_labels=_merged_side(catalog, source, target, "end_labels"),
            # Whatever either relation has ended must stay ended.
            single_valued=source.single_valued or target.single_valued,
            opposite=_merged_opposite(catalog, source, target),
        )
    return merged


def _merged_opposite(catalog: Catalog, source: RelationType, target: RelationType) -> str | None:
    """Return the opposite that either relation names. The merged relation can name only one."""
    if target.label in catalog.opposites.get(source.label, ()):
        raise VetoError(f"{source.label} and {target.label} are opposites")
    if source.opposite and target.opposite:
        same_opposite = catalog.find("relation", source.opposite) is catalog.find("relation", target.opposite)
        if not same_opposite:
            raise VetoError(f"{source.label} and {target.label} have different opposites")
    return target.opposite or source.opposite


def _merged_side(catalog: Catalog, source: RelationType, target: RelationType, side: Side) -> tuple[str, ...]:
    """Return the labels that either relation allows on this side. They must have an active node type in common."""
    source_labels = source.side(side)
    target_labels = target.side(side)
    if not source_labels or not target_labels:
        return ()  # An empty side allows every type.
    shared_labels = set(source_labels) & set(target_labels)
    if not any(catalog.find_active("node", label) for label in shared_labels):
        raise VetoError(f"the {side} of {source.label} and {target.label} share nothing")
    return unique((*target_labels, *source_labels))


def _removable_type(catalog: Catalog, change: Change) -> Type:
    """Return the type that a merge or a retirement removes. It must be active, not core, and named by its label."""
    type_ = _active_type(catalog, change.kind, change.label)
    if type_.label != change.label:
        raise VetoError(f"{change.label} is an alias of {type_.label}")
    if is_core(type_.ref):
        raise VetoError(f"{change.label} is a core type, which cannot be removed")
    return type_


def _active_type(catalog: Catalog, kind: Kind, name: str) -> Type:
    """Return the active type with this label or alias, or raise `VetoError`."""
    if type_ := catalog.find_active(kind, name):
        return type_
    if catalog.find(kind, name):
        raise VetoError(f"{name} is retired")
    raise VetoError(f"there is no {kind} type {name}")
