"""The gate, which checks that a candidate version finds at least as much as the version that it would replace."""

from typing import NamedTuple

from hygm_client.worker.growth.observer import Observation
from hygm_procedures.core.ids import Id
from hygm_procedures.facts.identity import THE_USER
from hygm_procedures.ontology.catalog import Catalog

TOLERANCE = 0.01
"""How far each of the two shares may fall."""
FACTS_KEPT = 0.95
"""The share of the adopted version's facts that the candidate must still find."""


class Verdict(NamedTuple):
    """The gate's reasons to reject a candidate, and its figures before and after. With no objections, it passes."""

    objections: list[str]
    report: dict[str, dict[str, float]]


class _FactKey(NamedTuple):
    """What makes two facts the same. The ends go by name, so a fact survives when an end gets a narrower type."""

    session_id: Id
    turn_id: Id
    head_name: str
    relation: str
    tail_name: str


def judge(before: Observation, after: Observation) -> Verdict:
    """Compare what the adopted version (`before`) and the candidate (`after`) find in the same turns."""
    objections = []
    report: dict[str, dict[str, float]] = {}
    measures = {
        "mentions outside the catch-alls": _share_outside_catch_alls,
        "user turns with a fact": _share_of_user_turns_with_a_fact,
    }
    for name, measure in measures.items():
        old_share, new_share = measure(before), measure(after)
        report[name] = {"before": old_share, "after": new_share}
        if round(old_share - new_share, 9) > TOLERANCE:
            objections.append(f"the share of {name} fell from {old_share:.2f} to {new_share:.2f}")

    old_facts = _fact_keys(before, after.catalog)
    kept_facts = old_facts & _fact_keys(after, after.catalog)
    report["facts found by both"] = {"before": len(old_facts), "after": len(kept_facts)}
    if len(kept_facts) < FACTS_KEPT * len(old_facts):
        objections.append(f"only {len(kept_facts)} of {len(old_facts)} facts are still found")
    return Verdict(objections, report)


def _share_outside_catch_alls(observation: Observation) -> float:
    """Return the share of mentions that have a declared type other than a catch-all. Those of the user do not count."""
    mentions = 0
    declared = 0
    for _, turn_facts in observation.turns:
        for referent in turn_facts.referents:
            if referent and referent != THE_USER:
                mentions += 1
                if referent.declared:
                    declared += 1
    in_catch_alls = len(list(observation.catch_all_mentions()))
    return (declared - in_catch_alls) / max(mentions, 1)


def _share_of_user_turns_with_a_fact(observation: Observation) -> float:
    has_a_fact = [bool(turn_facts.facts) for turn, turn_facts in observation.turns if turn.role == "user"]
    return sum(has_a_fact) / max(len(has_a_fact), 1)


def _fact_keys(observation: Observation, candidate: Catalog) -> set[_FactKey]:
    """Return the observed facts under the candidate's relation labels, so that a merge does not lose any."""
    keys = set()
    for turn, turn_facts in observation.turns:
        for head, label, tail in turn_facts.facts:
            relation_type = candidate.find("relation", label)
            relation = relation_type.label if relation_type else label
            keys.add(_FactKey(turn.session_id, turn.turn_id, head.name, relation, tail.name))
    return keys
