"""The procedures that move between versions, and bring the data along."""

from pydantic import Field

from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core.errors import NotACandidateError, RejectedVersionError, StaleVersionError
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.jobs.job_nodes import add_job
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.versions import relabel_backlog
from hygm_procedures.store.versions.relabel import Relabelled, relabel_turns
from hygm_procedures.store.versions.versions import Version, Versions


class RelabelOptions(Options):
    limit: int | None = Field(default=None, ge=1)


def adopt(context: Context, user: object, version: int) -> list[Row]:
    memory, versions = context.open(user)
    previous, chosen = versions.adopted, versions.get(version)
    if chosen.status == "rejected":
        raise RejectedVersionError(f"version {version} was rejected; propose its changes again")
    if chosen.status == "candidate" and chosen.based_on != previous.number:
        raise StaleVersionError(
            f"version {version} builds on {chosen.based_on}, but {previous.number} is adopted now; "
            "propose its changes again"
        )
    done, queued = (Relabelled(), 0) if chosen.number == previous.number else move_to(context, memory, versions, chosen)
    return [
        {
            "version": chosen.number,
            "previous": previous.number,
            "relabelled_entities": done.entities,
            "relabelled_relations": done.relations,
            "remaining": relabel_backlog.remaining(memory),
            "queued": queued,
        }
    ]


def reject(context: Context, user: object, version: int, reason: str | None = None) -> list[Row]:
    _, versions = context.open(user)
    chosen = versions.get(version)
    if chosen.status == "candidate":
        versions.open_for_writing()
        versions.reject(chosen, reason)
    elif chosen.status != "rejected":
        raise NotACandidateError(f"version {version} is {chosen.status}; to undo it, adopt an earlier one")
    return [{"version": version}]


def relabel(context: Context, user: object, options: object = None) -> list[Row]:
    limit = RelabelOptions.of(options).limit
    memory, versions = context.open(user)
    done = _batch(memory, versions, limit, context.trash)
    return [{"entities": done.entities, "relations": done.relations, "remaining": relabel_backlog.remaining(memory)}]


def move_to(context: Context, memory: Memory, versions: Versions, version: Version) -> tuple[Relabelled, int]:
    """Adopts, and leaves the worker what is too much for one call. Also gives the number of sessions queued."""
    versions.open_for_writing()
    sessions = versions.delta_to_reextract(version)
    relabel_backlog.schedule(memory, versions.adopted.catalog, version.catalog)
    versions.move_adopted(version)
    done = _batch(memory, versions, None, context.trash)
    if relabel_backlog.remaining(memory):
        add_job(context.graph, "relabel", memory.names.user_id)
    for session in sessions:
        add_job(context.graph, "reextract", memory.names.user_id, session_id=session.get("session_id"))
    return done, len(sessions)


def _batch(memory: Memory, versions: Versions, limit: int | None, trash: Trash) -> Relabelled:
    if not relabel_backlog.remaining(memory):
        return Relabelled()
    versions.open_for_writing()
    turns = relabel_backlog.take(memory, limit or memory.settings.relabel_batch)
    return relabel_turns(memory, versions.vocabulary(), turns, trash)
