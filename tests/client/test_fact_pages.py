"""Facts in pages, through the clients, the command and an export."""

import asyncio
import json

from hygm_client import AsyncClient
from hygm_client.admin import archive
from tests.support.command import hygm
from tests.support.turns import stating


def visit(client, session_id, *places_and_years):
    turns = [
        stating(f"[I|User] saw [{place}|Location]", "visited", f"{year}-01-01") for place, year in places_and_years
    ]
    client.ingest("ada", session_id, turns)


def test_both_clients_give_facts_in_pages(client, uri):
    visit(client, "s", ("Graz", 2020), ("Porto", 2021), ("Oslo", 2022))
    first = client.facts("ada", limit=2)

    async def rest():
        async with AsyncClient.connect(uri) as other:
            return await other.facts("ada", limit=2, after=first[-1].cursor)

    assert [fact.tail for fact in first] == ["Graz", "Porto"]
    assert first + asyncio.run(rest()) == client.facts("ada")


def test_the_command_says_how_to_get_the_next_page(client, uri):
    visit(client, "s", ("Graz", 2020), ("Porto", 2021), ("Oslo", 2022))
    first = hygm("facts", "ada", "--limit", 2, "--uri", uri)
    flag, cursor = first.split()[-2:]
    last = hygm("facts", "ada", "--limit", 2, flag, cursor, "--uri", uri)
    words = ("Graz", "Porto", "Oslo", "--after")
    assert [word for word in words if word in first] == ["Graz", "Porto", "--after"]
    assert [word for word in words if word in last] == ["Oslo"]
    assert "[invalid_argument]" in hygm("facts", "ada", "--after", cursor[:-1], "--uri", uri, status=1)


def test_the_command_pages_two_sessions_that_are_spelt_alike_as_one(client, uri):
    visit(client, "7", ("Porto", 2021), ("Riga", 2024))
    visit(client, 7, ("Graz", 2020), ("Porto", 2022), ("Oslo", 2023))
    command = ("facts", "ada", "--session", 7, "--limit", 2, "--json", "--uri", uri)
    first = json.loads(hygm(*command))
    second = json.loads(hygm(*command, "--after", first[-1]["cursor"]))
    assert [(row["tail"], len(row["evidence"])) for row in first + second] == [
        ("Graz", 1),
        ("Porto", 2),
        ("Oslo", 1),
        ("Riga", 1),
    ]


def test_an_export_reads_facts_in_pages_and_keeps_no_cursor(client, monkeypatch):
    visit(client, "s", *((f"Town{year}", year) for year in range(2000, 2004)))
    sizes, run = [], type(client).run

    def counting(self, call):
        result = run(self, call)
        if call.procedure.name == "hygm.facts":
            sizes.append(len(result))
        return result

    monkeypatch.setattr(type(client), "run", counting)
    monkeypatch.setattr(archive, "PAGE_FACTS", 2, raising=False)
    exported = archive.export_user(client, "ada")["facts"]
    assert sizes == [2, 2, 0]
    assert [fact["tail"] for fact in exported] == ["Town2000", "Town2001", "Town2002", "Town2003"]
    assert "cursor" not in exported[0]
