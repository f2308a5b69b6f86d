"""The content of one ontology version: its active types, its pool of retired types, and its counts."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from hygm_procedures.ontology.labels import KINDS, Kind
from hygm_procedures.ontology.types import SIDES, Ontology, Ref, RelationType, Type


@dataclass(frozen=True)
class Catalog:
    """The types of one version, with lookups by label and alias."""

    known: Ontology
    """The active and the retired types. Relations still list their retired ends, so that retiring loses nothing."""
    pooled: frozenset[Ref] = frozenset()
    """The retired types."""
    learned: frozenset[Ref] = frozenset()
    """The types and aliases that came from a proposal, and not from a file."""
    counts: Mapping[Ref, int] = field(default_factory=dict)
    """How often growth runs have observed each type."""

    @cached_property
    def by_name(self) -> Mapping[Ref, Type]:
        """Every active or retired type, under its label and under each of its aliases."""
        return {Ref(type_.kind, name): type_ for type_ in self.known.types for name in type_.names}

    def find(self, kind: Kind, name: str) -> Type | None:
        """Return the active or retired type with this label or alias, if there is one."""
        return self.by_name.get(Ref(kind, name))

    def find_active(self, kind: Kind, name: str) -> Type | None:
        """Return the active type with this label or alias, if there is one."""
        type_ = self.find(kind, name)
        if type_ is None or type_.ref in self.pooled:
            return None
        return type_

    @cached_property
    def opposites(self) -> Mapping[str, frozenset[str]]:
        """The labels of each relation's opposites, by its label. Either of two relations can name the other."""
        opposites: dict[str, set[str]] = defaultdict(set)
        for relation in self.known.relation_types:
            if relation.opposite and (opposite := self.find("relation", relation.opposite)):
                opposites[relation.label].add(opposite.label)
                opposites[opposite.label].add(relation.label)
        return {label: frozenset(labels) for label, labels in opposites.items()}

    @cached_property
    def active(self) -> Ontology:
        """The ontology that extraction uses. It has no retired types, not even on the sides of its relations."""
        types = []
        for type_ in self.known.types:
            if type_.ref in self.pooled:
                continue
            if isinstance(type_, RelationType):
                type_ = type_.replace(
                    start_labels=self._without_retired(type_.start_labels),
                    end_labels=self._without_retired(type_.end_labels),
                )
                if type_.opposite and not self.find_active("relation", type_.opposite):
                    type_ = type_.replace(opposite=None)
            types.append(type_)
        return self.known.with_types(types)

    def stranded(self) -> list[Ref]:
        """Return the active relations that have only retired node types on one side."""
        return [
            relation.ref
            for relation in self.known.relation_types
            if relation.ref not in self.pooled and self._has_a_retired_side(relation)
        ]

    def with_retired(self, *refs: Ref) -> Self:
        """Return a copy in which these types are retired, along with the relations that this leaves stranded."""
        catalog = replace(self, pooled=self.pooled.union(refs))
        return replace(catalog, pooled=catalog.pooled.union(catalog.stranded()))

    def to_json(self) -> dict[str, str]:
        """Return the properties of a version's node, as JSON texts. They are the arguments of `catalog_from_json`."""
        counts: dict[Kind, dict[str, int]] = {kind: {} for kind in KINDS}
        for ref, count in sorted(self.counts.items()):
            counts[ref.kind][ref.label] = count
        parts = {
            "model": self.active.as_document(),
            "pool": self._pool_document(),
            "counts": counts,
            "learned": sorted(self.learned),
        }
        return {name: json.dumps(part, ensure_ascii=False) for name, part in parts.items()}

    def _pool_document(self) -> dict[str, Any]:
        """Return the retired types, and under "endpoints" the fields of active relations that name a retired type."""
        retired_types = [type_ for type_ in self.known.types if type_.ref in self.pooled]
        active_relations = set(self.active.relation_types)
        endpoints: dict[str, dict[str, Any]] = {}
        for relation in self.known.relation_types:
            if relation.ref not in self.pooled and relation not in active_relations:
                endpoints[relation.label] = {side: relation.side(side) for side in SIDES}
                if relation.opposite:
                    endpoints[relation.label]["opposite"] = relation.opposite
        return Ontology().with_types(retired_types).as_document() | {"endpoints": endpoints}

    def _without_retired(self, node_labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(label for label in node_labels if ("node", label) not in self.pooled)

    def _has_a_retired_side(self, relation: RelationType) -> bool:
        """Return whether one side of the relation lists node types, and all of them are retired."""
        for side in SIDES:
            labels = relation.side(side)
            if labels and all(("node", label) in self.pooled for label in labels):
                return True
        return False


@lru_cache(maxsize=128)
def catalog_from_json(model: str, pool: str, counts: str, learned: str) -> Catalog:
    """Return the catalog that `Catalog.to_json` wrote.

    The cache is keyed by the content, so it can never serve a version from a rolled-back transaction.
    """
    model_document = json.loads(model)
    pool_document = json.loads(pool)
    endpoints = pool_document.pop("endpoints")
    for relation in model_document.get("relation_types", ()):
        relation.update(endpoints.get(relation["label"], {}))
    active = Ontology.model_validate(model_document)
    retired_types = Ontology.model_validate(pool_document).types

    counts_by_ref = {}
    for kind, counts_by_label in json.loads(counts).items():
        for label, count in counts_by_label.items():
            counts_by_ref[Ref(kind, label)] = count
    return Catalog(
        known=active.with_types((*active.types, *retired_types)),
        pooled=frozenset(type_.ref for type_ in retired_types),
        learned=frozenset(Ref(*ref) for ref in json.loads(learned)),
        counts=counts_by_ref,
    )
