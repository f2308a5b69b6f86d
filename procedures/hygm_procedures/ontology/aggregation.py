"""How a version follows from the last: its changes, then its bounds."""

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
    catalog: Catalog
    changelog: list[Entry] = field(default_factory=list)
    vetoed: list[tuple[Change, str]] = field(default_factory=list)


def propose(catalog: Catalog, changes: Iterable[Change], bounds: Bounds) -> Outcome:
    """Someone's own changes, which may touch pinned types."""
    step = _Step(catalog, bounds)
    step.make(changes, automatic=False)
    if step.outcome.changelog:
        step.retire_over_the_caps()
    return step.outcome


def aggregate(catalog: Catalog, changes: Iterable[Change], observed: Mapping[Ref, int], bounds: Bounds) -> Outcome:
    """A run's changes and observations. What was observed under an alias counts for its type."""
    step = _Step(catalog, bounds)
    step.make(changes, automatic=True)
    step.count(observed)
    step.retire_the_rare()
    step.retire_over_the_caps()
    return step.outcome


def size_warnings(model: Ontology, bounds: Bounds) -> list[str]:
    return [
        f"{size} {kind} types are over the cap of {bounds.cap(kind)}, so extraction slows and growth stops"
        for kind in KINDS
        if (size := len(_capped(model, kind))) > bounds.cap(kind)
    ]


def _capped(model: Ontology, kind: Kind) -> list[Type]:
    return [each for each in model.types if each.kind == kind and not is_core(each.ref)]


def _is_protected(each: Type) -> bool:
    return each.pinned or each.catch_all


class _Step:
    def __init__(self, catalog: Catalog, bounds: Bounds) -> None:
        self.outcome = Outcome(catalog)
        self._bounds = bounds
        self._added: set[Ref] = set()

    def make(self, changes: Iterable[Change], *, automatic: bool) -> None:
        for change in changes:
            try:
                changed = apply(self.outcome.catalog, change)
                self._check(change, automatic)
            except VetoError as veto:
                self.outcome.vetoed.append((change, str(veto)))
                continue
            ref = Ref(change.kind, change.label)
            into = changed.by_name[ref].label if change.op == "merge" else None
            returning = change.op == "add" and ref in self.outcome.catalog.pooled
            self._move(changed, Entry(change.op, *ref, into, "from the pool" if returning else None))
            if change.op == "add":
                self._added.add(ref)

    def count(self, observed: Mapping[Ref, int]) -> None:
        catalog = self.outcome.catalog
        counts = Counter(catalog.counts)
        for ref, number in observed.items():
            if found := catalog.by_name.get(ref):
                counts[found.ref] += number
        self.outcome.catalog = replace(catalog, counts=dict(counts))

    def retire_the_rare(self) -> None:
        counts = self.outcome.catalog.counts
        for kind in KINDS:
            total = sum(number for ref, number in counts.items() if ref.kind == kind)
            for ref in self._retirable(kind) if total >= self._bounds.min_observations else ():
                if (share := counts.get(ref, 0) / total) < self._bounds.retire_share:
                    self._retire(ref, f"{share:.2%} of observations")

    def retire_over_the_caps(self) -> None:
        for kind in KINDS:
            excess = len(_capped(self.outcome.catalog.active, kind)) - self._bounds.cap(kind)
            for ref in self._retirable(kind)[: max(excess, 0)]:
                self._retire(ref, f"over the cap of {self._bounds.cap(kind)}")

    def _check(self, change: Change, automatic: bool) -> None:
        catalog, ref = self.outcome.catalog, Ref(change.kind, change.label)
        if change.op != "add":
            if automatic and _is_protected(catalog.by_name[ref]):
                raise VetoError(f"{change.label} is pinned or a catch-all")
        elif not is_core(ref):
            staying = len(_capped(catalog.active, change.kind)) - len(self._retirable(change.kind))
            if staying >= (cap := self._bounds.cap(change.kind)):
                raise VetoError(f"pinned, catch-all and just added types fill the cap of {cap} {change.kind} types")

    def _retirable(self, kind: Kind) -> list[Ref]:
        """The least observed first."""
        catalog = self.outcome.catalog
        refs = {each.ref for each in _capped(catalog.active, kind) if not _is_protected(each)} - self._added
        return sorted(refs, key=lambda ref: (catalog.counts.get(ref, 0), ref.label))

    def _retire(self, ref: Ref, why: str) -> None:
        self._move(self.outcome.catalog.retiring(ref), Entry("retire", *ref, detail=why))

    def _move(self, catalog: Catalog, entry: Entry) -> None:
        stranded = catalog.pooled - self.outcome.catalog.pooled - {Ref(entry.kind, entry.label)}
        self.outcome.changelog += [
            entry,
            *(Entry("retire", *ref, detail=f"with {entry.label}") for ref in sorted(stranded)),
        ]
        self.outcome.catalog = catalog
