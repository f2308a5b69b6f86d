"""The procedures that read, make and adopt ontology versions."""

import json
from collections.abc import Mapping
from dataclasses import asdict

import yaml
from pydantic import TypeAdapter, ValidationError

from hygm_procedures.api.jobs import ReextractPayload, RelabelPayload
from hygm_procedures.api.procedures.ontology import (
    Adopted,
    Entry,
    Loaded,
    LoadOptions,
    OntologyOptions,
    OntologySource,
    Proposed,
    ProposeOptions,
    Rejected,
    Relabelled,
    RelabelOptions,
    Veto,
)
from hygm_procedures.api.procedures.ontology import Version as VersionSummary
from hygm_procedures.calls.context import Context
from hygm_procedures.core import limits
from hygm_procedures.core.errors import (
    InvalidArgumentError,
    NotACandidateError,
    RejectedVersionError,
    StaleVersionError,
    validation_problems,
)
from hygm_procedures.ontology import aggregation, sources
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.diff import diff as diff_catalogs
from hygm_procedures.ontology.supply import digest, supply
from hygm_procedures.store.jobs.job_nodes import queue_job
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.stored_nodes import StoredSession
from hygm_procedures.store.versions import relabel_backlog
from hygm_procedures.store.versions.relabel import relabel_turns
from hygm_procedures.store.versions.versions import Version, Versions

_CHANGES = TypeAdapter(list[Change])


def ontology(context: Context, user: object, options: object = None) -> OntologySource:
    options = OntologyOptions.of(options)
    _, user_versions = context.open(user)
    version = user_versions.get_or_adopted(options.version)
    document = version.catalog.active.as_document()
    if options.format == "turtle":
        from hygm_procedures.ontology.owl import to_turtle  # It needs rdflib, which is optional.

        source = to_turtle(version.catalog.active)
    elif options.format == "json":
        source = json.dumps(document, ensure_ascii=False, indent=2)
    else:
        source = yaml.safe_dump(document, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110)
    return OntologySource(version=version.number, status=version.status, source=source)


def versions(context: Context, user: object) -> list[VersionSummary]:
    _, user_versions = context.open(user)
    rows = []
    for number in range(user_versions.latest.number + 1):
        context.graph.check_abort()
        rows.append(_summary(user_versions.get(number)))
    return rows


def _summary(version: Version) -> VersionSummary:
    """Return a version's row. A user who has never been written to has a version 0 that has no node."""
    properties = version.node.properties() if version.node else {"name": version.catalog.known.name}
    return VersionSummary(
        version=version.number,
        status=version.status,
        based_on=version.based_on,
        name=properties.get("name"),
        created_at=properties.get("created_at"),
        node_types=len(version.catalog.active.entity_types),
        relation_types=len(version.catalog.active.relation_types),
        changelog=json.loads(properties.get("changelog") or "[]"),
        reason=json.loads(properties.get("report") or "{}").get("reason"),
    )


def diff(context: Context, user: object, a: int, b: int) -> list[Entry]:
    _, user_versions = context.open(user)
    changes = diff_catalogs(user_versions.get(a).catalog, user_versions.get(b).catalog)
    return [Entry(**asdict(change)) for change in changes]


def load_ontology(context: Context, user: object, source: str, options: object = None) -> Loaded:
    """Store the ontology as the next version, unless it is already adopted or is the latest candidate."""
    options = LoadOptions.of(options)
    draft = sources.read(source, options.format, options.classes, options.properties)
    memory, user_versions = context.open(user)
    adopted, latest = user_versions.adopted, user_versions.latest
    source_digest = digest(draft.model)
    catalog = supply(adopted.catalog, draft.model, keep_learned=not options.replace)

    drops_learned_types = options.replace and adopted.catalog.learned
    if adopted.digest == source_digest and not drops_learned_types:
        version = adopted
    elif _is_same_candidate(latest, adopted, source_digest, catalog):
        version = latest
    else:
        user_versions.open_for_writing()
        version = user_versions.add_candidate(catalog, diff_catalogs(adopted.catalog, catalog), source_digest)
    if options.adopt and version.number != adopted.number:
        adopt_version(context, memory, user_versions, version)

    return Loaded(
        version=version.number,
        status=user_versions.get(version.number).status,
        changed=user_versions.adopted.number != adopted.number or user_versions.latest.number != latest.number,
        remaining=relabel_backlog.remaining(memory),
        warnings=[*draft.warnings, *aggregation.size_warnings(version.catalog.active, memory.bounds())],
    )


