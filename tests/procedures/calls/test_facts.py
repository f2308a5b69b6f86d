"""Values, time and evidence."""

from datetime import UTC, date, datetime, time
from itertools import permutations

import pytest

from hygm_procedures.core.errors import InvalidArgumentError
from tests.support.turns import lives, said, stating

PORTO, GRAZ = lives("Porto", "2023-01-01"), stating("[I|User] moved to [Graz|Location]", "lives_in", "2024-01-01")


def tell(host, *turns, user="ada"):
    for turn in turns:
        host.call("ingest", user, turn["at"], [turn])


def tails(host, user="ada", **options):
    return [(row["tail"], row["superseded"]) for row in host.rows("facts", user, options)]


def echo(place, at):
    return stating(f"[You|User] live in [{place}|Location]", "lives_in", at, role="assistant")


def test_values_have_memgraphs_own_types_and_an_unreadable_one_keeps_its_text(host):
    marked = "[yesterday|Date] [31 April|Date] [2-4pm|TimeWindow] [90 minutes|Duration] [€5.50|Money] [3 kg|Quantity]"
    assert host.call("ingest", "ada", "s", [said(marked, at="2024-03-01T00:30:00+05:00")])["warnings"] == []
    shown = ("value", "end", "currency", "unit")
    assert {n.name: [n.properties[k] for k in shown if k in n.properties] for n in host.picture().nodes("Entity")} == {
        "yesterday": [date(2024, 2, 29)],
        "31 April": [],
        "2-4pm": [time(14), time(16)],
        "90 minutes": [5400, "seconds"],
        "€5.50": [5.5, "EUR"],
        "3 kg": [3, "kg"],
    }


def test_without_the_sidecar_a_supplied_value_waits_for_reextraction(host, sidecar):
    sidecar.reply = (0, "")
    turn = stating("[Kindle|Artifact] costs [$90|Money]", "costs", "2024-01-01")
    assert "no value until" in host.call("ingest", "ada", "s", [turn])["warnings"][0]
    assert host.call("facts", "ada")["value"] is None
    sidecar.reset()
    host.call("reextract", "ada", "s")
    assert [host.call("facts", "ada")[name] for name in ("value", "currency")] == [90, "USD"]


@pytest.mark.parametrize("turns", list(permutations([PORTO, GRAZ])))
def test_a_later_home_supersedes_an_earlier_whichever_arrives_first(host, turns):
    tell(host, *turns)
    assert tails(host) == [("Graz", False)]
    assert tails(host, history=True) == [("Porto", True), ("Graz", False)]
    assert tails(host, as_of="2023-06-01") == [("Porto", False)]
    assert tails(host, as_of="2020-01-01") == []
    ends = {edge.end.name: edge.properties.get("superseded_at") for edge in host.picture().fact_edges()}
    assert ends == {"Porto": datetime(2024, 1, 1, tzinfo=UTC), "Graz": None}


def test_moving_back_is_a_second_stretch_and_saying_it_again_is_more_evidence(host):
    tell(host, PORTO, GRAZ, lives("Porto", "2025-01-01"), lives("Porto", "2025-06-01"))
    rows = host.rows("facts", "ada", {"history": True})
    assert [(row["tail"], len(row["evidence"]), row["valid_at"].year) for row in rows] == [
        ("Porto", 1, 2023),
        ("Graz", 1, 2024),
        ("Porto", 2, 2025),
    ]


def test_other_relations_and_other_heads_supersede_nothing(host):
    tell(
        host,
        stating("[Ines|Person] works at [Acme|Organization]", "works_for", "2023-01-01"),
        stating("[Ines|Person] uses [Redis|Artifact]", "uses", "2023-02-01"),
        stating("[Ines|Person] uses [Vim|Artifact]", "uses", "2023-03-01"),
        stating("[Ines|Person] lives in [Oslo|Location]", "lives_in", "2023-04-01"),
        GRAZ,
    )
    assert tails(host) == [(name, False) for name in ("Acme", "Redis", "Vim", "Oslo", "Graz")]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_negation_ends_the_fact_that_it_names_in_any_order(host, order):
    turns = [
        stating("[I|User] work at [Acme|Organization]", "works_for", "2022-01-01"),
        stating("[I|User] work at [Globex|Organization]", "works_for", "2022-02-01"),
        stating("[I|User] no longer work at [Acme|Organization]", "works_for", "2023-01-01"),
    ]
    tell(host, *(turns[index] for index in order))
    assert tails(host, history=True) == [("Acme", True), ("Globex", False)]
    assert tails(host, stance="negated") == [("Acme", False)]


