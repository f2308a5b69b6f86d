"""The declarations of `corpus.*`, and of the two procedures behind `hygm corpus enrich`."""

from typing import Any

from pydantic import Field

from hygm_procedures.api.episodes import Layer, Segment
from hygm_procedures.api.procedures.conformance import LabelCount
from hygm_procedures.api.procedures.declaration import NodeField, Options, Procedure, Result
from hygm_procedures.core.text import Text

__all__ = ["CorpusReport", "Exported", "ListedEpisode", "LoadedArtifact", "Removed", "Statement"]


class LoadOptions(Options):
    strict: bool = False
    transcript: Text | None = None
    segments: list[Segment] | None = None


class LoadedArtifact(Result):
    episode_id: str
    layer: Layer
    nodes: int
    edges: int
    migrated: bool
    changed: bool


LOAD = Procedure("corpus.load", LoadedArtifact, LoadOptions, writes_memory=True)


class Exported(Result):
    artifact: str


EXPORT = Procedure("corpus.export", Exported)


class ListedEpisode(Result):
    episode_id: str
    layers: list[Layer]


EPISODES = Procedure("corpus.episodes", ListedEpisode)


class Removed(Result):
    removed: bool


REMOVE = Procedure("corpus.remove", Removed, writes_memory=True)


class ReportOptions(Options):
    limit: int = Field(default=1000, ge=0)


class CorpusReport(Result):
    nodes: int
    edges: int
    node_counts: list[LabelCount]
    edge_counts: list[LabelCount]
    grounded: int
    ungrounded: int
    nonconformant_nodes: int
    nonconformant_edges: int
    issues: list[str]


REPORT = Procedure("corpus.report", CorpusReport, ReportOptions)


class Statement(Result):
    """An insight, with where it was said and the quotes that support it."""

    podcast_id: str | None
    podcast: str | None
    episode_id: str | None
    episode: str | None
    publish_date: str | None
    insight_id: str
    insight_type: str | None
    text: str | None
    quotes: list[dict[str, Any]]


class StatementRow(Statement):
    insight: NodeField


POSITIONS = Procedure("corpus.positions", Statement, row_with_nodes=StatementRow)
ACROSS_SHOWS = Procedure("corpus.across_shows", Statement, row_with_nodes=StatementRow)


class StoredEpisode(Result):
    """All that is stored about an episode, as JSON text."""

    episode: str


class EnrichedEpisode(Result):
    episode_id: str


READ_EPISODE = Procedure("hygm_worker.read_episode", StoredEpisode)
ENRICH_EPISODE = Procedure("hygm_worker.enrich_episode", EnrichedEpisode, writes_memory=True)
