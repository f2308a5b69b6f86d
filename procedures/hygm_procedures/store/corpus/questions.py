"""Finds what was said on a topic in a corpus.

Only `RELATED_TO` edges join topics here. Results are in time order, and no edge is used to rank them.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.core.text import normalise
from hygm_procedures.core.times import parse_time
from hygm_procedures.corpus.claims import NodeRef
from hygm_procedures.corpus.ids import bare
from hygm_procedures.corpus.rules import evidence_edge_types
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.graph.protocol import Node, all_edges, incoming, targets

_UNDATED = datetime.max.replace(tzinfo=UTC)
"""The time of an episode without a valid date, which sorts after all others."""


@dataclass(frozen=True)
class Statement:
    """An insight with its quotes, in the order in which they were spoken."""

    insight: Node
    quotes: list[Node]
    episode: Node | None
    podcast: Node | None


def named(corpus: Corpus, node_type: str, id_or_name: str) -> list[Node]:
    """Return the shared node of this type with this id, or else all those with this name, label, slug or alias.

    A search by name reads every shared node of the corpus.
    """
    node_with_id = _find_shared(corpus, id_or_name)
    if node_with_id and node_with_id.get("node_type") == node_type:
        return [node_with_id]
    wanted_name = normalise(id_or_name)
    return [
        node
        for node in corpus.walk(KeyKind.SHARED)
        if node.get("node_type") == node_type and wanted_name in _normalised_names(node)
    ]


def statements(corpus: Corpus, topics: list[Node], speakers: list[Node] | None = None) -> list[Statement]:
    """Return the grounded insights about these topics or their concepts, oldest first.

    If `speakers` is given, only their quotes count.
    """
    insights: dict[int, Node] = {}
    for topic in _with_related_topics(topics):
        for edge in incoming(topic, "ABOUT"):
            insights[edge.start.id] = edge.start

    results = []
    for insight in insights.values():
        corpus.graph.check_abort()
        quotes = _quotes_of(corpus, insight, speakers)
        if quotes and corpus.owns(insight) and insight.get("node_type") == "Insight":
            episode = _episode_of(corpus, insight)
            podcast = _podcast_of(corpus, episode) if episode else None
            results.append(Statement(insight, quotes, episode, podcast))
    return sorted(results, key=_time_order)


def speakers_of(corpus: Corpus, quote: Node) -> list[Node]:
    """Return who said a quote. `SPOKEN_BY` edges come before `speaker_id`, which real files often get wrong."""
    if speakers := list(targets(quote, "SPOKEN_BY")):
        return speakers
    speaker = _find_shared(corpus, quote.get("speaker_id"))
    return [speaker] if speaker else []


def _quotes_of(corpus: Corpus, insight: Node, speakers: list[Node] | None) -> list[Node]:
    """Return the quotes that support an insight, in spoken order. If `speakers` is given, return only theirs."""
    quotes_by_id = {edge.end.id: edge.end for edge in insight.out_edges() if edge.type in evidence_edge_types()}
    quotes = list(quotes_by_id.values())
    if speakers is not None:
        quotes = [quote for quote in quotes if _is_spoken_by(corpus, quote, speakers)]
    return sorted(quotes, key=_start_time)


def _is_spoken_by(corpus: Corpus, quote: Node, speakers: list[Node]) -> bool:
    speaker_ids = {speaker.id for speaker in speakers}
    return any(speaker.id in speaker_ids for speaker in speakers_of(corpus, quote))


def _time_order(statement: Statement) -> tuple[datetime, str, float, str]:
    """Return a sort key: the episode's date, the episode, the start of the first quote, and the insight's id."""
    publish_date = statement.episode.get("publish_date") if statement.episode else None
    try:
        published = parse_time(publish_date)
    except ValueError:
        published = _UNDATED
    insight = statement.insight
    return published, str(insight.get("episode_id")), _start_time(statement.quotes[0]), insight.get("id")


def _with_related_topics(topics: list[Node]) -> list[Node]:
    """Return the topics, the concepts that they belong to, and the other topics of those concepts, each once.

    A concept is a topic that groups others, with a `RELATED_TO` edge to each of them.
    """
    concepts: dict[int, Node] = {}
    for topic in topics:
        for node in (topic, *_related_nodes(topic)):
            if node.get("is_concept"):
                concepts[node.id] = node
    nodes_by_id = {topic.id: topic for topic in topics} | concepts
    for concept in concepts.values():
        for node in _related_nodes(concept):
            if not node.get("is_concept"):
                nodes_by_id[node.id] = node
    return list(nodes_by_id.values())


def _related_nodes(node: Node) -> list[Node]:
    """Return both ends of each `RELATED_TO` edge of the node, so the node itself is among them."""
    ends = []
    for edge in all_edges(node):
        if edge.type == "RELATED_TO":
            ends += [edge.start, edge.end]
    return ends


def _episode_of(corpus: Corpus, insight: Node) -> Node | None:
    """Return the episode that has an edge to the insight, or else the one that its `episode_id` names."""
    for edge in incoming(insight, "HAS_INSIGHT"):
        return edge.start
    episode_id = bare(str(insight.get("episode_id")))
    return _find_shared(corpus, f"episode:{episode_id}")


def _podcast_of(corpus: Corpus, episode: Node) -> Node | None:
    """Return the podcast that the episode's `podcast_id` names, or else the first by id that has an edge to it."""
    if podcast := _find_shared(corpus, episode.get("podcast_id")):
        return podcast
    linked_podcasts = [edge.start for edge in incoming(episode, "HAS_EPISODE")]
    return min(linked_podcasts, key=lambda node: str(node.get("id")), default=None)


def _find_shared(corpus: Corpus, node_id: object) -> Node | None:
    """Return the shared node with this id. The id may come from a file's property, so it need not be text."""
    if not isinstance(node_id, str):
        return None
    return corpus.find(corpus.key(NodeRef(node_id)))


def _normalised_names(node: Node) -> list[str]:
    names = [node.get("name"), node.get("label"), node.get("slug")]
    aliases = node.get("aliases")
    if isinstance(aliases, tuple):
        names.extend(aliases)
    return [normalise(name) for name in names if isinstance(name, str)]


def _start_time(quote: Node) -> float:
    """Return when the quote starts in its episode, in milliseconds, or 0 if that is not known."""
    start = quote.get("timestamp_start_ms")
    return start if isinstance(start, int | float) else 0