def test_a_negation_reaches_the_same_name_in_another_session(host):
    tell(host, stating("[I|User] like [jazz|Topic]", "likes", "2022-01-01"))
    tell(host, stating("[I|User] don't like [jazz|Topic]", "likes", "2023-01-01"))
    assert tails(host, history=True) == [("jazz", True)]


def test_a_plan_is_no_visit_and_supersedes_nothing_unless_its_supplier_says_so(host):
    plan = stating("[I|User]'m thinking of moving to [Italy|Location]", "lives_in", "2024-01-01")
    tell(host, PORTO, plan)
    assert (tails(host), tails(host, stance="planned")) == ([("Porto", False)], [("Italy", False)])
    plan["relations"][0]["stance"] = "asserted"
    tell(host, PORTO, plan, user="bob")
    assert tails(host, "bob") == [("Italy", False)]


def test_the_models_relations_get_a_stance_too(host):
    turns = [{"text": "I never visited Graz"}, {"text": "Have I visited Porto?"}]
    assert [row["stance"] for row in host.rows("extract", "ada", turns)] == ["negated", "hypothetical"]
    host.call("ingest", "ada", "s", turns)
    assert (tails(host), len(tails(host, stance="any"))) == ([], 2)


def test_a_hope_covers_only_the_beating_and_bests_do_not_supersede_each_other(start_host):
    host = start_host(HYGM_DEFAULT_ONTOLOGY="longmemeval")
    tell(host, stating("[I|User]'m hoping to beat my personal best of [24:10|Duration]", "personal_best", "2023-01-01"))
    tell(host, stating("[My|User] marathon best is [3:50:00|Duration]", "personal_best", "2024-01-01"))
    assert tails(host) == [("24:10", False), ("3:50:00", False)]


def test_the_assistant_adds_no_evidence_and_brings_nothing_back(host):
    tell(host, PORTO, GRAZ)
    host.call(
        "ingest", "ada", "s", [echo(place, f"2025-01-01T00:{n:02}") for n in range(50) for place in ("Graz", "Porto")]
    )
    rows = host.rows("facts", "ada", {"history": True})
    assert [(row["tail"], row["superseded"], len(row["evidence"])) for row in rows] == [
        ("Porto", True, 1),
        ("Graz", False, 1),
    ]
    assert all("superseded_at" in e.properties for e in host.picture().fact_edges() if e.end.name == "Porto")


def test_the_assistants_word_counts_until_the_user_speaks(host):
    tell(host, echo("Oslo", "2021-01-01"), echo("Bern", "2022-01-01"))
    assert tails(host) == [("Bern", False)]
    tell(host, lives("Porto", "2020-01-01"))
    assert tails(host) == [("Porto", False)]


def test_forgetting_one_source_keeps_the_fact_and_forgetting_a_successor_revives_it(host):
    tell(host, PORTO, lives("Porto", "2023-02-01"), GRAZ)
    host.call("forget", "ada", PORTO["at"])
    assert host.call("forget", "ada", GRAZ["at"])["entities"] == 1
    assert [(row["tail"], len(row["evidence"])) for row in host.rows("facts", "ada")] == [("Porto", 1)]


def test_a_relation_that_becomes_single_valued_supersedes_and_a_rollback_undoes_it(host):
    tell(host, *(stating(f"[I|User] visited [{x}|Location]", "visited", f"202{n}-01-01") for n, x in enumerate("AB")))
    source = "{entity_types: [{label: Location}], relation_types: [{label: visited, single_valued: true}]}"
    host.call("load_ontology", "ada", source, {"format": "yaml"})
    assert tails(host, relation="visited") == [("B", False)]
    host.call("adopt", "ada", 0)
    assert tails(host) == [("A", False), ("B", False)]


def test_facts_are_chosen_by_entity_relation_or_session(host):
    tell(host, GRAZ, stating("[Ines|Person] visited [Graz|Location]", "visited", "2024-02-01"), PORTO)
    ines = host.picture().node("Entity", text="Ines").properties["entity_id"]

    def heads(**options):
        return [row["head"] for row in host.rows("facts", "ada", options)]

    assert heads(entity="graz") == heads(relation=["lives in", "visited"]) == ["User", "Ines"]
    assert heads(entity=ines) == heads(relation="visited") == heads(session_id="2024-02-01") == ["Ines"]
    assert heads(entity="Oslo") == heads(session_id="none") == host.rows("facts", "nobody") == []
    with pytest.raises(InvalidArgumentError, match="stance"):
        heads(stance="certain")
