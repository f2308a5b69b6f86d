"""The declarations of `ontology_report` and `enforce`."""

from collections import Counter

from pydantic import Field

from hygm_procedures.api.procedures.declaration import Options, Procedure, Result
from hygm_procedures.core.ids import GivenId
from hygm_procedures.ontology.labels import Kind

__all__ = ["Enforced", "LabelCount", "Report", "Synonyms", "TopEntity", "VersionUse", "Violation"]


class ReportOptions(Options):
    sessions: tuple[GivenId, ...] | None = None
    limit: int = Field(default=10, ge=0)


class LabelCount(Result):
    label: str
    count: int


def label_counts(counts: Counter[str]) -> list[LabelCount]:
    """Return the counts, largest first. They are a list because Memgraph never frees the keys of a stored map."""
    labels = sorted(counts, key=lambda label: (-counts[label], label))
    return [LabelCount(label=label, count=counts[label]) for label in labels]


class Violation(Result):
    kind: Kind
    reason: str
    count: int
    samples: list[str]


class VersionUse(Result):
    version: int
    sessions: int


class TopEntity(Result):
    entity_id: str | None
    text: str
    entity_type: str
    degree: int


class Synonyms(Result):
    relations: tuple[str, str]
    pairs: int
    share: float


class Report(Result):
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


ONTOLOGY_REPORT = Procedure("hygm.ontology_report", Report, ReportOptions)


class EnforceOptions(Options):
    sessions: tuple[GivenId, ...] | None = None


class Enforced(Result):
    nonconformant_entities: int
    nonconformant_relations: int


ENFORCE = Procedure("hygm.enforce", Enforced, EnforceOptions, writes_memory=True)
