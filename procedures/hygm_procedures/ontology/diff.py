"""Compares two versions of an ontology, and describes the differences as changelog entries."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import Kind
from hygm_procedures.ontology.types import SIDES, Ref, RelationType, Side, Type


@dataclass(frozen=True)
class Entry:
    """One line of a changelog. `into` is set for a merge. `detail` has the edited fields, or a reason."""

    op: Literal["add", "merge", "retire", "edit", "remove"]
    kind: Kind
    label: str
    into: str | None = None
    detail: str | None = None


def diff(before: Catalog, after: Catalog) -> list[Entry]:
    """Return the entries that lead from one version to the other.

    A `remove` is for a type that `after` does not have even in its pool, which happens only when going back.
    """
    entries = []
    # For each type of `after`, the active types of `before` that became it.
    predecessors: dict[Ref, list[Type]] = defaultdict(list)
    for old in before.active.types:
        successor = after.find(old.kind, old.label)
        if successor is None:
            entries.append(Entry("remove", old.kind, old.label))
            continue
        if successor.label != old.label:
            entries.append(Entry("merge", old.kind, old.label, into=successor.label))
        predecessors[successor.ref].append(old)

    for new in after.known.types:
        old_types = predecessors[new.ref]
        if new.ref in after.pooled:
            if old_types:
                entries.append(Entry("retire", new.kind, new.label))
        elif not old_types:
            entries.append(Entry("add", new.kind, new.label))
        elif fields := _edited_fields(old_types, new, before, after):
            entries.append(Entry("edit", new.kind, new.label, detail=", ".join(fields)))
    return entries


def _edited_fields(old_types: list[Type], new: Type, before: Catalog, after: Catalog) -> list[str]:
    """Return the fields in which `new` differs from the types that became it.

    A difference that comes only from merging, adding or retiring types does not count.
    """
    skipped_fields = {"label", "aliases", "pinned", "opposite", *SIDES}
    fields = []
    for name in type(new).model_fields:
        if name not in skipped_fields and all(getattr(old, name) != getattr(new, name) for old in old_types):
            fields.append(name)

    old_names = {name for old in old_types for name in old.names}
    if set(new.names) - {new.label} != old_names - {new.label}:
        fields.append("aliases")
    if isinstance(new, RelationType):
        old_relations = [old for old in old_types if isinstance(old, RelationType)]
        if _is_opposite_edited(old_relations, new, before, after):
            fields.append("opposite")
        fields += [side for side in SIDES if _is_side_edited(old_relations, new, side, before, after)]
    return fields


def _is_opposite_edited(old_relations: list[RelationType], new: RelationType, before: Catalog, after: Catalog) -> bool:
    """Return whether a relation names another opposite than before. One that was renamed or retired is the same."""

    def opposite_in_after(relation: Type | None) -> Type | None:
        if isinstance(relation, RelationType) and relation.opposite:
            return after.find("relation", relation.opposite)
        return None

    # An active relation does not show a retired opposite, so each is looked up among the known types.
    return all(opposite_in_after(before.by_name[old.ref]) is not opposite_in_after(new) for old in old_relations)


def _is_side_edited(
    old_relations: list[RelationType], new: RelationType, side: Side, before: Catalog, after: Catalog
) -> bool:
    """Return whether one side of a relation has changed, counting only node types that are active in both versions."""
    took_any_type = any(not old.side(side) for old in old_relations)
    takes_any_type = not new.side(side)
    if took_any_type or takes_any_type:
        return took_any_type != takes_any_type

    new_labels = {}
    for node_type in before.active.entity_types:
        if successor := after.find_active("node", node_type.label):
            new_labels[node_type.label] = successor.label
    old_ends = {end for old in old_relations for end in old.side(side)}
    expected_ends = {new_labels[end] for end in old_ends if end in new_labels}
    actual_ends = set(new.side(side)) & set(new_labels.values())
    return actual_ends != expected_ends
