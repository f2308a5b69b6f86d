"""The start and the end of a derivation run. The worker does what lies between."""

from hygm_procedures.api.derivation_runs import Delta, DeltaSession, RunResult
from hygm_procedures.calls.adopting import move_to
from hygm_procedures.calls.context import Context, Row
from hygm_procedures.core.errors import StaleOutputError
from hygm_procedures.core.schema import REVISION
from hygm_procedures.ontology.aggregation import aggregate
from hygm_procedures.store.memory import recent_sessions
from hygm_procedures.store.memory.sessions import Session, read_turn


def start_run(context: Context, user: object) -> list[Row]:
    memory, versions = context.open(user)
    base, sessions = versions.adopted, []
    for key in recent_sessions.since(memory, base.watermark) if base.catalog.known.derive == "extend" else ():
        context.graph.check_abort()
        if node := memory.find(key):
            turns = Session(memory, node.get("session_id")).turns()
            new = {turn.get("position") for turn in turns if turn.get(REVISION) > base.watermark}
            sessions.append(DeltaSession(key=key, turns=list(map(read_turn, turns)), new=new))
    delta = Delta(
        version=base.number,
        catalog=base.catalog.to_json(),
        bounds=memory.bounds(),
        watermark=memory.get("revision", 0),
        sessions=sessions,
    )
    return [{"delta": delta.model_dump_json()}]


def finish_run(context: Context, user: object, finding: str) -> list[Row]:
    """The changes are applied again here, so nothing that a proposer said is stored unchecked."""
    found = RunResult.model_validate_json(finding)
    memory, versions = context.open(user)
    base, bounds = versions.adopted, memory.bounds()
    if base.number != found.based_on or not all(map(memory.find, found.delta)):
        raise StaleOutputError("another version was adopted, or a session forgotten, during the run; run it again")
    outcome = aggregate(base.catalog, found.changes, dict(found.observed), bounds)
    versions.open_for_writing()
    version = versions.add_candidate(outcome.catalog, outcome.changelog, base.digest)
    version = versions.record_run(version, found.watermark, found.delta, found.report)
    if found.objections:
        versions.reject(version, "; ".join(found.objections))
    elif not (bounds.review and outcome.changelog):
        move_to(context, memory, versions, version)
    return [{"version": version.number, "status": versions.get(version.number).status}]
