"""One derivation run, from a delta to a finding."""

from collections.abc import Collection, Sequence
from typing import Protocol

from hygm_client.worker.growth.gate import judge
from hygm_client.worker.growth.observer import Observation, Observer
from hygm_procedures.api.derivation_runs import Delta, DeltaSession, RunResult
from hygm_procedures.api.sidecar_client import Extractor
from hygm_procedures.api.turns import Turn
from hygm_procedures.ontology.aggregation import aggregate
from hygm_procedures.ontology.catalog import Catalog, catalog_from_json
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.types import SIDES, Ref

HELD_OUT = 4
"""Every fourth session is kept from the proposer. With fewer than four, the gate reads them all."""


class Proposer(Protocol):
    name: str

    def propose(self, seen: Observation, observer: Observer) -> list[Change]: ...


def run(delta: Delta, proposer: Proposer, extractor: Extractor) -> RunResult:
    base, observer = catalog_from_json(**delta.catalog), Observer(extractor)
    everything = _turns(delta.sessions)
    held = delta.sessions[HELD_OUT - 1 :: HELD_OUT]
    shown = [session for session in delta.sessions if all(session is not each for each in held)]
    observer.recall(base.active, (turn for turn in everything if turn.ontology_version == delta.version))

    proposed = proposer.propose(observer.observe(base, _turns(shown)), observer)
    trial = aggregate(base, proposed, {}, delta.bounds)
    vetoed = [change for change, _ in trial.vetoed]
    changes = _that_fire([each for each in proposed if each not in vetoed], observer.observe(trial.catalog, everything))
    candidate = aggregate(base, changes, {}, delta.bounds).catalog
    new = [turn for session in delta.sessions for turn in session.turns if turn.position in session.new]
    observed = observer.observe(candidate, new).counts()

    # Counting can retire types, so the gate sees the candidate only now.
    candidate = aggregate(base, changes, observed, delta.bounds).catalog
    judged = _turns(held) or everything
    verdict = judge(observer.observe(base, judged), observer.observe(candidate, judged))
    return RunResult(
        based_on=delta.version,
        watermark=delta.watermark,
        delta=[session.key for session in delta.sessions],
        changes=changes,
        observed=list(observed.items()),
        objections=verdict.objections,
        report={
            "proposer": proposer.name,
            "sessions": len(delta.sessions),
            "held_out": len(held),
            "proposed": len(proposed),
            "vetoed": len(vetoed),
            "never_fired": len(proposed) - len(vetoed) - len(changes),
            "gate": verdict.report,
        },
    )


def narrowing(catalog: Catalog, broader: Collection[str]) -> dict[str, list[str]]:
    """The `start_of` and `end_of` that let a new type stand wherever these do, so that no fact is lost to it."""
    return {
        key: [each.label for each in catalog.active.relation_types if set(each.side(side)) & set(broader)]
        for key, side in zip(("start_of", "end_of"), SIDES, strict=True)
    }


def _turns(sessions: Sequence[DeltaSession]) -> list[Turn]:
    return [turn for session in sessions for turn in session.turns]


def _that_fire(changes: list[Change], seen: Observation) -> list[Change]:
    """Without the additions that found nothing, as changes and as endpoints of the others."""
    counts = seen.counts()
    added = [Ref(each.kind, each.label) for each in changes if each.op == "add"]
    silent = {ref for ref in added if not counts[seen.catalog.by_name[ref].ref]}

    def without(change: Change) -> Change:
        sides = {side: getattr(change, side) for side in SIDES if getattr(change, side)}
        return change.model_copy(
            update={s: tuple(e for e in ends if ("node", e) not in silent) for s, ends in sides.items()}
        )

    return [without(each) for each in changes if (each.kind, each.label) not in silent]
