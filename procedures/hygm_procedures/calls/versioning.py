"""The procedures that make a candidate."""

from collections.abc import Mapping
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from hygm_procedures.calls.adopting import move_to
from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidArgumentError, validation_problems
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology import aggregation, sources
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.diff import diff
from hygm_procedures.ontology.supply import digest, supply
from hygm_procedures.ontology.syntax import Syntax
from hygm_procedures.store.versions import relabel_backlog

_CHANGES = TypeAdapter(list[Change])


class LoadOptions(Options):
    adopt: bool = True
    replace: bool = False
    format: Syntax | None = None
    classes: tuple[str, ...] | None = None
    properties: tuple[str, ...] | None = None


class ProposeOptions(Options):
    name: str | None = None


def load_ontology(context: Context, user: object, source: str, options: object = None) -> list[Row]:
    chosen = LoadOptions.of(options)
    draft = sources.read(source, chosen.format, chosen.classes, chosen.properties)
    memory, versions = context.open(user)
    base, latest, loaded = versions.adopted, versions.latest, digest(draft.model)
    catalog = supply(base.catalog, draft.model, keep_learned=not chosen.replace)
    if base.digest == loaded and not (chosen.replace and base.catalog.learned):
        version = base
    elif (latest.status, latest.based_on, latest.digest) == ("candidate", base.number, loaded) and (
        latest.catalog.to_json() == catalog.to_json()
    ):
        version = latest
    else:
        versions.open_for_writing()
        version = versions.add_candidate(catalog, diff(base.catalog, catalog), loaded)
    if chosen.adopt and version.number != base.number:
        move_to(context, memory, versions, version)
    return [
        {
            "version": version.number,
            "status": versions.get(version.number).status,
            "changed": (versions.adopted.number, versions.latest.number) != (base.number, latest.number),
            "remaining": relabel_backlog.remaining(memory),
            "warnings": [*draft.warnings, *aggregation.size_warnings(version.catalog.active, memory.bounds())],
        }
    ]


def propose(context: Context, user: object, changes: object, options: object = None) -> list[Row]:
    size = len(changes) if isinstance(changes, list | tuple) else 0
    limits.check(size, limits.CHANGES, "the number of changes", "propose fewer, or load an ontology")
    chosen, checked = ProposeOptions.of(options), _changes(changes)
    memory, versions = context.open(user)
    base = versions.adopted
    outcome = aggregation.propose(base.catalog, checked, memory.bounds())
    number = None
    if outcome.changelog:
        versions.open_for_writing()
        number = versions.add_candidate(outcome.catalog, outcome.changelog, base.digest, chosen.name).number
    vetoed = [
        {"op": change.op, "kind": change.kind, "label": change.label, "into": change.into or None, "reason": reason}
        for change, reason in outcome.vetoed
    ]
    return [{"version": number, "changelog": list(map(asdict, outcome.changelog)), "vetoed": vetoed}]


def configure(context: Context, user: object, bounds: object = None) -> list[Row]:
    memory, versions = context.open(user)
    if isinstance(bounds, Mapping) and bounds:
        own = {name: value for name, value in {**memory.own_bounds(), **bounds}.items() if value is not None}
        try:
            checked = Bounds.model_validate(own)
        except ValidationError as error:
            raise InvalidArgumentError(*validation_problems(error, "bounds")) from None
        versions.open_for_writing()
        memory.set(bounds=checked.model_dump_json(exclude_unset=True))
    return [memory.bounds().model_dump()]


def _changes(given: object) -> list[Change]:
    if isinstance(given, list | tuple):
        given = [
            {k: v for k, v in each.items() if v is not None} if isinstance(each, Mapping) else each for each in given
        ]
    try:
        return _CHANGES.validate_python(given)
    except ValidationError as error:
        raise InvalidArgumentError(*validation_problems(error, "changes")) from None
