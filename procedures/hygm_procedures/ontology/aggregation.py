"""Builds the next version of an ontology: applies a list of changes, and then retires types to stay in bounds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.changes import Change, VetoError, apply
from hygm_procedures.ontology.diff import Entry
from hygm_procedures.ontology.labels import KINDS, Kind
from hygm_procedures.ontology.manual import is_core
from hygm_procedures.ontology.types import Ontology, Ref, Type


@dataclass
class Outcome:
    """The next version, what was done to make it, and each change that was vetoed with its reason."""

    catalog: Catalog
    changelog: list[Entry] = field(default_factory=list)
    vetoed: list[tuple[Change, str]] = field(default_factory=list)


def propose(catalog: Catalog, changes: Iterable[Change], bounds: Bounds) -> Outcome:
    """Apply changes that a person asked for. Unlike a growth run's, they may merge or retire pinned types."""
    builder = _VersionBuilder(catalog, bounds)
    builder.apply_changes(changes, automatic=False)
    if builder.outcome.changelog:
        builder.retire_types_over_the_caps()
    return builder.outcome


def aggregate(catalog: Catalog, changes: Iterable[Change], observed: Mapping[Ref, int], bounds: Bounds) -> Outcome:
    """Apply a growth run's changes, add the counts that it `observed`, and retire the types that are least used."""
    builder = _VersionBuilder(catalog, bounds)
    builder.apply_changes(changes, automatic=True)
    builder.add_counts(observed)
    builder.retire_rare_types()
    builder.retire_types_over_the_caps()
    return builder.outcome


def size_warnings(model: Ontology, bounds: Bounds) -> list[str]:
    """Return a warning for each kind of type that the ontology has too many of."""
    warnings = []
    for kind in KINDS:
        size = len(_capped_types(model, kind))
        cap = bounds.cap(kind)
        if size > cap:
            warnings.append(f"{size} {kind} types are over the cap of {cap}, so extraction slows and growth stops")
    return warnings


def _capped_types(model: Ontology, kind: Kind) -> list[Type]:
    """Return the types that count towards the cap of this kind, which is all but the core types."""
    return [type_ for type_ in model.types if type_.kind == kind and not is_core(type_.ref)]


def _is_protected(type_: Type) -> bool:
    """Return whether only a person may merge this type away or retire it."""
    return type_.pinned or type_.catch_all


class _VersionBuilder:
    """Changes a catalog step by step. `outcome` always has the result so far."""

    def __init__(self, catalog: Catalog, bounds: Bounds) -> None:
        self.outcome = Outcome(catalog)
        self._bounds = bounds
        self._just_added: set[Ref] = set()

    def apply_changes(self, changes: Iterable[Change], *, automatic: bool) -> None:
        """Apply each change in turn, or record its veto. `automatic` is for the changes of a growth run."""
        for change in changes:
            try:
                self._apply_change(change, automatic)
            except VetoError as veto:
                self.outcome.vetoed.append((change, str(veto)))

    def add_counts(self, observed: Mapping[Ref, int]) -> None:
        """Add to the types' counts. What was observed under an alias counts for its type."""
        catalog = self.outcome.catalog
        counts = Counter(catalog.counts)
        for ref, count in observed.items():
            if type_ := catalog.by_name.get(ref):
                counts[type_.ref] += count
        self.outcome.catalog = replace(catalog, counts=dict(counts))

    def retire_rare_types(self) -> None:
        """Retire the types with too small a share of their kind's observations, once there are enough to judge by."""
        counts = self.outcome.catalog.counts
        for kind in KINDS:
            total = sum(count for ref, count in counts.items() if ref.kind == kind)
            if total < self._bounds.min_observations:
                continue
            for ref in self._retirable_types(kind):
                share = counts.get(ref, 0) / total
                if share < self._bounds.retire_share:
                    self._retire(ref, f"{share:.2%} of observations")

    def retire_types_over_the_caps(self) -> None:
        """Retire the least observed types until each kind is within its cap, or no more can be retired."""
        for kind in KINDS:
            cap = self._bounds.cap(kind)
            excess = len(_capped_types(self.outcome.catalog.active, kind)) - cap
            if excess > 0:
                for ref in self._retirable_types(kind)[:excess]:
                    self._retire(ref, f"over the cap of {cap}")

    def _apply_change(self, change: Change, automatic: bool) -> None:
        """Apply one change and log it, or raise `VetoError` and leave the outcome as it was."""
        catalog = self.outcome.catalog
        changed = apply(catalog, change)
        ref = Ref(change.kind, change.label)
        if change.op == "add":
            self._check_room_for(ref)
            self._just_added.add(ref)
            detail = "from the pool" if ref in catalog.pooled else None
            self._record(changed, Entry("add", change.kind, change.label, detail=detail))
            return
        if automatic and _is_protected(catalog.by_name[ref]):
            raise VetoError(f"{change.label} is pinned or a catch-all")
        into = changed.by_name[ref].label if change.op == "merge" else None
        self._record(changed, Entry(change.op, change.kind, change.label, into=into))

    def _check_room_for(self, ref: Ref) -> None:
        """Raise `VetoError` if adding this type would pass the cap, and no other type could retire to make room."""
        if is_core(ref):
            return
        cap = self._bounds.cap(ref.kind)
        active_count = len(_capped_types(self.outcome.catalog.active, ref.kind))
        retirable_count = len(self._retirable_types(ref.kind))
        if active_count - retirable_count >= cap:
            raise VetoError(f"pinned, catch-all and just added types fill the cap of {cap} {ref.kind} types")

    def _retirable_types(self, kind: Kind) -> list[Ref]:
        """Return the types that may be retired to stay in bounds, the least observed first."""
        catalog = self.outcome.catalog
        refs = {type_.ref for type_ in _capped_types(catalog.active, kind) if not _is_protected(type_)}
        return sorted(refs - self._just_added, key=lambda ref: (catalog.counts.get(ref, 0), ref.label))

    def _retire(self, ref: Ref, reason: str) -> None:
        self._record(self.outcome.catalog.with_retired(ref), Entry("retire", ref.kind, ref.label, detail=reason))

    def _record(self, changed: Catalog, entry: Entry) -> None:
        """Take the changed catalog, and log its entry and every relation that was retired along with it."""
        newly_retired = changed.pooled - self.outcome.catalog.pooled
        self.outcome.changelog.append(entry)
        for ref in sorted(newly_retired - {Ref(entry.kind, entry.label)}):
            self.outcome.changelog.append(Entry("retire", ref.kind, ref.label, detail=f"with {entry.label}"))
        self.outcome.catalog = changed
