"""The proposer that needs no LLM.

It tries known types, from the user's pool and the bundled library, on the mentions that got only a catch-all type.
It also merges types that keep finding the same things.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeVar

from hygm_client.worker.growth.observer import Observation, Observer
from hygm_client.worker.growth.proposer import inherited_relations
from hygm_procedures.api.model_answers import split_into_requests
from hygm_procedures.core.text import normalise
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.facts.synonyms import Overlap, overlaps
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.labels import UNTYPED, Kind
from hygm_procedures.ontology.manual import ManualStrategy, bundled
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, RelationType, Type

MAX_SENTENCES = 60
PASSAGE_CHARACTERS = 1200
TYPES_PER_TRIAL = 20
MIN_FINDS = 3
"""To be proposed, a node type must take this many names from the catch-alls, and a relation be found this often."""
MAX_ADDITIONS = 4
"""The most node types, and also the most relations, that one run proposes."""
MERGE_SHARE = 0.6
"""Two types are merged when this share of the things that get either label get both."""

AnyType = TypeVar("AnyType")


@cache
def library() -> Ontology:
    """Return the bundled library of types."""
    return ManualStrategy().create_model(bundled("library")).model


class LibraryStrategy:
    """The default proposer."""

    name = "library"

    def propose(self, observation: Observation, observer: Observer) -> list[Change]:
        """Return additions of node types, then additions of relations, then merges."""
        catalog = observation.catalog
        trials = _Trials(observation, observer)
        node_types = trials.best_node_types()
        changes = []
        for node_type, catch_alls in node_types.items():
            relations = inherited_relations(catalog, catch_alls)
            changes.append(_addition(node_type, catalog, start_of=relations.start_of, end_of=relations.end_of))
        changes.extend(relation_additions(trials.best_relations(list(node_types)), catalog))
        changes.extend(_merges(observation))
        return changes


class _Trials:
    """Has the model read the sentences with catch-all mentions again, with inactive types added to its prompt."""

    def __init__(self, observation: Observation, observer: Observer) -> None:
        self._observer = observer
        self._catalog = observation.catalog
        self._active_node_types = observation.catalog.active.entity_types
        self._catch_all_by_name = {
            normalise(mention.text): mention.span.label for mention in observation.catch_all_mentions()
        }
        self._passages = _trial_passages(observation)

    def best_node_types(self) -> dict[NodeType, set[str]]:
        """Return the types that take the most names from the catch-alls, each with the catch-alls that it takes from.

        With no similar type in the prompt, a type also takes names that only resemble it. So the winners of the first
        trials are tried against each other, in two more rounds, and must win enough names each time.
        """
        untried = [untried_type for untried_type in self._untried_types() if isinstance(untried_type, NodeType)]
        names_won: dict[NodeType, set[str]] = {}
        for group in _in_trial_groups(untried):
            names_won.update(self._try_node_types(group))
        for round_size in (TYPES_PER_TRIAL, MAX_ADDITIONS):
            ranked = sorted(names_won, key=lambda node_type: -len(names_won[node_type]))
            names_won = self._try_node_types(ranked[:round_size])

        catch_alls_by_type = {}
        for node_type, names in names_won.items():
            catch_alls_by_type[node_type] = {self._catch_all_by_name[name] for name in names}
        return catch_alls_by_type

    def best_relations(self, new_node_types: list[NodeType]) -> list[RelationType]:
        """Return the untried relations that the model finds most often, once these node types are added."""
        node_types = (*self._active_node_types, *new_node_types)
        finds: Counter[RelationType] = Counter()
        for group in _in_trial_groups(self._relations_worth_trying(new_node_types)):
            # An ontology is invalid if it names an opposite that it lacks.
            without_opposites = tuple(relation_type.replace(opposite=None) for relation_type in group)
            trial = Ontology(entity_types=node_types, relation_types=without_opposites)
            finds_by_label: Counter[str] = Counter()
            for extraction in self._observer.extract(trial, self._passages):
                finds_by_label.update(relation.label for relation in extraction.relations if not relation.refused)
            for relation_type in group:
                finds[relation_type] += finds_by_label[relation_type.label]
        return [relation_type for relation_type, count in finds.most_common(MAX_ADDITIONS) if count >= MIN_FINDS]

    def _relations_worth_trying(self, new_node_types: list[NodeType]) -> list[RelationType]:
        """Return the untried relations that can touch a learned or a new node type.

        Their start and end labels are cut down to the node types that will be active.
        """
        new_labels = {node_type.label for node_type in new_node_types}
        active_labels = new_labels | {node_type.label for node_type in self._active_node_types}
        learned_labels = new_labels | {ref.label for ref in self._catalog.learned if ref.kind == "node"}
        relation_types = []
        for untried_type in self._untried_types():
            if not isinstance(untried_type, RelationType):
                continue
            starts = tuple(label for label in untried_type.start_labels if label in active_labels)
            ends = tuple(label for label in untried_type.end_labels if label in active_labels)
            if starts and ends and learned_labels.intersection(starts + ends):
                relation_types.append(untried_type.replace(start_labels=starts, end_labels=ends))
        return relation_types

    def _untried_types(self) -> list[Type]:
        """Return the user's retired types, and then the library's types that the user has never had.

        The pool comes first, because its definitions are the user's own.
        """
        catalog = self._catalog
        pooled = [type_ for type_ in catalog.known.types if type_.ref in catalog.pooled and not type_.catch_all]
        from_library = [type_ for type_ in library().types if type_.ref not in catalog.by_name]
        return [*pooled, *from_library]

    def _try_node_types(self, node_types: Sequence[NodeType]) -> dict[NodeType, set[str]]:
        """Try these types in one prompt. Return those that take enough names from the catch-alls, with the names."""
        if not node_types:
            return {}
        trial = Ontology(entity_types=(*self._active_node_types, *node_types))
        names_by_label = defaultdict(set)
        for passage, extraction in zip(self._passages, self._observer.extract(trial, self._passages), strict=True):
            for span in extraction.entities:
                names_by_label[span.label].add(normalise(passage[span.start : span.end]))

        names_won = {}
        for node_type in node_types:
            names = names_by_label[node_type.label] & self._catch_all_by_name.keys()
            if len(names) >= MIN_FINDS:
                names_won[node_type] = names
        return names_won


def _trial_passages(observation: Observation) -> list[str]:
    """Return sentences that have a catch-all mention. The user's own come first, and the newest first among those.

    They are packed into a few passages, because the prompt that goes with each text costs more than a sentence does.
    """
    is_by_user = {mention.sentence(): mention.turn.role == "user" for mention in observation.catch_all_mentions()}
    newest_first = list(reversed(is_by_user))
    by_user = [sentence for sentence in newest_first if is_by_user[sentence]]
    by_others = [sentence for sentence in newest_first if not is_by_user[sentence]]
    sentences = (by_user + by_others)[:MAX_SENTENCES]
    return ["\n".join(group) for group in split_into_requests(sentences, PASSAGE_CHARACTERS)]


def _in_trial_groups(types: Sequence[AnyType]) -> Iterator[Sequence[AnyType]]:
    for start in range(0, len(types), TYPES_PER_TRIAL):
        yield types[start : start + TYPES_PER_TRIAL]


def relation_additions(relation_types: Sequence[RelationType], catalog: Catalog) -> Iterator[Change]:
    """Yield the changes that add these relations, each with its opposite only if the user has that by then.

    In the library, each of two opposites names the other. So whichever is added second links the two.
    """
    known_names = {ref.label for ref in catalog.by_name if ref.kind == "relation"}
    for relation_type in relation_types:
        if relation_type.opposite not in known_names:
            relation_type = relation_type.replace(opposite=None)
        yield _addition(relation_type, catalog)
        known_names.add(relation_type.label)


def _addition(new_type: Type, catalog: Catalog, **other_fields: object) -> Change:
    """Return the change that adds a type. A type from the pool needs only its label, as its definition is stored."""
    copied_fields = {"label"}
    if new_type.ref not in catalog.pooled:
        copied_fields |= {"description", "identity", "single_valued", *SIDES, "statement", "aspect", "opposite"}
    definition = new_type.model_dump(include=copied_fields, exclude_none=True)
    return Change.model_validate({"op": "add", "kind": new_type.kind, **definition, **other_fields})


def _merges(observation: Observation) -> Iterator[Change]:
    """Yield a merge for each two node types that find the same names, and each two relations that link the same."""
    labelled_names: list[tuple[str, str]] = []
    labelled_pairs: list[tuple[tuple[str, str], str]] = []
    for _, turn_facts in observation.turns:
        for referent in turn_facts.referents:
            if referent and referent != THE_USER:
                labelled_names.append((referent.name, referent.label))
        for head, label, tail in turn_facts.facts:
            if label != UNTYPED:
                labelled_pairs.append(((head.name, tail.name), label))
    yield from _merges_of_kind(observation.catalog, "node", overlaps(labelled_names))
    yield from _merges_of_kind(observation.catalog, "relation", overlaps(labelled_pairs))


def _merges_of_kind(catalog: Catalog, kind: Kind, label_overlaps: list[Overlap]) -> Iterator[Change]:
    """Yield a merge for each overlap that is large enough. The rarer type is merged away, unless it is pinned."""
    for overlap in label_overlaps:
        with_either_label = overlap.of_rarer + overlap.of_commoner - overlap.shared
        if overlap.shared < MERGE_SHARE * with_either_label:
            continue
        rarer = catalog.find_active(kind, overlap.rarer)
        commoner = catalog.find_active(kind, overlap.commoner)
        # A catch-all overlaps with every type, so its overlaps mean nothing.
        if rarer is None or commoner is None or rarer.catch_all or commoner.catch_all:
            continue
        if rarer.pinned:
            yield Change(op="merge", kind=kind, label=overlap.commoner, into=overlap.rarer)
        else:
            yield Change(op="merge", kind=kind, label=overlap.rarer, into=overlap.commoner)
