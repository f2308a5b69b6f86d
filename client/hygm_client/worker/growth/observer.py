"""Extracts turns under a catalog, without storing anything, and reports what it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from hygm_procedures.api.model_answers import split_into_requests
from hygm_procedures.api.sidecar_client import Extractor, Verifier
from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.people.references import References
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.facts.verification import verify
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.types import Ontology, Ref
from hygm_procedures.ontology.vocabulary import Vocabulary


class Models(Extractor, Verifier, Protocol):
    """The models that a run asks."""


class Mention(NamedTuple):
    """A span of a turn."""

    turn: Turn
    span: Span

    @property
    def text(self) -> str:
        return self.turn.text[self.span.start : self.span.end]

    def sentence(self) -> str:
        """Return the sentence that the mention is in."""
        return Sentences(self.turn.text).around(self.span.start, self.span.end)


@dataclass(frozen=True)
class Observation:
    """Some turns, each with the entities and facts that it has under one catalog."""

    catalog: Catalog
    turns: list[tuple[Turn, TurnFacts]]

    def counts(self) -> Counter[Ref]:
        """Count the mentions of each node type, and the facts of each relation."""
        counts: Counter[Ref] = Counter()
        for _, turn_facts in self.turns:
            for referent in turn_facts.referents:
                if referent and referent.declared:
                    counts[Ref("node", referent.label)] += 1
            for _, relation, _ in turn_facts.facts:
                counts[Ref("relation", relation)] += 1
        return counts

    def catch_all_mentions(self) -> Iterator[Mention]:
        """Yield the mentions that got a catch-all type, such as Topic."""
        catch_alls = {node_type.label for node_type in self.catalog.active.entity_types if node_type.catch_all}
        for turn, turn_facts in self.turns:
            for span_index, referent in enumerate(turn_facts.referents):
                if referent and referent.label in catch_alls:
                    yield Mention(turn, turn.extraction.entities[span_index])


class Observer:
    """Asks the model during one run. It caches the answers, so no text is read twice under one ontology."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._extractions: dict[Ontology, dict[str, Extraction]] = {}

    def reuse_stored_extractions(self, ontology: Ontology, turns: Iterable[Turn]) -> None:
        """Put in the cache the extractions of turns that are known to have been read under this ontology."""
        cache = self._extractions.setdefault(ontology, {})
        for turn in turns:
            if turn.model:
                cache[turn.text] = turn.extraction

    def extract(self, ontology: Ontology, texts: Sequence[str]) -> list[Extraction]:
        """Return each text's extraction under this ontology, judged and verified as an ingest's would be."""
        cache = self._extractions.setdefault(ontology, {})
        new_texts = [text for text in dict.fromkeys(texts) if text not in cache]
        for request in split_into_requests(new_texts):
            extractions = self._models.extract(ontology, request).extractions
            cache.update(zip(request, extractions, strict=True))
        unverified = [TurnText(text, ontology) for text in dict.fromkeys(texts) if not cache[text].verified]
        judged = [(turn, judge_by_rules(turn, cache[turn.text])) for turn in unverified]
        for turn, extraction in zip(unverified, verify(judged, self._models), strict=True):
            cache[turn.text] = extraction
        return [cache[text] for text in texts]

    def observe(self, catalog: Catalog, turns: Sequence[Turn]) -> Observation:
        """Extract the turns under a catalog, and build their facts. A turn that came with its own spans keeps them."""
        texts = [turn.text for turn in turns if turn.extraction.origin == "model"]
        extraction_by_text = dict(zip(texts, self.extract(catalog.active, texts), strict=True))
        vocabulary = Vocabulary(catalog, lambda _: catalog)
        observed_turns = []
        # Every version is judged on references that are resolved among these turns alone.
        references: dict[Id, References] = defaultdict(lambda: References(catalog.known))
        for stored_turn in turns:
            turn = stored_turn
            if stored_turn.extraction.origin == "model":
                turn = replace(stored_turn, extraction=extraction_by_text[stored_turn.text])
            turn = references[turn.session_id].resolve(turn)
            observed_turns.append((turn, build_facts(turn, vocabulary)))
        return Observation(catalog, observed_turns)
