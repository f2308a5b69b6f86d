"""`enforce`: makes the conformance flags say what the report says."""

from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core.ids import GivenId
from hygm_procedures.core.schema import CONFORMANT
from hygm_procedures.store.graph.protocol import update
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.versions.relabel import relabel_turns
from hygm_procedures.store.versions.survey import Finding, Surveyor
from hygm_procedures.store.versions.survey_totals import SurveyTotals


class EnforceOptions(Options):
    sessions: tuple[GivenId, ...] | None = None


def enforce(context: Context, user: object, options: object = None) -> list[Row]:
    chosen = EnforceOptions.of(options)
    memory, versions = context.open(user)
    memory.lock()
    if chosen.sessions is None:
        tally = SurveyTotals()
        for finding in Surveyor(memory, versions).of_user():
            _set_flags(finding)
            tally.add(finding)
        return [tally.nonconformant()]
    sessions = [Session(memory, session_id) for session_id in dict.fromkeys(chosen.sessions)]
    turns = (turn for session in sessions for turn in session.turns())
    relabel_turns(memory, versions.vocabulary(), turns, context.trash)
    findings = Surveyor(memory, versions).of_sessions(session.node for session in sessions if session.node)
    return [SurveyTotals(findings).nonconformant()]


def _set_flags(finding: Finding) -> None:
    verdicts = [
        (finding.entity.node, finding.entity.violation),
        *((fact.edge, fact.violation) for fact in finding.facts),
    ]
    for element, violation in verdicts:
        if element:
            update(element, {CONFORMANT: False if violation else None})
