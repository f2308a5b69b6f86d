"""What the procedures yield. docs/procedures.md and docs/corpus.md explain each field."""

from datetime import datetime
from typing import Annotated, Any, Literal

from neo4j.time import Date, DateTime, Time
from pydantic import BaseModel, BeforeValidator, ConfigDict

from hygm_procedures.api.episodes import Layer
from hygm_procedures.api.spans import Stance
from hygm_procedures.core.ids import Id
from hygm_procedures.core.job_states import JobKind, JobState
from hygm_procedures.ontology.labels import Kind
from hygm_procedures.store.versions.versions import Status


def native(value: object) -> object:
    """The driver's times as Python's own."""
    return value.to_native() if isinstance(value, Date | DateTime | Time) else value


_Time = Annotated[datetime, BeforeValidator(native)]
_Value = Annotated[Any, BeforeValidator(native)]


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class Ingested(_Result):
    session_id: Id
    ontology_version: int
    turns: int
    skipped: int
    mentions: int
    entities: int
    relations: int
    dropped: dict[str, int]
    nonconformant_entities: int
    nonconformant_relations: int
    warnings: list[str]


class Extracted(_Result):
    head: str
    head_type: str
    relation: str | None
    tail: str | None
    tail_type: str | None
    confidence: float
    evidence: str | None
    stance: Stance | None
    value: _Value
    conformant: bool
    turn: int


class Evidence(_Result):
    text: str
    session_id: Id
    turn_id: Id
    role: str
    valid_at: _Time
    confidence: float


class Fact(_Result):
    head: str
    head_type: str
    head_id: str | None
    relation: str
    tail: str
    tail_type: str
    tail_id: str | None
    value: _Value
    value_end: _Value
    unit: str | None
    currency: str | None
    stance: Stance
    valid_at: _Time
    superseded: bool
    superseded_at: _Time | None
    confidence: float
    evidence: list[Evidence]
    cursor: str = ""


class Recalled(_Result):
    kind: Literal["fact", "turn"]
    text: str
    score: float
    valid_at: _Time
    superseded: bool
    superseded_at: _Time | None
    session_id: Id
    turn_id: Id
    role: str
    queued: int
    warnings: list[str]


class Reindexed(_Result):
    turns: int
    remaining: int


class Corrected(_Result):
    entity_id: str
    text: str


class Loaded(_Result):
    version: int
    status: Status
    changed: bool
    remaining: int
    warnings: list[str]


class OntologySource(_Result):
    version: int
    status: Status
    source: str


class Queued(_Result):
    job_id: str


class Job(Queued):
    """A watched message can have any value, or none, as its user or its session."""

    kind: JobKind
    state: JobState
    user_id: Any
    session_id: Any
    created_at: _Time
    attempts: int
    error: str | None


class Forgotten(_Result):
    sessions: int
    turns: int
    entities: int
    relations: int
    jobs: int
    remaining: int
    warnings: list[str]


class Entry(_Result):
    op: str
    kind: Kind
    label: str
    into: str | None = None
    detail: str | None = None


class Veto(_Result):
    op: str
    kind: Kind
    label: str
    into: str | None = None
    reason: str


class Proposed(_Result):
    version: int | None
    changelog: list[Entry]
    vetoed: list[Veto]


class Adopted(_Result):
    version: int
    previous: int
    relabelled_entities: int
    relabelled_relations: int
    remaining: int
    queued: int


class Rejected(_Result):
    version: int


class Relabelled(_Result):
    entities: int
    relations: int
    remaining: int


class Enforced(_Result):
    nonconformant_entities: int
    nonconformant_relations: int


class Version(_Result):
    version: int
    status: Status
    based_on: int | None
    name: str | None
    created_at: _Time | None
    node_types: int
    relation_types: int
    changelog: list[Entry]
    reason: str | None


class LabelCount(_Result):
    label: str
    count: int


class Violation(_Result):
    kind: Kind
    reason: str
    count: int
    samples: list[str]


class VersionUse(_Result):
    version: int
    sessions: int


class TopEntity(_Result):
    entity_id: str | None
    text: str
    entity_type: str
    degree: int


class Synonyms(_Result):
    relations: tuple[str, str]
    pairs: int
    share: float


class Report(_Result):
    version: int
    sessions: int
    turns: int
    entities: int
    relations: int
    entity_counts: list[LabelCount]
    relation_counts: list[LabelCount]
    nonconformant_entities: int
    nonconformant_relations: int
    violations: list[Violation]
    untyped_relations: int
    unused_types: list[str]
    sessions_by_version: list[VersionUse]
    top_entities: list[TopEntity]
    likely_synonyms: list[Synonyms]
    issues: list[str]


class LoadedArtifact(_Result):
    episode_id: str
    layer: Layer
    nodes: int
    edges: int
    migrated: bool
    changed: bool


class Exported(_Result):
    artifact: str


class ListedEpisode(_Result):
    episode_id: str
    layers: list[Layer]


class Removed(_Result):
    removed: bool


class CorpusReport(_Result):
    nodes: int
    edges: int
    node_counts: list[LabelCount]
    edge_counts: list[LabelCount]
    grounded: int
    ungrounded: int
    nonconformant_nodes: int
    nonconformant_edges: int
    issues: list[str]


class Statement(_Result):
    podcast_id: str | None
    podcast: str | None
    episode_id: str | None
    episode: str | None
    publish_date: str | None
    insight_id: str
    insight_type: str | None
    text: str | None
    quotes: list[dict[str, Any]]


class Check(_Result):
    check: str
    ok: bool
    detail: str


class Setting(_Result):
    name: str
    value: str
