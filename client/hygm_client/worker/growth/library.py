"""The proposer that needs no LLM: it tries known types on what landed in the catch-alls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeVar

from hygm_client.worker.growth.observer import Observation, Observer
from hygm_client.worker.growth.run import narrowing
from hygm_procedures.api.model_answers import split_into_requests
from hygm_procedures.core.text import normalise
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.synonyms import overlaps
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.labels import UNTYPED, Kind
from hygm_procedures.ontology.manual import ManualStrategy, bundled
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, RelationType, Type

SENTENCES = 60
PASSAGE_CHARACTERS = 1200
TYPES_A_TRIAL = 20
LEAST_FINDS = 3
MOST_ADDITIONS = 4
MERGE_SHARE = 0.6

T = TypeVar("T")


@cache
def library() -> Ontology:
    return ManualStrategy().create_model(bundled("library")).model


class LibraryStrategy:
    name = "library"

    def propose(self, seen: Observation, observer: Observer) -> list[Change]:
        trials = _Trials(seen, observer)
        nodes = trials.node_types()
        additions = [_add(each, seen.catalog, **narrowing(seen.catalog, broader)) for each, broader in nodes.items()]
        additions += [_add(each, seen.catalog) for each in trials.relations(list(nodes))]
        return [*additions, *_merges(seen)]


class _Trials:
    """A prompt costs more than a sentence, so the sentences are packed into a few passages."""

    def __init__(self, seen: Observation, observer: Observer) -> None:
        self._observer = observer
        self._catalog = seen.catalog
        self._active = seen.catalog.active
        self._broad: dict[str, str] = {}
        sentences: dict[str, bool] = {}
        for turn, index in seen.in_catch_alls():
            span = turn.extraction.entities[index]
            self._broad[normalise(turn.text[span.start : span.end])] = span.label
            sentences[Sentences(turn.text).around(span.start, span.end)] = turn.role == "user"
        # The user's own words come first, and of those the newest.
        chosen = sorted(sentences, key=sentences.__getitem__)[::-1][:SENTENCES]
        self._passages = ["\n".join(each) for each in split_into_requests(chosen, PASSAGE_CHARACTERS)]

    def node_types(self) -> dict[NodeType, set[str]]:
        """The types that take names from the catch-alls, each with the catch-alls that it takes from.

        Alone in a prompt, a type takes what merely resembles it. So the winners meet again, until all that
        are left still win enough.
        """
        untried = [each for each in self._untried() if isinstance(each, NodeType)]
        won = {each: names for group in _groups(untried) for each, names in self._contest(group).items()}
        for size in (TYPES_A_TRIAL, MOST_ADDITIONS):
            won = self._contest(sorted(won, key=lambda each: -len(won[each]))[:size])
        return {each: {self._broad[name] for name in names} for each, names in won.items()}

    def relations(self, nodes: list[NodeType]) -> list[RelationType]:
        """Those that fire and can touch a learned or a new type, cut down to the types that there are."""
        entity_types = (*self._active.entity_types, *nodes)
        present = {each.label for each in entity_types}
        young = {each.label for each in nodes} | {ref.label for ref in self._catalog.learned if ref.kind == "node"}
        untried = []
        for each in self._untried():
            if isinstance(each, RelationType):
                sides = {side: tuple(end for end in each.side(side) if end in present) for side in SIDES}
                if all(sides.values()) and young & {end for ends in sides.values() for end in ends}:
                    untried.append(each.replace(**sides))
        finds: Counter[RelationType] = Counter()
        for group in _groups(untried):
            trial = Ontology(entity_types=entity_types, relation_types=tuple(group))
            labels = Counter(
                found.label for each in self._observer.read(trial, self._passages) for found in each.relations
            )
            finds.update({each: labels[each.label] for each in group})
        return [each for each, number in finds.most_common(MOST_ADDITIONS) if number >= LEAST_FINDS]

    def _untried(self) -> list[Type]:
        """The pool first, since its definitions are the user's own."""
        pool = [each for each in self._catalog.known.types if each.ref in self._catalog.pooled and not each.catch_all]
        return [*pool, *(each for each in library().types if each.ref not in self._catalog.by_name)]

    def _contest(self, rivals: Sequence[NodeType]) -> dict[NodeType, set[str]]:
        if not rivals:
            return {}
        names = defaultdict(set)
        trial = Ontology(entity_types=(*self._active.entity_types, *rivals))
        for passage, found in zip(self._passages, self._observer.read(trial, self._passages), strict=True):
            for span in found.entities:
                names[span.label].add(normalise(passage[span.start : span.end]))
        return {each: taken for each in rivals if len(taken := names[each.label] & self._broad.keys()) >= LEAST_FINDS}


def _groups(types: Sequence[T]) -> Iterator[Sequence[T]]:
    return (types[first : first + TYPES_A_TRIAL] for first in range(0, len(types), TYPES_A_TRIAL))


def _add(each: Type, catalog: Catalog, **more: object) -> Change:
    keys = set() if each.ref in catalog.pooled else {"description", "identity", "single_valued", *SIDES}
    return Change.model_validate({"op": "add", "kind": each.kind, **each.model_dump(include={"label", *keys}), **more})


def _merges(seen: Observation) -> Iterator[Change]:
    """Two types are one when most of what either fires on gets both. A catch-all shares with everything."""
    derived = [each for _, each in seen.turns]
    firings: dict[Kind, list[tuple[object, str]]] = {
        "node": [(each.name, each.label) for d in derived for each in d.referents if each and each != THE_USER],
        "relation": [
            ((head.name, tail.name), label) for d in derived for head, label, tail in d.facts if label != UNTYPED
        ],
    }
    for kind, found in firings.items():
        for each in overlaps(found):
            pair = [seen.catalog.find_active(kind, label) for label in (each.rarer, each.commoner)]
            alike = each.shared >= MERGE_SHARE * (each.of_rarer + each.of_commoner - each.shared)
            if alike and pair[0] and pair[1] and not (pair[0].catch_all or pair[1].catch_all):
                source, target = (each.commoner, each.rarer) if pair[0].pinned else (each.rarer, each.commoner)
                yield Change(op="merge", kind=kind, label=source, into=target)
