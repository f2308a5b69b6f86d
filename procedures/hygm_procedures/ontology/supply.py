"""Builds the version that results from loading an ontology on top of a user's current one."""

import hashlib
from collections import Counter
from collections.abc import Set

from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.types import SIDES, Ontology, Ref, RelationType, Type

_FIELDS_SINCE_FORMAT_2 = ("statement", "aspect", "opposite")
"""These count in a digest only where they are set, so that an unchanged source keeps its stored digest."""


def digest(model: Ontology) -> str:
    """Return a hash of the ontology. Two sources that differ only in comments and layout have the same hash."""
    unset_fields = {}
    for index, relation in enumerate(model.relation_types):
        unset_fields[index] = {name for name in _FIELDS_SINCE_FORMAT_2 if getattr(relation, name) is None}
    text = pinned(model).model_dump_json(exclude={"relation_types": unset_fields})
    return hashlib.sha256(text.encode()).hexdigest()


def pinned(model: Ontology) -> Ontology:
    """Return the ontology with every type pinned, except those whose source says `pinned: false`."""
    types = []
    for type_ in model.types:
        source_sets_pinned = "pinned" in type_.model_fields_set
        types.append(type_ if source_sets_pinned else type_.replace(pinned=True))
    return model.with_types(types)


def supply(base: Catalog, model: Ontology, *, keep_learned: bool) -> Catalog:
    """Return the catalog that results from loading `model` when `base` is the current version.

    The types of `model` are active. With `keep_learned`, so are the active types that `base` has learned. All the
    other types of `base` are retired. Counts carry over.
    """
    loaded = Catalog(pinned(model))
    learned = base.learned.difference(loaded.by_name) if keep_learned else frozenset()
    node_labels = {ref.label: type_.label for ref, type_ in loaded.by_name.items() if ref.kind == "node"}

    types = {type_.ref: type_ for type_ in loaded.known.types}
    counts: Counter[Ref] = Counter()
    retired = []
    for old in base.known.types:
        # The loaded ontology may have taken over an alias, or made an end of a relation into an alias.
        old = old.replace(aliases=tuple(alias for alias in old.aliases if not loaded.find(old.kind, alias)))
        if isinstance(old, RelationType):
            old = old.with_renamed_ends(node_labels)
            # The opposite may be named by an alias that the loaded ontology drops. Its label always stays known.
            if old.opposite and (opposite := base.find("relation", old.opposite)):
                old = old.replace(opposite=opposite.label)

        successor = loaded.find(old.kind, old.label)
        ref = successor.ref if successor else old.ref
        counts[ref] += base.counts.get(old.ref, 0)
        if ref in types:
            types[ref] = _carry_over(types[ref], old, loaded, learned)
        else:
            types[ref] = old
            if ref in base.pooled or ref not in learned:
                retired.append(ref)

    positive_counts = {ref: count for ref, count in counts.items() if count > 0}
    catalog = Catalog(model.with_types(types.values()), learned=learned, counts=positive_counts)
    return catalog.with_retired(*retired)


def _carry_over(new: Type, old: Type, loaded: Catalog, learned: Set[Ref]) -> Type:
    """Return a loaded type, with the old type's learned aliases and those of its ends that the source lacks."""
    learned_aliases = [alias for alias in old.aliases if Ref(old.kind, alias) in learned]
    new = new.replace(aliases=(*new.aliases, *learned_aliases))
    if isinstance(new, RelationType) and isinstance(old, RelationType):
        for side in SIDES:
            # An empty side already allows every type, and adding one would narrow it.
            if new.side(side):
                ends_not_in_source = [end for end in old.side(side) if not loaded.find("node", end)]
                new = new.with_side(side, (*new.side(side), *ends_not_in_source))
    return new
