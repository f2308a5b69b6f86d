"""What was said on a topic. Only `RELATED_TO` joins topics here, and no edge is used to rank."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from hygm_procedures.core.schema import KeyKind
from hygm_procedures.core.text import normalise
from hygm_procedures.core.times import parse_time
from hygm_procedures.corpus.claims import Place
from hygm_procedures.corpus.ids import bare
from hygm_procedures.corpus.rules import evidentiary
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.graph.protocol import Node, all_edges, incoming, targets

_UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Statement:
    """An insight with its quotes, in the order in which they were spoken."""

    insight: Node
    quotes: list[Node]
    episode: Node | None
    podcast: Node | None

    @property
    def moment(self) -> tuple[datetime, str, float, str]:
        published = _UNDATED
        with suppress(ValueError):
            published = parse_time(self.episode and self.episode.get("publish_date"))
        return published, str(self.insight.get("episode_id")), _start(self.quotes[0]), self.insight.get("id")


def named(corpus: Corpus, node_type: str, given: str) -> list[Node]:
    """The node with this id, or else all with this name, label or alias, which costs a walk."""
    if (node := corpus.find(corpus.key(Place(given)))) and node.get("node_type") == node_type:
        return [node]
    wanted = normalise(given)
    nodes = (node for node in corpus.walk(KeyKind.SHARED) if node.get("node_type") == node_type)
    return [node for node in nodes if wanted in map(normalise, _names(node))]


def statements(corpus: Corpus, topics: list[Node], speakers: list[Node] | None = None) -> list[Statement]:
    """The grounded insights about these topics or their concepts, oldest first. With speakers, theirs alone."""
    insights = {edge.start.id: edge.start for topic in _family(topics) for edge in incoming(topic, "ABOUT")}
    wanted = {node.id for node in speakers or ()}
    found = []
    for insight in insights.values():
        corpus.graph.check_abort()
        quotes = {edge.end.id: edge.end for edge in insight.out_edges() if edge.type in evidentiary()}
        said = [
            each for each in quotes.values() if speakers is None or wanted & {s.id for s in speakers_of(corpus, each)}
        ]
        if said and corpus.owns(insight) and insight.get("node_type") == "Insight":
            episode = _episode(corpus, insight)
            found.append(Statement(insight, sorted(said, key=_start), episode, episode and _podcast(corpus, episode)))
    return sorted(found, key=lambda each: each.moment)


def speakers_of(corpus: Corpus, quote: Node) -> list[Node]:
    """An edge counts for more than `speaker_id`, which real files often get wrong."""
    return list(targets(quote, "SPOKEN_BY")) or list(filter(None, [_shared(corpus, quote.get("speaker_id"))]))


def _family(topics: list[Node]) -> Iterable[Node]:
    def related(node: Node) -> list[Node]:
        return [end for edge in all_edges(node) if edge.type == "RELATED_TO" for end in (edge.start, edge.end)]

    concepts = {node.id: node for topic in topics for node in (topic, *related(topic)) if node.get("is_concept")}
    members = [node for concept in concepts.values() for node in related(concept) if not node.get("is_concept")]
    return {node.id: node for node in (*topics, *concepts.values(), *members)}.values()


def _episode(corpus: Corpus, insight: Node) -> Node | None:
    linked = next((edge.start for edge in incoming(insight, "HAS_INSIGHT")), None)
    return linked or _shared(corpus, f"episode:{bare(str(insight.get('episode_id')))}")


def _podcast(corpus: Corpus, episode: Node) -> Node | None:
    linked = (edge.start for edge in incoming(episode, "HAS_EPISODE"))
    return _shared(corpus, episode.get("podcast_id")) or min(linked, key=lambda node: str(node.get("id")), default=None)


def _shared(corpus: Corpus, node_id: object) -> Node | None:
    return corpus.find(corpus.key(Place(node_id))) if isinstance(node_id, str) else None


def _names(node: Node) -> list[str]:
    aliases = node.get("aliases")
    names = (*map(node.get, ("name", "label", "slug")), *(aliases if isinstance(aliases, tuple) else ()))
    return [name for name in names if isinstance(name, str)]


def _start(quote: Node) -> float:
    start = quote.get("timestamp_start_ms")
    return start if isinstance(start, int | float) else 0
