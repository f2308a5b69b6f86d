"""Facts in pages."""

import re

import pytest

from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.store.graph import in_memory
from tests.support.chatter import chat, facts
from tests.support.hosts import Embedded
from tests.support.turns import lives, stating

EVERYTHING = {"history": True, "stance": "any"}
VIEWS = [
    {},
    EVERYTHING,
    {"as_of": "2024-01-02", "stance": "any"},
    {"relation": "knows", "stance": "negated"},
    {"session_id": 7, **EVERYTHING},
    {"entity": "Ines", **EVERYTHING},
]


def in_pages(host, limit, **options):
    rows = page = facts(host, limit=limit, **options)
    while page:
        assert len(page) <= limit
        previous, page = page, facts(host, limit=limit, after=page[-1]["cursor"], **options)
        assert len(previous) == limit or not page, "only the last page may be short"
        rows = rows + page
    return rows


def visit(host, *places_and_years):
    for place, year in places_and_years:
        host.call("ingest", "ada", place, [stating(f"[I|User] saw [{place}|Location]", "visited", f"{year}-01-01")])


def tails(rows):
    return [row["tail"] for row in rows]


@pytest.mark.parametrize("seed", range(2))
def test_pages_joined_together_are_the_unpaged_rows(host, seed):
    chat(host, seed)
    rows = facts(host, **EVERYTHING)
    assert len({row["valid_at"] for row in rows}) == 3 < len(rows), "there must be ties"
    for view in VIEWS:
        assert in_pages(host, 7, **view) == facts(host, **view)
    assert in_pages(host, 1) == facts(host)
    assert facts(host, after=rows[4]["cursor"], **EVERYTHING) == rows[5:]
    assert facts(host, limit=2**63 - 1, **EVERYTHING) == rows


@pytest.mark.parametrize("seed", range(8))
def test_a_page_is_whole_when_the_next_turns_do_not_fill_it(monkeypatch, seed):
    monkeypatch.setattr("hygm_procedures.store.memory.fact_search.LEAST_TURNS", 1 + seed)
    monkeypatch.setattr("hygm_procedures.store.memory.fact_search.TURNS_PER_ROW", 0)
    host = Embedded()
    chat(host, seed)
    for view in VIEWS:
        assert in_pages(host, 3, **view) == facts(host, **view)


def test_turns_whose_moments_collide_are_all_listed(host):
    # The hashes of these two session ids start with the same eight digits.
    for session_id, place in zip((52349, 133965), ("Graz", "Porto"), strict=True):
        host.call("ingest", "ada", session_id, [stating(f"[I|User] saw [{place}|Location]", "visited", "2024-01-01")])
    first, second = in_pages(host, 1)
    assert first["cursor"][:40] == second["cursor"][:40]


def test_a_cursor_outlives_writes_and_its_own_fact(host):
    visit(host, ("Graz", 2020), ("Porto", 2021), ("Oslo", 2023))
    cursor = facts(host, limit=2)[-1]["cursor"]
    visit(host, ("Bern", 2019), ("Riga", 2022))
    assert tails(facts(host, after=cursor)) == ["Riga", "Oslo"]
    host.call("forget", "ada", "Porto")
    assert tails(facts(host, after=cursor, limit=1)) == ["Riga"]
    host.call("forget_user", "ada")
    assert facts(host, after=cursor, limit=1) == []


def test_a_fact_keeps_its_cursor_when_it_is_said_again_or_superseded(host):
    host.call("ingest", "ada", "a", [lives("Porto", "2020-01-01")])
    (before,) = facts(host, limit=1)
    host.call("ingest", "ada", "b", [lives("Porto", "2021-01-01"), lives("Graz", "2022-01-01")])
    assert facts(host, history=True)[0]["cursor"] == before["cursor"]


def test_a_cursor_holds_no_text(host):
    visit(host, ("Llanfairpwllgwyngyll", 2020), ("Graz", 2021))
    long, short = (row["cursor"] for row in facts(host, limit=2))
    assert re.fullmatch("[0-9a-f]+", long)
    assert len(long) == len(short)
    assert b"Llan".hex() not in long


def test_a_bad_cursor_or_limit_is_an_invalid_argument(host):
    visit(host, ("Graz", 2020))
    (row,) = facts(host, limit=1)
    cursor = row["cursor"]
    for after in ("", "Graz", "é" * 56, cursor[:-1], cursor[1:], "f" + cursor[1:], cursor + "0", 5, [cursor]):
        for user in ("ada", "nobody"):
            with pytest.raises(InvalidArgumentError, match=r"options\.after"):
                host.rows("facts", user, {"after": after})
    for limit in (0, -1, 1.5, "many"):
        with pytest.raises(InvalidArgumentError, match=r"options\.limit"):
            facts(host, limit=limit)


def test_a_page_walks_only_the_entities_of_its_own_stretch_of_time(monkeypatch):
    host, walked = Embedded(), []
    visit(host, *((f"Town{year}", year) for year in range(2000, 2020)))
    cursor = facts(host, limit=10)[-1]["cursor"]
    original = in_memory._Node.in_edges
    monkeypatch.setattr(in_memory._Node, "in_edges", lambda node: walked.append(node) or original(node))
    assert tails(facts(host, after=cursor, limit=2)) == ["Town2010", "Town2011"]
    assert [node.get("text") for node in walked if node.get("entity_id")] == ["Town2009", "Town2010", "Town2011"]


def test_a_node_that_the_application_linked_as_we_link_turns_is_in_no_page_or_report(host):
    visit(host, ("Graz", 2020), ("Porto", 2021))
    report = host.call("ontology_report", "ada")
    session = host.picture().node("Session", session_id="Graz").id
    host.create_edge(session, "HAS_TURN", host.create_node("Summary", text="theirs"))
    assert tails(in_pages(host, 1)) == ["Graz", "Porto"]
    assert host.call("ontology_report", "ada") == report
