"""The procedures that move a corpus's files in and out, and answer questions about it."""

import json

from hygm_procedures.api.episodes import LAYERS
from hygm_procedures.api.procedures.conformance import label_counts
from hygm_procedures.api.procedures.corpus import (
    CorpusReport,
    EnrichedEpisode,
    Exported,
    ListedEpisode,
    LoadedArtifact,
    LoadOptions,
    Removed,
    ReportOptions,
    StatementRow,
    StoredEpisode,
)
from hygm_procedures.calls.context import Context
from hygm_procedures.core.errors import InvalidArgumentError, StaleOutputError, UnknownEpisodeError
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.corpus.artifacts import read_artifact
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.exporting import exported
from hygm_procedures.corpus.migration import migrate
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.corpus.edits import as_edited
from hygm_procedures.store.corpus.questions import Statement, named, speakers_of, statements
from hygm_procedures.store.corpus.survey import survey
from hygm_procedures.store.corpus.writer import write_episode
from hygm_procedures.store.graph.protocol import Node

_QUOTE_PROPERTIES = ("id", "text", "char_start", "char_end", "timestamp_start_ms", "timestamp_end_ms")


def load(context: Context, corpus: object, artifact: object, options: object = None) -> LoadedArtifact:
    options = LoadOptions.of(options)
    file = read_artifact(artifact)
    migrated = migrate(file, strict=options.strict)
    corpus = context.open_corpus(corpus)
    episode_id = file.document["episode_id"]
    record = corpus.record(episode_id)
    before = as_edited(corpus, record) if record else Episode(episode_id=episode_id)

    episode = before.loading(file.layer, file.document)
    if options.transcript is not None:
        episode = episode.replace(transcript=options.transcript)
    if options.segments is not None:
        episode = episode.replace(segments=options.segments)
    # Its files may spell the id with and without a prefix. Taking the lowest makes their order irrelevant.
    lowest_id = min(document["episode_id"] for document in episode.documents())
    write_episode(corpus, episode.replace(episode_id=lowest_id))
    return LoadedArtifact(
        episode_id=episode_id,
        layer=file.layer,
        nodes=len(file.document.get("nodes") or file.document.get("identities", ())),
        edges=len(file.document.get("edges", ())),
        migrated=migrated,
        changed=episode != before,
    )


def export(context: Context, corpus: object, episode_id: str, layer: str) -> Exported:
    if layer not in LAYERS:
        raise InvalidArgumentError(f"layer must be one of {', '.join(LAYERS)}")
    document = exported(_find_episode(context.open_corpus(corpus), episode_id), layer)
    if document is None:
        raise UnknownEpisodeError(f"no {layer} file has been loaded for {episode_id!r}; see corpus.episodes")
    text = json.dumps(document, ensure_ascii=False, indent=2)
    # Only half a surrogate pair cannot be encoded, and this writes it as its JSON escape.
    return Exported(artifact=text.encode(errors="backslashreplace").decode())


def episodes(context: Context, corpus: object) -> list[ListedEpisode]:
    records = sorted(context.open_corpus(corpus).walk(KeyKind.RECORD), key=lambda record: record.get("rank"))
    return [ListedEpisode(episode_id=record.get("episode_id"), layers=record.get("layers")) for record in records]


def remove(context: Context, corpus: object, episode_id: str) -> Removed:
    corpus = context.open_corpus(corpus)
    if corpus.record(episode_id) is None:
        return Removed(removed=False)
    write_episode(corpus, Episode(episode_id=episode_id))  # An episode with no files leaves nothing in the graph.
    return Removed(removed=True)


def read_episode(context: Context, corpus: object, episode_id: str) -> StoredEpisode:
    return StoredEpisode(episode=_find_episode(context.open_corpus(corpus), episode_id).as_text())


def enrich_episode(
    context: Context, corpus: object, episode_id: str, fingerprint: str, enriched: str
) -> EnrichedEpisode:
    corpus = context.open_corpus(corpus)
    episode = _find_episode(corpus, episode_id)
    if episode.fingerprint() != fingerprint:
        raise StaleOutputError(f"{episode_id!r} changed while it was being enriched; enrich the corpus again")
    files = [read_artifact(document) for document in json.loads(enriched)]
    write_episode(corpus, episode.replace(enriched={file.layer: file.document for file in files}))
    return EnrichedEpisode(episode_id=episode_id)


def _find_episode(corpus: Corpus, episode_id: str) -> Episode:
    record = corpus.record(episode_id)
    if record is None:
        raise UnknownEpisodeError(f"the corpus {corpus.name!r} has no episode {episode_id!r}; see corpus.episodes")
    return as_edited(corpus, record)


def report(context: Context, corpus: object, options: object = None) -> CorpusReport:
    limit = ReportOptions.of(options).limit
    totals = survey(context.open_corpus(corpus))
    issues = totals.issues[:limit]
    if len(totals.issues) > limit:
        issues.append(f"and {len(totals.issues) - limit} more; raise the option limit")
    return CorpusReport(
        nodes=totals.nodes.total(),
        edges=totals.edges.total(),
        node_counts=label_counts(totals.nodes),
        edge_counts=label_counts(totals.edges),
        grounded=totals.grounded[True],
        ungrounded=totals.grounded[False],
        nonconformant_nodes=totals.nonconformant["nodes"],
        nonconformant_edges=totals.nonconformant["edges"],
        issues=issues,
    )


def positions(context: Context, corpus: object, person: str, topic: str) -> list[StatementRow]:
    corpus = context.open_corpus(corpus)
    topic_nodes, person_nodes = named(corpus, "Topic", topic), named(corpus, "Person", person)
    return [_statement_row(corpus, statement) for statement in statements(corpus, topic_nodes, person_nodes)]


def across_shows(context: Context, corpus: object, topic: str) -> list[StatementRow]:
    corpus = context.open_corpus(corpus)
    rows = [_statement_row(corpus, statement) for statement in statements(corpus, named(corpus, "Topic", topic))]
    return sorted(rows, key=lambda row: row.podcast_id or "")


def _statement_row(corpus: Corpus, statement: Statement) -> StatementRow:
    insight, episode, podcast = statement.insight, statement.episode, statement.podcast
    return StatementRow(
        podcast_id=_text_property(podcast, "id") or _text_property(episode, "podcast_id"),
        podcast=_text_property(podcast, "title"),
        episode_id=_text_property(insight, "episode_id"),
        episode=_text_property(episode, "title"),
        publish_date=_text_property(episode, "publish_date"),
        insight=insight,
        insight_id=insight.get("id"),
        insight_type=_text_property(insight, "insight_type"),
        text=_text_property(insight, "text"),
        quotes=[_quote_as_map(corpus, quote) for quote in statement.quotes],
    )


def _quote_as_map(corpus: Corpus, quote: Node) -> dict[str, object]:
    speaker = next(iter(speakers_of(corpus, quote)), None)
    return {name: quote.get(name) for name in _QUOTE_PROPERTIES} | {"speaker": _text_property(speaker, "name")}


def _text_property(node: Node | None, name: str) -> str | None:
    """Return a property as text, since an untidy file may give it any type, or None if it or the node is missing."""
    if node is None or node.get(name) is None:
        return None
    return str(node.get(name))
