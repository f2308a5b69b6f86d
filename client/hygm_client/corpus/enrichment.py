"""`hygm corpus enrich`: adds mentions, topics, concepts and positions to a corpus, and gives each show one id.

It needs the sidecar, but no LLM.
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from hygm_client import corpus_procedures
from hygm_client.client import Client
from hygm_client.corpus import mentions, model_calls, position_hints, shows, topics
from hygm_client.corpus.model_calls import EntitySpan, Vector
from hygm_client.terminal.printing import Track
from hygm_procedures.api.sidecar_client import Embedder, Extractor
from hygm_procedures.corpus.artifacts import nodes_of, text_of
from hygm_procedures.corpus.episode import Episode


class EnrichmentCounts(NamedTuple):
    """How many episodes a corpus has, and how many of them the enrichment changed."""

    episodes: int
    changed: int


def _without_progress_bar(items: Sequence[Any], _description: str) -> Iterable[Any]:
    return items


def enrich(
    client: Client,
    corpus: str,
    embedder: Embedder,
    extractor: Extractor | None,
    similarity: float = topics.SIMILARITY,
    track: Track = _without_progress_bar,
) -> EnrichmentCounts:
    """Read a corpus, enrich it, and write back the episodes that changed."""
    stored = []
    for listed in track(client.corpus_episodes(corpus), "Reading"):
        stored.append(client.run(corpus_procedures.read_episode(corpus, listed.episode_id)))
    enriched = enrich_episodes(stored, embedder, extractor, similarity, track)
    changed = [(before, after) for before, after in zip(stored, enriched, strict=True) if before != after]
    for before, after in track(changed, "Writing"):
        client.run(corpus_procedures.enrich_episode(corpus, before, after))
    return EnrichmentCounts(episodes=len(stored), changed=len(changed))


def enrich_episodes(
    stored: Sequence[Episode],
    embedder: Embedder,
    extractor: Extractor | None,
    similarity: float = topics.SIMILARITY,
    track: Track = _without_progress_bar,
) -> list[Episode]:
    """Return enriched copies of a corpus's episodes. With no extractor, only whole names are matched.

    It starts from the files as they were loaded, so a link from an earlier run goes if it no longer holds.
    """
    # Each pass edits these copies in place.
    episodes = [episode.replace(enriched=deepcopy(episode.files)) for episode in stored]
    spans_by_text, vectors = _ask_sidecar(track(episodes, "Asking the sidecar"), embedder, extractor)
    names = mentions.index_names(episodes, spans_by_text)
    for episode in episodes:
        if gi := episode.document("gi"):
            mentions.link_mentions(gi, names, spans_by_text)
            topics.link_insights_to_topics(episode, gi, vectors)
            position_hints.set_position_hints(episode, gi)
    topics.link_topics_to_concepts(episodes, vectors, similarity)
    shows.unify_shows(episodes)
    return [_without_unchanged_copies(episode) for episode in episodes]


def _ask_sidecar(
    episodes: Iterable[Episode], embedder: Embedder, extractor: Extractor | None
) -> tuple[dict[str, list[EntitySpan]], dict[str, Vector]]:
    """Return the entity spans of the insights, and the embeddings of the topics and insights, each by its text."""
    spans_by_text: dict[str, list[EntitySpan]] = {}
    vectors: dict[str, Vector] = {}
    for episode in episodes:
        insight_texts = [text_of(insight, "text") for insight in nodes_of(episode.document("gi"), "Insight")]
        if extractor:
            spans_by_text |= model_calls.find_entities(extractor, insight_texts)
        labels = topics.topic_labels(episode).values()
        # An insight is compared only with its own episode's topics, so without topics it needs no embedding.
        if labels:
            new_texts = {*labels, *insight_texts} - vectors.keys()
            vectors |= model_calls.embed(embedder, new_texts)
    return spans_by_text, vectors


def _without_unchanged_copies(episode: Episode) -> Episode:
    """Return the episode with only those enriched documents that differ from its loaded files."""
    changed = {layer: document for layer, document in episode.enriched.items() if document != episode.files[layer]}
    return episode.replace(enriched=changed)
