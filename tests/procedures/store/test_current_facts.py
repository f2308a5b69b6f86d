"""`recall` and `facts` agree on what holds."""

from datetime import UTC, datetime

import pytest

from hygm_procedures.store.graph import in_memory
from tests.support.chatter import chat, facts
from tests.support.hosts import Embedded
from tests.support.turns import lives, stating

MIGHT_JOIN = stating("[I|User] might join [Acme|Organization]", "works_for", "2024-01-01")
YOU_WORK = stating("[You|User] work for [Acme|Organization]", "works_for", "2024-02-01", role="assistant")
WORKS_FOR_ACME = ("fact", 'User works for Acme: "You work for Acme"')


def tell(host, *turns):
    for turn in turns:
        host.call("ingest", "ada", turn["at"], [turn])


def recalled(host, question, **options):
    return [(row["kind"], row["text"]) for row in host.rows("recall", "ada", question, options)]


def you_live_in(place, at, **fields):
    return stating(f"[You|User] live in [{place}|Location]", "lives_in", at, role="assistant", **fields)


def test_the_assistants_claim_is_only_a_passage_once_the_user_has_spoken_on_the_fact(host):
    tell(host, YOU_WORK)
    assert recalled(host, "Do I work for Acme?") == [WORKS_FOR_ACME]
    tell(host, MIGHT_JOIN)
    assert facts(host) == []
    assert set(recalled(host, "Do I work for Acme?")) == {("turn", "You work for Acme"), ("turn", "I might join Acme")}
    assert recalled(host, "Do I work for Acme?", roles="assistant") == [("turn", "You work for Acme")]


def test_the_assistants_claim_held_until_the_user_spoke(host):
    tell(host, YOU_WORK, MIGHT_JOIN | {"at": "2024-03-01"})
    assert [row["tail"] for row in facts(host, as_of="2024-02-15")] == ["Acme"]
    assert recalled(host, "Do I work for Acme?", as_of="2024-02-15") == [WORKS_FOR_ACME]


def test_the_assistants_denial_does_not_stand_against_the_user(host):
    denial = stating("[You|User] don't work for [Acme|Organization]", "works_for", "2024-02-01", role="assistant")
    tell(host, stating("[I|User] work for [Acme|Organization]", "works_for", "2024-01-01"), denial)
    rows = recalled(host, "Do I work for Acme?")
    assert [text for kind, text in rows if kind == "fact"] == ['User works for Acme: "I work for Acme"']


def test_an_echo_is_not_brought_as_what_holds_in_place_of_an_older_fact(host):
    might_move = stating("[I|User] might move to [Bern|Location]", "lives_in", "2020-01-01")
    tell(host, might_move, you_live_in("Oslo", "2021-01-01"), you_live_in("Bern", "2022-01-01"))
    assert facts(host) == []
    assert [row["superseded"] for row in host.rows("recall", "ada", "Oslo")] == [True]


def test_echoes_that_crowd_out_the_users_turn_still_bring_the_users_words(host):
    tell(host, stating("[I|User] settled down at last, after years, near [Graz|Location]", "lives_in", "2024-01-01"))
    host.call("ingest", "ada", "s", [you_live_in("Graz", "2025-01-01", id=number) for number in range(60)])
    row = host.call("recall", "ada", "you live in Graz", {"limit": 1, "signals": ["words", "facts"]})
    assert (row["kind"], row["role"], row["valid_at"]) == ("fact", "user", datetime(2024, 1, 1, tzinfo=UTC))


def test_looking_for_echoes_does_not_walk_the_users_node(monkeypatch):
    host = Embedded()
    knows_you = stating("[Ines|Person] knows [you|User]", "knows", "2024-03-01", role="assistant")
    tell(host, MIGHT_JOIN, YOU_WORK, knows_you, lives("Graz", "2024-04-01"))
    walked_labels = set()
    for name in ("in_edges", "out_edges"):
        walk = getattr(in_memory._Node, name)

        def recording_walk(node, walk=walk):
            walked_labels.update(node.labels())
            return walk(node)

        monkeypatch.setattr(in_memory._Node, name, recording_walk)
    assert recalled(host, "Who knows Ines, and do I work for Acme?")
    assert {"Organization", "Person"} <= walked_labels
    assert "User" not in walked_labels


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("as_of", [None, "2024-01-02"])
def test_recalls_current_facts_are_those_of_facts(seed, as_of):
    host = Embedded()
    chat(host, seed)
    sources_by_fact = {}
    for row in facts(host, as_of=as_of, stance=["asserted", "negated"]):
        sentence = f"{row['head']} {row['relation'].replace('_', ' ')} {row['tail']}"
        if row["stance"] == "negated":
            sentence = f"It is not so that {sentence}"
        sources = sources_by_fact.setdefault(sentence.lower(), set())
        sources.update((evidence["session_id"], evidence["turn_id"]) for evidence in row["evidence"])

    options = {"as_of": as_of, "limit": 1000, "max_chars": 10**6, "signals": ["words", "facts"]}
    rows = host.rows("recall", "ada", "Who likes, knows or lives with Ines, Graz, Porto, home or jazz?", options)
    current_rows = [row for row in rows if row["kind"] == "fact" and not row["superseded"]]
    assert {row["text"].split(":")[0].lower() for row in current_rows} == set(sources_by_fact)
    for row in current_rows:
        assert (row["session_id"], row["turn_id"]) in sources_by_fact[row["text"].split(":")[0].lower()]
