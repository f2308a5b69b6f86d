"""`ontology_report`, which says how well a graph and its ontology fit, and `enforce`, which flags what does not."""

from collections.abc import Iterator

from hygm_procedures.api.procedures.conformance import (
    Enforced,
    EnforceOptions,
    Report,
    ReportOptions,
    Synonyms,
    TopEntity,
    VersionUse,
    Violation,
    label_counts,
)
from hygm_procedures.calls.context import Context
from hygm_procedures.core.schema import CONFORMANT
from hygm_procedures.facts.synonyms import overlaps_among
from hygm_procedures.ontology.labels import UNTYPED, USER
from hygm_procedures.ontology.types import Ontology, Ref
from hygm_procedures.store.graph.protocol import Element, update
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.versions import relabel_backlog
from hygm_procedures.store.versions.relabel import relabel_turns
from hygm_procedures.store.versions.survey import Survey
from hygm_procedures.store.versions.survey_totals import SurveyTotals

SYNONYM_SHARE = 0.5
"""Two relations are likely synonyms if at least this share of the rarer one's pairs also have the other."""


def ontology_report(context: Context, user: object, options: object = None) -> Report:
    options = ReportOptions.of(options)
    memory, versions = context.open(user)
    survey = Survey(memory, versions)
    issues = []
    if options.sessions is None:
        totals = SurveyTotals(survey.of_user(), options.limit)
    else:
        sessions = {session_id: Session(memory, session_id).node for session_id in options.sessions}
        totals = SurveyTotals(survey.of_sessions(node for node in sessions.values() if node), options.limit)
        issues += [f"there is no session {session_id!r}" for session_id, node in sessions.items() if node is None]
    turns_to_relabel = relabel_backlog.remaining(memory)
    if turns_to_relabel:
        issues.append(f"{turns_to_relabel} turns still await relabelling; call hygm.relabel")

    violations = _violations(totals)
    synonyms = _likely_synonyms(totals)[: options.limit]
    nonconformant = _count_nonconformant(totals)
    return Report(
        version=versions.adopted.number,
        sessions=survey.sessions_by_version.total(),
        turns=survey.turns,
        entities=totals.entities.total(),
        relations=totals.relations.total(),
        entity_counts=label_counts(totals.entities),
        relation_counts=label_counts(totals.relations),
        nonconformant_entities=nonconformant.nonconformant_entities,
        nonconformant_relations=nonconformant.nonconformant_relations,
        violations=violations,
        untyped_relations=totals.relations[UNTYPED],
        unused_types=_unused_types(versions.adopted.catalog.active, totals),
        sessions_by_version=[
            VersionUse(version=version, sessions=count) for version, count in sorted(survey.sessions_by_version.items())
        ],
        top_entities=[
            TopEntity(entity_id=entity.entity_id, text=entity.text, entity_type=entity.label, degree=degree)
            for degree, entity in totals.top_entities
        ],
        likely_synonyms=synonyms,
        issues=[*issues, *_describe_issues(totals, violations, synonyms)],
    )


def _violations(totals: SurveyTotals) -> list[Violation]:
    """Return the violations, commonest first."""
    violations = [
        Violation(kind=violation.kind, reason=violation.reason, count=count, samples=totals.samples[violation])
        for violation, count in totals.violations.items()
    ]
    return sorted(violations, key=lambda violation: (-violation.count, violation.kind, violation.reason))


def _count_nonconformant(totals: SurveyTotals) -> Enforced:
    entities = sum(count for violation, count in totals.violations.items() if violation.kind == "node")
    return Enforced(nonconformant_entities=entities, nonconformant_relations=totals.violations.total() - entities)


def _unused_types(ontology: Ontology, totals: SurveyTotals) -> list[str]:
    """Return the labels of the types that have no instance. The user's own node is always an instance of User."""
    used = {Ref("node", label) for label in (USER, *totals.entities)}
    used |= {Ref("relation", label) for label in totals.relations}
    return [declared.label for declared in ontology.types if declared.ref not in used]


def _likely_synonyms(totals: SurveyTotals) -> list[Synonyms]:
    """Return each two relations that mostly link the same pairs of entities."""
    synonyms = []
    for overlap in overlaps_among(totals.relation_sets):
        share = overlap.shared / overlap.of_rarer
        if share >= SYNONYM_SHARE:
            relations = sorted((overlap.rarer, overlap.commoner))
            synonyms.append(Synonyms(relations=relations, pairs=overlap.shared, share=share))
    return synonyms


def _describe_issues(totals: SurveyTotals, violations: list[Violation], synonyms: list[Synonyms]) -> Iterator[str]:
    for violation in violations:
        yield f"{violation.reason} ({violation.count})"
    if totals.entities and not totals.relations:
        yield "there are entities but no facts at all; check that the relations' endpoints fit them"
    untyped = totals.relations[UNTYPED]
    if untyped:
        yield f"{untyped} of {totals.relations.total()} facts are untyped; supply their relations with a label"
    for synonym in synonyms:
        yield f"{' and '.join(synonym.relations)} link the same ends {synonym.pairs} times; consider a merge"


def enforce(context: Context, user: object, options: object = None) -> Enforced:
    """Make the conformance flags say what the report says, for the whole user or for some sessions."""
    options = EnforceOptions.of(options)
    memory, versions = context.open(user)
    memory.lock()
    if options.sessions is None:
        totals = SurveyTotals()
        for finding in Survey(memory, versions).of_user():
            _set_flag(finding.entity.node, finding.entity.violation)
            for fact in finding.facts:
                _set_flag(fact.edge, fact.violation)
            totals.add(finding)
        return _count_nonconformant(totals)

    # Writing the sessions' turns again sets the flags of all that they give.
    sessions = [Session(memory, session_id) for session_id in dict.fromkeys(options.sessions)]
    turns = (turn for session in sessions for turn in session.turns())
    relabel_turns(memory, versions.vocabulary(), turns, context.trash)
    findings = Survey(memory, versions).of_sessions(session.node for session in sessions if session.node)
    return _count_nonconformant(SurveyTotals(findings))


def _set_flag(element: Element | None, violation: str | None) -> None:
    if element is not None:
        update(element, {CONFORMANT: False if violation else None})
