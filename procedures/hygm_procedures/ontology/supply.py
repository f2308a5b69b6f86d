"""The version that follows when someone loads an ontology of their own."""

import hashlib
from collections import Counter
from collections.abc import Set

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.types import SIDES, Ontology, Ref, RelationType, Type, unique


def digest(model: Ontology) -> str:
    """The same for two sources that differ only in comments and layout."""
    return hashlib.sha256(pinned(model).model_dump_json().encode()).hexdigest()


def pinned(model: Ontology) -> Ontology:
    """Every type is pinned, unless its source says `pinned: false`."""
    return model.with_types(
        each if "pinned" in each.model_fields_set else each.replace(pinned=True) for each in model.types
    )


def supply(base: Catalog, model: Ontology, *, keep_learned: bool) -> Catalog:
    """The types of `model`, beside the learned ones of `base`. The rest of `base` goes to the pool."""
    given = Catalog(pinned(model))
    learned = (base.learned if keep_learned else frozenset()) - given.by_name.keys()
    new_labels = {ref.label: each.label for ref, each in given.by_name.items() if ref.kind == "node"}
    types = {each.ref: each for each in given.known.types}
    counts: Counter[Ref] = Counter()
    pooled = []
    for old in base.known.types:
        old = old.replace(aliases=tuple(name for name in old.aliases if not given.find(old.kind, name)))
        old = old.renaming_ends(new_labels) if isinstance(old, RelationType) else old
        ref = given.by_name.get(old.ref, old).ref
        counts[ref] += base.counts.get(old.ref, 0)
        if ref in types:
            types[ref] = _continued(types[ref], old, given, learned)
        else:
            types[ref] = old
            pooled += [ref] if ref in base.pooled or ref not in learned else []
    return Catalog(model.with_types(types.values()), learned=frozenset(learned), counts=dict(+counts)).retiring(*pooled)


def _continued(new: Type, old: Type, given: Catalog, learned: Set[Ref]) -> Type:
    """A supplied type, with the aliases that it had learned and the ends that the source is silent on."""
    new = new.replace(aliases=(*new.aliases, *(name for name in old.aliases if Ref(old.kind, name) in learned)))
    if isinstance(new, RelationType) and isinstance(old, RelationType):
        for side in filter(new.side, SIDES):
            silent = (end for end in old.side(side) if not given.find("node", end))
            new = new.replace(**{side: unique((*new.side(side), *silent))})
    return new
