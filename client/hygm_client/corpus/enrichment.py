"""The passes that need no LLM, over a whole corpus."""

from collections.abc import Sequence
from copy import deepcopy

from hygm_client import corpus_procedures
from hygm_client.client import Client
from hygm_client.corpus import mentions, models, shows, timing, topics
from hygm_client.terminal.printing import Track
from hygm_procedures.api.sidecar_client import Embedder, Extractor
from hygm_procedures.corpus.artifacts import nodes_of, text_of
from hygm_procedures.corpus.episode import Episode


def enrich(
    client: Client,
    corpus: str,
    embedder: Embedder,
    extractor: Extractor | None,
    similarity: float = topics.SIMILARITY,
    track: Track = lambda items, _: items,
) -> tuple[int, int]:
    """How many episodes there are, and how many changed. With no extractor, only whole names are matched."""
    listed = track(client.corpus_episodes(corpus), "Reading")
    before = [client.run(corpus_procedures.read_episode(corpus, each.episode_id)) for each in listed]
    after = enriched(before, embedder, extractor, similarity, track)
    changed = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
    for pair in track(changed, "Writing"):
        client.run(corpus_procedures.enrich_episode(corpus, *pair))
    return len(before), len(changed)


def enriched(
    stored: Sequence[Episode],
    embedder: Embedder,
    extractor: Extractor | None,
    similarity: float = topics.SIMILARITY,
    track: Track = lambda items, _: items,
) -> list[Episode]:
    """It starts from the files as loaded, so a link that no longer holds is taken back."""
    episodes = [each.replace(enriched=deepcopy(each.files)) for each in stored]
    spans: dict[str, list[models.Named]] = {}
    vectors: dict[str, models.Vector] = {}
    for episode in track(episodes, "Asking the sidecar"):
        texts = [text_of(each, "text") for each in nodes_of(episode.document("gi"), "Insight")]
        spans |= models.recognise(extractor, texts) if extractor else {}
        labels = set(topics.topics_of(episode).values())
        vectors |= models.embed(embedder, labels.union(texts if labels else ()) - vectors.keys())
    names = mentions.known_names(episodes, spans)
    for episode in episodes:
        if gi := episode.document("gi"):
            mentions.link_mentions(gi, names, spans)
            topics.link_about(episode, gi, vectors)
            timing.set_position_hints(episode, gi)
    topics.link_concepts(episodes, vectors, similarity)
    shows.unify_shows(episodes)
    return [
        each.replace(enriched={layer: new for layer, new in each.enriched.items() if new != each.files[layer]})
        for each in episodes
    ]