def _is_same_candidate(version: Version, adopted: Version, source_digest: str, catalog: Catalog) -> bool:
    """Tell whether loading the same source on top of the adopted version has already made this candidate."""
    return (
        version.status == "candidate"
        and version.based_on == adopted.number
        and version.digest == source_digest
        and version.catalog.to_json() == catalog.to_json()
    )


def propose(context: Context, user: object, changes: object, options: object = None) -> Proposed:
    if isinstance(changes, list | tuple):
        limits.check(len(changes), limits.CHANGES, "the number of changes", "propose fewer, or load an ontology")
    options = ProposeOptions.of(options)
    parsed_changes = _parse_changes(changes)
    memory, user_versions = context.open(user)
    adopted = user_versions.adopted
    outcome = aggregation.propose(adopted.catalog, parsed_changes, memory.bounds())
    number = None
    if outcome.changelog:
        user_versions.open_for_writing()
        number = user_versions.add_candidate(outcome.catalog, outcome.changelog, adopted.digest, options.name).number
    vetoed = [
        Veto(op=change.op, kind=change.kind, label=change.label, into=change.into or None, reason=reason)
        for change, reason in outcome.vetoed
    ]
    return Proposed(version=number, changelog=[Entry(**asdict(change)) for change in outcome.changelog], vetoed=vetoed)


def _parse_changes(changes: object) -> list[Change]:
    if isinstance(changes, list | tuple):
        changes = [_without_nulls(change) if isinstance(change, Mapping) else change for change in changes]
    try:
        return _CHANGES.validate_python(changes)
    except ValidationError as error:
        raise InvalidArgumentError(*validation_problems(error, "changes")) from None


def _without_nulls(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def adopt(context: Context, user: object, version: int) -> Adopted:
    memory, user_versions = context.open(user)
    previous, target = user_versions.adopted, user_versions.get(version)
    if target.status == "rejected":
        raise RejectedVersionError(f"version {version} was rejected; propose its changes again")
    if target.status == "candidate" and target.based_on != previous.number:
        raise StaleVersionError(
            f"version {version} builds on {target.based_on}, but {previous.number} is adopted now; "
            "propose its changes again"
        )
    if target.number != previous.number:
        return adopt_version(context, memory, user_versions, target)
    return Adopted(
        version=version,
        previous=version,
        relabelled_entities=0,
        relabelled_relations=0,
        remaining=relabel_backlog.remaining(memory),
        queued=0,
    )


def adopt_version(context: Context, memory: Memory, user_versions: Versions, version: Version) -> Adopted:
    """Adopt a version and relabel one batch. The rest, and extracting sessions again, are queued for the worker."""
    user_versions.open_for_writing()
    previous = user_versions.adopted
    sessions = user_versions.delta_to_reextract(version)
    relabel_backlog.schedule(memory, previous.catalog, version.catalog)
    user_versions.move_adopted(version)
    batch = relabel_batch(context, memory, user_versions, memory.settings.relabel_batch)
    if batch.remaining:
        queue_job(context.graph, memory.names.user_id, RelabelPayload())
    for session in sessions:
        queue_job(context.graph, memory.names.user_id, ReextractPayload(StoredSession(session).session_id))
    return Adopted(
        version=version.number,
        previous=previous.number,
        relabelled_entities=batch.entities,
        relabelled_relations=batch.relations,
        remaining=batch.remaining,
        queued=len(sessions),
    )


def reject(context: Context, user: object, version: int, reason: str | None = None) -> Rejected:
    _, user_versions = context.open(user)
    target = user_versions.get(version)
    if target.status == "candidate":
        user_versions.open_for_writing()
        user_versions.reject(target, reason)
    elif target.status != "rejected":
        raise NotACandidateError(f"version {version} is {target.status}; to undo it, adopt an earlier one")
    return Rejected(version=version)


def relabel(context: Context, user: object, options: object = None) -> Relabelled:
    limit = RelabelOptions.of(options).limit or context.settings.relabel_batch
    memory, user_versions = context.open(user)
    return relabel_batch(context, memory, user_versions, limit)


def relabel_batch(context: Context, memory: Memory, user_versions: Versions, limit: int) -> Relabelled:
    """Relabel the next turns of an unfinished walk, if there is one."""
    if not relabel_backlog.remaining(memory):
        return Relabelled(entities=0, relations=0, remaining=0)
    user_versions.open_for_writing()
    turns = relabel_backlog.next_batch(memory, limit)
    counts = relabel_turns(memory, user_versions.vocabulary(), turns, context.trash)
    return Relabelled(entities=counts.entities, relations=counts.relations, remaining=relabel_backlog.remaining(memory))
