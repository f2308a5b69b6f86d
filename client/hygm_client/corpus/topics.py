"""Links insights to their episode's topics, and topics to concepts.

A concept is a Topic node with `is_concept`. It stands for a group of similar topics from different episodes.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from hygm_client.corpus.documents import add_edge, add_node
from hygm_client.corpus.model_calls import Vector
from hygm_procedures.corpus.artifacts import Json, node, nodes_of, text_of
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.ids import slug, topic_slug

MIN_ABOUT_SIMILARITY = 0.25
MAX_TOPICS_PER_INSIGHT = 2
SIMILARITY = 0.7
"""The default for how similar two topics must be, as a cosine, to share a concept."""


def topic_labels(episode: Episode) -> dict[str, str]:
    """Return the label of each of the episode's topics, by id. Concepts are left out."""
    labels = {}
    # Where two documents disagree the first counts, so it is read last.
    for document in reversed(list(episode.documents())):
        for topic in nodes_of(document, "Topic"):
            label = text_of(topic, "label")
            if label and not _is_concept(topic):
                labels[topic["id"]] = label
    return labels


def link_insights_to_topics(episode: Episode, gi: Json, vectors: Mapping[str, Vector]) -> None:
    """Add ABOUT edges from each insight to the episode's topics that are most similar to it."""
    labels = topic_labels(episode)
    for insight in nodes_of(gi, "Insight"):
        text = text_of(insight, "text")
        if not text:
            continue
        scores = {topic_id: round(float(vectors[text] @ vectors[label]), 2) for topic_id, label in labels.items()}
        best_first = sorted(labels, key=lambda topic_id: (-scores[topic_id], topic_id))
        for topic_id in best_first[:MAX_TOPICS_PER_INSIGHT]:
            if scores[topic_id] >= MIN_ABOUT_SIMILARITY:
                add_node(gi, node(topic_id, "Topic", label=labels[topic_id]))
                add_edge(gi, insight["id"], "ABOUT", topic_id, confidence=scores[topic_id])


def link_topics_to_concepts(episodes: Sequence[Episode], vectors: Mapping[str, Vector], similarity: float) -> None:
    """Cluster similar topics, and link the topics of each cluster that spans several episodes to a concept."""
    labels: dict[str, str] = {}
    episodes_by_topic: dict[str, list[Episode]] = defaultdict(list)
    existing_concepts: dict[str, Json] = {}
    for episode in episodes:
        for topic_id, concept in _concepts_by_topic_id(episode).items():
            existing_concepts.setdefault(topic_id, concept)
        for topic_id, label in topic_labels(episode).items():
            labels.setdefault(topic_id, label)
            episodes_by_topic[topic_id].append(episode)

    def naming_priority(topic_id: str) -> tuple[int, int, str]:
        """A cluster is named after its first topic: the one in the most episodes, and then with the shortest label."""
        return -len(episodes_by_topic[topic_id]), len(labels[topic_id]), topic_id

    topic_ids = sorted(labels, key=naming_priority)
    topic_vectors = [vectors[labels[topic_id]] for topic_id in topic_ids]
    for cluster in _cluster(topic_ids, topic_vectors, similarity):
        episode_ids = {episode.episode_id for topic_id in cluster for episode in episodes_by_topic[topic_id]}
        if len(episode_ids) < 2:
            continue
        cluster_concept = _concept_for(cluster, labels, existing_concepts)
        for topic_id in cluster:
            for episode in episodes_by_topic[topic_id]:
                _link_to_concept(episode, topic_id, existing_concepts.get(topic_id, cluster_concept))


def _cluster(topic_ids: list[str], vectors: list[Vector], similarity: float) -> list[list[str]]:
    """Group the topics. Each joins the cluster whose first topic is most similar to it, or else starts a new one.

    Only first topics are compared, so a chain of similar topics does not join two different ones.
    """
    clusters: list[list[str]] = []
    # Row i will hold the vector of cluster i's first topic. The rows after the last cluster are only spare room.
    first_vectors = np.array(vectors)
    for topic_id, vector in zip(topic_ids, vectors, strict=True):
        scores = first_vectors[: len(clusters)] @ vector
        if clusters and scores.max() >= similarity:
            clusters[int(scores.argmax())].append(topic_id)
        else:
            first_vectors[len(clusters)] = vector
            clusters.append([topic_id])
    return clusters


def _concept_for(cluster: list[str], labels: Mapping[str, str], existing_concepts: Mapping[str, Json]) -> Json:
    """Return the concept that a file has given to one of the cluster's topics, or else a new one."""
    for topic_id in cluster:
        if topic_id in existing_concepts:
            return existing_concepts[topic_id]
    label = labels[cluster[0]]
    return node(f"concept:topic-{slug(label)}", "Topic", label=label, slug=slug(label), is_concept=True)


def _link_to_concept(episode: Episode, topic_id: str, concept: Json) -> None:
    """Add the topic, the concept and a RELATED_TO edge to the episode's KG document, or if it has none to its GI."""
    kg = episode.document("kg")
    document = kg or episode.document("gi")
    assert document is not None

    def slug_for(node_id: str) -> str | None:
        # The KG schema requires a slug, and the GI schema forbids one.
        return topic_slug(node_id) if kg else None

    concept_id, concept_label = concept["id"], text_of(concept, "label")
    add_node(document, node(topic_id, "Topic", label=topic_labels(episode)[topic_id], slug=slug_for(topic_id)))
    add_node(document, node(concept_id, "Topic", label=concept_label, slug=slug_for(concept_id), is_concept=True))
    add_edge(document, topic_id, "RELATED_TO", concept_id)


def _concepts_by_topic_id(episode: Episode) -> dict[str, Json]:
    """Return the concepts that the episode's documents link its topics to already."""
    concepts_by_id = {}
    for document in episode.documents():
        for topic in nodes_of(document, "Topic"):
            if _is_concept(topic):
                concepts_by_id[topic["id"]] = topic
    concepts_by_topic = {}
    for document in episode.documents():
        for edge in document.get("edges", ()):
            if edge["type"] == "RELATED_TO" and edge["to"] in concepts_by_id:
                concepts_by_topic[edge["from"]] = concepts_by_id[edge["to"]]
    return concepts_by_topic


def _is_concept(topic: Json) -> bool:
    return bool(topic["properties"].get("is_concept"))
