"""Whether a candidate is at least as good as the version that it would replace."""

from typing import NamedTuple

from hygm_client.worker.growth.observer import Observation
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.ontology.catalog import Catalog

TOLERANCE = 0.01
FACTS_KEPT = 0.95


class Verdict(NamedTuple):
    objections: list[str]
    report: dict[str, dict[str, float]]


def judge(before: Observation, after: Observation) -> Verdict:
    shares = {
        "mentions outside the catch-alls": (_specific(before), _specific(after)),
        "user turns with a fact": (_with_a_fact(before), _with_a_fact(after)),
    }
    objections = [
        f"the share of {name} fell from {old:.2f} to {new:.2f}"
        for name, (old, new) in shares.items()
        if round(old - new, 9) > TOLERANCE
    ]
    facts = _facts(before, after.catalog)
    kept = len(facts & _facts(after, after.catalog))
    if kept < FACTS_KEPT * len(facts):
        objections.append(f"only {kept} of {len(facts)} facts are still found")
    figures = shares | {"facts found by both": (len(facts), kept)}
    return Verdict(objections, {name: {"before": old, "after": new} for name, (old, new) in figures.items()})


def _specific(seen: Observation) -> float:
    mentions = [each for _, derived in seen.turns for each in derived.referents if each and each != THE_USER]
    typed = sum(each.declared for each in mentions) - sum(1 for _ in seen.in_catch_alls())
    return typed / max(len(mentions), 1)


def _with_a_fact(seen: Observation) -> float:
    found = [bool(derived.facts) for turn, derived in seen.turns if turn.role == "user"]
    return sum(found) / max(len(found), 1)


def _facts(seen: Observation, names: Catalog) -> set[tuple[object, ...]]:
    """A fact is the same under a merged label, and when an end has got a narrower type."""
    return {
        (
            turn.session_id,
            turn.turn_id,
            head.name,
            found.label if (found := names.find("relation", label)) else label,
            tail.name,
        )
        for turn, derived in seen.turns
        for head, label, tail in derived.facts
    }
