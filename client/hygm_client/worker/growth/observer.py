"""Runs a catalog over turns, and says what it finds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from hygm_procedures.api.model_answers import split_into_requests
from hygm_procedures.api.sidecar_client import Extractor
from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.types import Ontology, Ref
from hygm_procedures.ontology.vocabulary import Vocabulary


@dataclass(frozen=True)
class Observation:
    catalog: Catalog
    turns: list[tuple[Turn, TurnFacts]]

    def counts(self) -> Counter[Ref]:
        """The mentions of each node type, and the facts of each relation."""
        counts: Counter[Ref] = Counter()
        for _, derived in self.turns:
            counts.update(Ref("node", each.label) for each in derived.referents if each and each.declared)
            counts.update(Ref("relation", relation) for _, relation, _ in derived.facts)
        return counts

    def in_catch_alls(self) -> Iterator[tuple[Turn, int]]:
        """Each such mention, as its turn and the index of its span."""
        labels = {each.label for each in self.catalog.active.entity_types if each.catch_all}
        for turn, derived in self.turns:
            yield from ((turn, index) for index, each in enumerate(derived.referents) if each and each.label in labels)


class Observer:
    """Lasts for one run, in which the model reads no text twice under one ontology."""

    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        self._read: dict[Ontology, dict[str, Extraction]] = {}

    def recall(self, ontology: Ontology, turns: Iterable[Turn]) -> None:
        """Takes the stored extractions of turns that are known to have been read under this ontology."""
        known = self._read.setdefault(ontology, {})
        known |= {turn.text: turn.extraction for turn in turns if turn.model}

    def read(self, ontology: Ontology, texts: Sequence[str]) -> list[Extraction]:
        known = self._read.setdefault(ontology, {})
        for request in split_into_requests(text for text in dict.fromkeys(texts) if text not in known):
            known |= zip(request, self._extractor.extract(ontology, request).extractions, strict=True)
        return [known[text] for text in texts]

    def observe(self, catalog: Catalog, turns: Sequence[Turn]) -> Observation:
        """A turn that brought its own spans keeps them."""
        asked = [turn.text for turn in turns if turn.extraction.origin == "model"]
        found = dict(zip(asked, self.read(catalog.active, asked), strict=True))
        read = [replace(t, extraction=found[t.text]) if t.extraction.origin == "model" else t for t in turns]
        vocabulary = Vocabulary(catalog, lambda _: catalog)
        return Observation(catalog, [(turn, build_facts(turn, vocabulary)) for turn in read])
