"""The procedures that answer questions about a corpus."""

from pydantic import Field

from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.calls.reporting import label_counts
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.corpus.questions import Statement, named, speakers_of, statements
from hygm_procedures.store.corpus.survey import survey
from hygm_procedures.store.graph.protocol import Node

_OF_A_QUOTE = ("id", "text", "char_start", "char_end", "timestamp_start_ms", "timestamp_end_ms")


class ReportOptions(Options):
    limit: int = Field(default=1000, ge=0)


def report(context: Context, corpus: object, options: object = None) -> list[Row]:
    limit, found = ReportOptions.of(options).limit, survey(context.corpus(corpus))
    more = len(found.issues) - limit
    return [
        {
            "nodes": found.nodes.total(),
            "edges": found.edges.total(),
            "node_counts": label_counts(found.nodes),
            "edge_counts": label_counts(found.edges),
            "grounded": found.grounded[True],
            "ungrounded": found.grounded[False],
            "nonconformant_nodes": found.nonconformant["nodes"],
            "nonconformant_edges": found.nonconformant["edges"],
            "issues": found.issues[:limit] + [f"and {more} more; raise the option limit"] * (more > 0),
        }
    ]


def positions(context: Context, corpus: object, person: str, topic: str) -> list[Row]:
    opened = context.corpus(corpus)
    found = statements(opened, named(opened, "Topic", topic), named(opened, "Person", person))
    return [_row(opened, each) for each in found]


def across_shows(context: Context, corpus: object, topic: str) -> list[Row]:
    opened = context.corpus(corpus)
    rows = [_row(opened, each) for each in statements(opened, named(opened, "Topic", topic))]
    return sorted(rows, key=lambda row: row["podcast_id"] or "")


def _row(corpus: Corpus, statement: Statement) -> Row:
    insight, episode, podcast = statement.insight, statement.episode, statement.podcast
    return {
        "podcast_id": _text(podcast, "id") or _text(episode, "podcast_id"),
        "podcast": _text(podcast, "title"),
        "episode_id": _text(insight, "episode_id"),
        "episode": _text(episode, "title"),
        "publish_date": _text(episode, "publish_date"),
        "insight": insight,
        "insight_id": insight.get("id"),
        "insight_type": _text(insight, "insight_type"),
        "text": _text(insight, "text"),
        "quotes": [
            {name: quote.get(name) for name in _OF_A_QUOTE}
            | {"speaker": next((_text(each, "name") for each in speakers_of(corpus, quote)), None)}
            for quote in statement.quotes
        ],
    }


def _text(node: Node | None, name: str) -> str | None:
    value = node and node.get(name)
    return None if value is None else str(value)
