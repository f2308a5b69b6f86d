"""The declarations of the procedures that read, make and adopt ontology versions."""

from typing import Literal

from pydantic import Field

from hygm_procedures.api.export_format import VersionStatus
from hygm_procedures.api.procedures.declaration import Options, Procedure, Result, TimeField
from hygm_procedures.ontology.labels import Kind
from hygm_procedures.ontology.syntax import Syntax

__all__ = ["Adopted", "Entry", "Loaded", "OntologySource", "Proposed", "Rejected", "Relabelled", "Version", "Veto"]


class OntologyOptions(Options):
    version: int | None = None
    format: Literal["yaml", "json", "turtle"] = "yaml"


class OntologySource(Result):
    version: int
    status: VersionStatus
    source: str


ONTOLOGY = Procedure("hygm.ontology", OntologySource, OntologyOptions)


class Entry(Result):
    """One line of a changelog."""

    op: str
    kind: Kind
    label: str
    into: str | None = None
    detail: str | None = None


class Version(Result):
    version: int
    status: VersionStatus
    based_on: int | None
    name: str | None
    created_at: TimeField | None
    node_types: int
    relation_types: int
    changelog: list[Entry]
    reason: str | None


VERSIONS = Procedure("hygm.versions", Version)
DIFF = Procedure("hygm.diff", Entry)


class LoadOptions(Options):
    adopt: bool = True
    replace: bool = False
    format: Syntax | None = None
    classes: tuple[str, ...] | None = None
    properties: tuple[str, ...] | None = None


class Loaded(Result):
    version: int
    status: VersionStatus
    changed: bool
    remaining: int
    warnings: list[str]


LOAD_ONTOLOGY = Procedure("hygm.load_ontology", Loaded, LoadOptions, writes_memory=True)


class ProposeOptions(Options):
    name: str | None = None


class Veto(Result):
    """A proposed change that was refused, and why."""

    op: str
    kind: Kind
    label: str
    into: str | None = None
    reason: str


class Proposed(Result):
    version: int | None
    changelog: list[Entry]
    vetoed: list[Veto]


PROPOSE = Procedure("hygm.propose", Proposed, ProposeOptions, writes_memory=True)


class Adopted(Result):
    version: int
    previous: int
    relabelled_entities: int
    relabelled_relations: int
    remaining: int
    queued: int


ADOPT = Procedure("hygm.adopt", Adopted, writes_memory=True, deletes=True)


class Rejected(Result):
    version: int


REJECT = Procedure("hygm.reject", Rejected, writes_memory=True)


class RelabelOptions(Options):
    limit: int | None = Field(default=None, ge=1)


class Relabelled(Result):
    entities: int
    relations: int
    remaining: int


RELABEL = Procedure("hygm.relabel", Relabelled, RelabelOptions, writes_memory=True, deletes=True)
