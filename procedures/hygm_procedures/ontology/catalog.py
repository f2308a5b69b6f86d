"""What one version knows: its active types, its pool and its counts."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

from hygm_procedures.ontology.labels import KINDS, Kind
from hygm_procedures.ontology.types import SIDES, Ontology, Ref, RelationType, Type


@dataclass(frozen=True)
class Catalog:
    """`known` holds pooled types too, still in their relations' endpoints, so that retiring loses nothing.

    `learned` names the types and aliases that came from a proposal and not from a file.
    """

    known: Ontology
    pooled: frozenset[Ref] = frozenset()
    learned: frozenset[Ref] = frozenset()
    counts: Mapping[Ref, int] = field(default_factory=dict)

    @cached_property
    def by_name(self) -> Mapping[Ref, Type]:
        return {Ref(each.kind, name): each for each in self.known.types for name in each.names}

    def find(self, kind: Kind, name: str) -> Type | None:
        """The active or pooled type with this label or alias."""
        return self.by_name.get(Ref(kind, name))

    def find_active(self, kind: Kind, name: str) -> Type | None:
        found = self.find(kind, name)
        return found if found and found.ref not in self.pooled else None

    @cached_property
    def active(self) -> Ontology:
        """The ontology that extraction uses."""
        return self.known.with_types(
            self._without_pooled_ends(each) for each in self.known.types if each.ref not in self.pooled
        )

    def _without_pooled_ends(self, each: Type) -> Type:
        if not isinstance(each, RelationType):
            return each
        return each.replace(
            **{side: tuple(end for end in each.side(side) if ("node", end) not in self.pooled) for side in SIDES}
        )

    def stranded(self) -> list[Ref]:
        """The active relations that have only pooled types on one side."""
        return [
            each.ref
            for each in self.known.relation_types
            if each.ref not in self.pooled
            and any(ends and all(("node", end) in self.pooled for end in ends) for ends in map(each.side, SIDES))
        ]

    def retiring(self, *refs: Ref) -> Self:
        """With these types in the pool, and the relations that they strand."""
        catalog = replace(self, pooled=self.pooled.union(refs))
        return replace(catalog, pooled=catalog.pooled.union(catalog.stranded()))

    def to_json(self) -> dict[str, str]:
        """The arguments of `catalog_from_json`, which are also the properties of a version's node."""
        active = set(self.active.relation_types)
        pool = Ontology().with_types(each for each in self.known.types if each.ref in self.pooled).as_document()
        pool["endpoints"] = {
            each.label: {side: each.side(side) for side in SIDES}
            for each in self.known.relation_types
            if each.ref not in self.pooled and each not in active
        }
        counts = {
            kind: {ref.label: count for ref, count in sorted(self.counts.items()) if ref.kind == kind} for kind in KINDS
        }
        parts = {
            "model": self.active.as_document(),
            "pool": pool,
            "counts": counts,
            "learned": sorted(self.learned),
        }
        return {name: json.dumps(part, ensure_ascii=False) for name, part in parts.items()}


@lru_cache(maxsize=128)
def catalog_from_json(model: str, pool: str, counts: str, learned: str) -> Catalog:
    """Cached by content, so a rolled-back version can never be served."""
    document, pool_document = json.loads(model), json.loads(pool)
    endpoints = pool_document.pop("endpoints")
    for relation in document.get("relation_types", ()):
        relation |= endpoints.get(relation["label"], {})
    active, pooled = Ontology.model_validate(document), Ontology.model_validate(pool_document).types
    return Catalog(
        known=active.with_types((*active.types, *pooled)),
        pooled=frozenset(each.ref for each in pooled),
        learned=frozenset(Ref(*ref) for ref in json.loads(learned)),
        counts={Ref(kind, label): n for kind, each in json.loads(counts).items() for label, n in each.items()},
    )
