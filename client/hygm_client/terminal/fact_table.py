"""The table of facts, which several commands print."""

from collections.abc import Sequence

from hygm_client.results import Fact
from hygm_client.terminal.printing import show


def show_facts(facts: Sequence[Fact], as_json: bool) -> None:
    show(
        facts,
        as_json,
        Since=lambda fact: fact.valid_at.date(),
        Until=lambda fact: fact.superseded_at and fact.superseded_at.date(),
        Head=lambda fact: fact.head,
        Relation=lambda fact: fact.relation + f" ({fact.stance})" * (fact.stance != "asserted"),
        Tail=lambda fact: fact.tail,
        Value=lambda fact: None if fact.value is None else f"{fact.value} {fact.currency or fact.unit or ''}",
        Evidence=lambda fact: fact.evidence[-1].text,
    )
