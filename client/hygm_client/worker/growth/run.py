"""One derivation run. It takes the delta, which is the sessions with new turns, and returns a judged candidate."""

from collections.abc import Sequence

from hygm_client.worker.growth.gate import judge
from hygm_client.worker.growth.observer import Models, Observation, Observer
from hygm_client.worker.growth.proposer import Proposer
from hygm_procedures.api.derivation_runs import Delta, DeltaSession, RunResult
from hygm_procedures.api.turns import Turn
from hygm_procedures.ontology.aggregation import aggregate
from hygm_procedures.ontology.catalog import catalog_from_json
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.types import SIDES, Ref

HOLD_OUT_EVERY = 4
"""Every fourth session is hidden from the proposer, for the gate. With fewer than four, the gate reads them all."""


def run_derivation(delta: Delta, proposer: Proposer, models: Models) -> RunResult:
    """Propose changes to the adopted version, drop the useless ones, count the new turns, and judge the candidate."""
    adopted = catalog_from_json(**delta.catalog)
    shown_sessions, held_out_sessions = _hold_out(delta.sessions)
    all_turns = _turns_of(delta.sessions)
    observer = Observer(models)
    up_to_date_turns = [turn for turn in all_turns if turn.ontology_version == delta.version]
    observer.reuse_stored_extractions(adopted.active, up_to_date_turns)

    proposed = proposer.propose(observer.observe(adopted, _turns_of(shown_sessions)), observer)

    trial = aggregate(adopted, proposed, {}, delta.bounds)
    vetoed = [change for change, _ in trial.vetoed]
    allowed = [change for change in proposed if change not in vetoed]
    changes = _without_unused_additions(allowed, observer.observe(trial.catalog, all_turns))

    uncounted_candidate = aggregate(adopted, changes, {}, delta.bounds).catalog
    counts = observer.observe(uncounted_candidate, _new_turns_of(delta.sessions)).counts()

    # The counts can retire types, so the gate must see the candidate that includes them.
    candidate = aggregate(adopted, changes, counts, delta.bounds).catalog
    judged_turns = _turns_of(held_out_sessions) or all_turns
    verdict = judge(observer.observe(adopted, judged_turns), observer.observe(candidate, judged_turns))
    return RunResult(
        based_on=delta.version,
        watermark=delta.watermark,
        delta=[session.key for session in delta.sessions],
        changes=changes,
        observed=list(counts.items()),
        objections=verdict.objections,
        report={
            "proposer": proposer.name,
            "sessions": len(delta.sessions),
            "held_out": len(held_out_sessions),
            "proposed": len(proposed),
            "vetoed": len(vetoed),
            "never_fired": len(proposed) - len(vetoed) - len(changes),
            "gate": verdict.report,
        },
    )


def _hold_out(sessions: Sequence[DeltaSession]) -> tuple[list[DeltaSession], list[DeltaSession]]:
    """Split the sessions into those that the proposer sees and those that are held out."""
    shown, held_out = [], []
    for number, session in enumerate(sessions, start=1):
        if number % HOLD_OUT_EVERY == 0:
            held_out.append(session)
        else:
            shown.append(session)
    return shown, held_out


def _turns_of(sessions: Sequence[DeltaSession]) -> list[Turn]:
    return [turn for session in sessions for turn in session.turns]


def _new_turns_of(sessions: Sequence[DeltaSession]) -> list[Turn]:
    """Return the turns that no earlier run has counted."""
    return [turn for session in sessions for turn in session.turns if turn.position in session.new]


def _without_unused_additions(changes: list[Change], observation: Observation) -> list[Change]:
    """Drop every change to a new type that found nothing, and remove that type from the remaining changes."""
    counts = observation.counts()
    unused = set()
    for change in changes:
        if change.op == "add":
            ref = Ref(change.kind, change.label)
            # A later merge may have made this label an alias, and counts are kept under the type's own label.
            counted_ref = observation.catalog.by_name[ref].ref
            if not counts[counted_ref]:
                unused.add(ref)
    return [_without_types(change, unused) for change in changes if Ref(change.kind, change.label) not in unused]


def _without_types(change: Change, unwanted: set[Ref]) -> Change:
    """Return a copy of the change without these types in its start and end labels, or as its opposite."""
    update: dict[str, tuple[str, ...] | None] = {}
    if change.opposite and Ref("relation", change.opposite) in unwanted:
        update["opposite"] = None
    for side in SIDES:
        labels = getattr(change, side)
        if labels:
            update[side] = tuple(label for label in labels if Ref("node", label) not in unwanted)
    return change.model_copy(update=update)
