"""Works out what the labels of a stored extraction mean under the adopted ontology version.

An extraction keeps the labels of the version that it was made under. Since then, a type may have been merged, renamed
or retired, or a rollback may have removed it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple, cast

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.labels import PERSON, USER, Kind
from hygm_procedures.ontology.manual import core_types
from hygm_procedures.ontology.types import SIDES, NodeType, Ref, RelationType, Side, Type


class End(NamedTuple):
    """One end of a fact: its canonical type, and whether the ontology declares it."""

    label: str
    declared: bool = True


@dataclass(frozen=True)
class Vocabulary:
    """Looks up extracted labels. Each method takes the number of the version that the label was extracted under."""

    adopted: Catalog
    catalog_of: Callable[[int], Catalog]
    """Returns the catalog of the version with a given number."""

    def node_type(self, label: str, version: int) -> NodeType | None:
        """Return the node type that the label stands for now, or None if it is not declared."""
        return cast(NodeType | None, self._find_type("node", label, version))

    def relation_type(self, label: str, version: int) -> RelationType | None:
        """Return the relation type that the label stands for now, or None if it is not declared."""
        return cast(RelationType | None, self._find_type("relation", label, version))

    def person(self, version: int) -> NodeType:
        """Return the type Person. Other speakers need it even in an ontology that does not declare it."""
        if declared_person := self.node_type(PERSON, version):
            return declared_person
        return next(node_type for node_type in core_types() if node_type.label == PERSON)

    def violation(self, label: str, head: End, tail: End, version: int) -> str | None:
        """Return why a fact with this relation and these ends breaks the ontology, or None if it conforms."""
        relation = self.relation_type(label, version)
        if relation is None:
            return f"relation {label} is not declared"
        if not head.declared or not self._side_allows(relation, "start_labels", head.label, version):
            return f"{relation.label} cannot start at {head.label}"
        if not tail.declared or not self._side_allows(relation, "end_labels", tail.label, version):
            return f"{relation.label} cannot end at {tail.label}"
        return None

    def _find_type(self, kind: Kind, label: str, version: int) -> Type | None:
        """Return the label's type in the adopted version if that has one, or else in the extraction's version."""
        if active_type := self.adopted.find_active(kind, label):
            return active_type
        old_catalog = self.catalog_of(version)
        old_type = old_catalog.find(kind, label)
        if old_type is not None and old_type.ref in old_catalog.pooled:
            return None  # The caller supplied this label after its type had retired.
        if retired_type := self.adopted.find(kind, label):
            return retired_type
        if old_type is None:
            return None
        # The label may have been an alias then, of a type that the adopted version does have.
        return self.adopted.find(kind, old_type.label) or old_type

    def _side_allows(self, relation: RelationType, side: Side, node_label: str, version: int) -> bool:
        """Return whether the relation may have a node with this label on this side."""
        if self.adopted.find("relation", relation.label):
            if _allows(relation.side(side), node_label):
                return True
            if self.adopted.find("node", node_label):
                return False
        # The adopted version lacks the relation or the node type, so the extraction's version decides.
        old_relation = self.catalog_of(version).find("relation", relation.label)
        if not isinstance(old_relation, RelationType):
            return False
        return _allows([self._current_node_label(end) for end in old_relation.side(side)], node_label)

    def _current_node_label(self, label: str) -> str:
        """Return the label that a node type has in the adopted version, or the same label if it is not there."""
        node_type = self.adopted.find("node", label)
        return node_type.label if node_type else label


def _allows(side_labels: Collection[str], label: str) -> bool:
    """Return whether a side with these labels allows this one. An empty side allows any, and Person allows User."""
    if not side_labels or label in side_labels:
        return True
    return label == USER and PERSON in side_labels


def changed_meanings(before: Catalog, after: Catalog, used: set[Ref]) -> set[Ref]:
    """Return those of the `used` labels that can give different entities or facts once `after` is adopted.

    There are none if `after` only rewords types, or adds types that no extraction uses.
    """
    # A node type that is new and that nothing uses makes no difference on the side of a relation.
    relevant_ends = {ref.label for ref in before.by_name if ref.kind == "node"}
    relevant_ends |= {after.by_name[ref].label for ref in used if ref in after.by_name}

    changed = set()
    for ref in before.by_name.keys() | after.by_name.keys():
        if _meaning(before, ref, relevant_ends) != _meaning(after, ref, relevant_ends):
            changed.add(ref)
    if Ref("node", PERSON) in changed:
        # A span labelled User becomes a Person unless it refers to the user.
        changed.add(Ref("node", USER))

    affected = changed & used
    if affected or changed & before.by_name.keys():
        # A label that `after` lacks is defined by an older version, in terms of types that may have changed.
        affected |= used - after.by_name.keys()
    return affected


def _meaning(catalog: Catalog, ref: Ref, relevant_ends: set[str]) -> tuple[object, ...] | None:
    """Return, for comparison, the parts of a label's definition that affect entities and facts."""
    type_ = catalog.by_name.get(ref)
    if type_ is None:
        return None
    is_retired = type_.ref in catalog.pooled
    if isinstance(type_, NodeType):
        return type_.label, is_retired, type_.identity
    sides: list[set[str] | None] = []
    for side in SIDES:
        labels = type_.side(side)
        # None stands for an empty side, which allows every type.
        sides.append(relevant_ends.intersection(labels) if labels else None)
    return type_.label, is_retired, type_.single_valued, sides, catalog.opposites.get(type_.label)
