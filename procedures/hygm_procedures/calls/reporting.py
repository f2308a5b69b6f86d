"""`ontology_report`: does the graph fit its ontology, and the ontology its graph?"""

from collections import Counter
from collections.abc import Iterator

from pydantic import Field

from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core.ids import GivenId
from hygm_procedures.facts.synonyms import overlaps_among
from hygm_procedures.ontology.labels import UNTYPED, USER
from hygm_procedures.ontology.types import Ontology, Ref
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.versions import relabel_backlog
from hygm_procedures.store.versions.survey import Surveyor
from hygm_procedures.store.versions.survey_totals import SurveyTotals

SYNONYM_SHARE = 0.5


class ReportOptions(Options):
    sessions: tuple[GivenId, ...] | None = None
    limit: int = Field(default=10, ge=0)


def ontology_report(context: Context, user: object, options: object = None) -> list[Row]:
    chosen = ReportOptions.of(options)
    memory, versions = context.open(user)
    surveyor = Surveyor(memory, versions)
    issues = []
    if chosen.sessions is None:
        tally = SurveyTotals(surveyor.of_user(), chosen.limit)
    else:
        sessions = {session_id: Session(memory, session_id).node for session_id in chosen.sessions}
        tally = SurveyTotals(surveyor.of_sessions(filter(None, sessions.values())), chosen.limit)
        issues += [f"there is no session {session_id!r}" for session_id, node in sessions.items() if not node]
    if left := relabel_backlog.remaining(memory):
        issues.append(f"{left} turns still await relabelling; call hygm.relabel")

    violations = _violations(tally)
    synonyms = _likely_synonyms(tally)[: chosen.limit]
    return [
        {
            "version": versions.adopted.number,
            "sessions": surveyor.sessions_by_version.total(),
            "turns": surveyor.turns,
            "entities": tally.entities.total(),
            "relations": tally.relations.total(),
            "entity_counts": label_counts(tally.entities),
            "relation_counts": label_counts(tally.relations),
            **tally.nonconformant(),
            "violations": violations,
            "untyped_relations": tally.relations[UNTYPED],
            "unused_types": _unused(versions.adopted.catalog.active, tally),
            "sessions_by_version": [
                {"version": version, "sessions": n} for version, n in sorted(surveyor.sessions_by_version.items())
            ],
            "top_entities": [
                {"entity_id": entity.entity_id, "text": entity.text, "entity_type": entity.label, "degree": degree}
                for degree, entity in tally.top_entities
            ],
            "likely_synonyms": synonyms,
            "issues": [*issues, *_issues(tally, violations, synonyms)],
        }
    ]


def label_counts(counts: Counter[str]) -> list[Row]:
    # A list, because Memgraph never frees the keys of a map that is stored.
    return [{"label": label, "count": n} for label, n in sorted(counts.items(), key=lambda c: (-c[1], c[0]))]


def _violations(tally: SurveyTotals) -> list[Row]:
    commonest_first = sorted(tally.violations, key=lambda violation: (-tally.violations[violation], violation))
    return [
        {**violation._asdict(), "count": tally.violations[violation], "samples": tally.samples[violation]}
        for violation in commonest_first
    ]


def _unused(active: Ontology, tally: SurveyTotals) -> list[str]:
    """The user's own node is always an instance of User."""
    used = {Ref("node", label) for label in (USER, *tally.entities)}
    used |= {Ref("relation", label) for label in tally.relations}
    return [declared.label for declared in active.types if declared.ref not in used]


def _likely_synonyms(tally: SurveyTotals) -> list[Row]:
    """Two relations that link the same pairs: a few at least, and most of those of the rarer."""
    return [
        {"relations": sorted((overlap.rarer, overlap.commoner)), "pairs": overlap.shared, "share": share}
        for overlap in overlaps_among(tally.relation_sets)
        if (share := overlap.shared / overlap.of_rarer) >= SYNONYM_SHARE
    ]


def _issues(tally: SurveyTotals, violations: list[Row], synonyms: list[Row]) -> Iterator[str]:
    for violation in violations:
        yield f"{violation['reason']} ({violation['count']})"
    if tally.entities and not tally.relations:
        yield "there are entities but no facts at all; check that the relations' endpoints fit them"
    if untyped := tally.relations[UNTYPED]:
        yield f"{untyped} of {tally.relations.total()} facts are untyped; supply their relations with a label"
    for synonym in synonyms:
        yield f"{' and '.join(synonym['relations'])} link the same ends {synonym['pairs']} times; consider a merge"
