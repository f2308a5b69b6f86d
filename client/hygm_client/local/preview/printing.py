"""A preview's findings, for a terminal."""

from hygm_client.local.preview.findings import Findings
from hygm_client.terminal.fact_table import show_facts
from hygm_client.terminal.printing import say, show_json, table


def show_findings(found: Findings, as_json: bool) -> None:
    if as_json:
        show_json(found)
        return
    report = found.report
    show_facts(found.facts, as_json=False)
    say(
        f"\nOf {report.turns} turns in {report.sessions} sessions, {found.turns_with_a_mention} have a mention "
        f"and {found.turns_with_a_fact} a fact."
    )
    lists = {
        "Entities": [f"{each.count} {each.label}" for each in report.entity_counts],
        "Facts": [f"{each.count} {each.label}" for each in report.relation_counts],
        "Types that found nothing": report.unused_types,
        "Mentioned, but in no fact": found.unlinked,
        "Outside the ontology": [f"{each.count} because {each.reason}" for each in report.violations],
    }
    for name, items in lists.items():
        say(f"{name}: {', '.join(items) or 'none'}.")
    say("" if found.dropped else "Nothing was dropped.")
    if found.dropped:
        table(
            ("Dropped", "Why", "Such as"), ((each.count, each.why, "; ".join(each.examples)) for each in found.dropped)
        )
