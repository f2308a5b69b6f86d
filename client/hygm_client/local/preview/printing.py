"""Prints a preview's findings."""

from hygm_client.local.preview.findings import Findings, Refusal
from hygm_client.terminal.fact_table import print_facts
from hygm_client.terminal.printing import say
from hygm_client.terminal.tables import print_json, print_table

_MAX_REFUSALS = 10
"""The most refusals that the table shows for each reason."""


def print_findings(findings: Findings, as_json: bool) -> None:
    """Print the findings whole as JSON, or as the facts, the coverage and what was dropped or refused."""
    if as_json:
        print_json(findings)
        return
    print_facts(findings.facts, as_json=False)
    _print_coverage(findings)
    _print_dropped(findings)
    _print_refused(findings.refused)


def _print_coverage(findings: Findings) -> None:
    report = findings.report
    say(
        f"\nOf {report.turns} turns in {report.sessions} sessions, {findings.turns_with_a_mention} have a mention "
        f"and {findings.turns_with_a_fact} a fact."
    )
    items_by_heading = {
        "Entities": [f"{entities.count} {entities.label}" for entities in report.entity_counts],
        "Facts": [f"{facts.count} {facts.label}" for facts in report.relation_counts],
        "Types that found nothing": report.unused_types,
        "Mentioned, but in no fact": findings.unlinked,
        "Outside the ontology": [f"{violation.count} because {violation.reason}" for violation in report.violations],
    }
    for heading, items in items_by_heading.items():
        say(f"{heading}: {', '.join(items) or 'none'}.")


def _print_dropped(findings: Findings) -> None:
    if not findings.dropped:
        say("Nothing was dropped.")
        return
    say("")
    rows = [(drop.count, drop.why, "; ".join(drop.examples)) for drop in findings.dropped]
    print_table(("Dropped", "Why", "Such as"), rows)


def _print_refused(refusals: list[Refusal]) -> None:
    """Print some refusals of each reason. Those with the most support come first, as the likeliest mistakes."""
    if not refusals:
        return
    by_support = sorted(refusals, key=lambda refusal: -(refusal.support or 0))
    rows = []
    for reason in dict.fromkeys(refusal.reason for refusal in by_support):
        for refusal in [refusal for refusal in by_support if refusal.reason == reason][:_MAX_REFUSALS]:
            support = None if refusal.support is None else f"{refusal.support:.2f}"
            rows.append((refusal.relation, reason, support, refusal.sentence))
    say("")
    print_table(("Refused", "As", "Support", "Sentence"), rows)
    if len(rows) < len(refusals):
        say(f"These are {len(rows)} of the {len(refusals)} refused relations; --json lists them all.")
