"""Arguments that Bolt cannot carry give coded errors, through both clients."""

import asyncio
from datetime import datetime, timedelta, timezone
from functools import reduce

import pytest
from neo4j.time import DateTime

from hygm_client import AsyncClient, errors


@pytest.fixture(params=["blocking", "asyncio"])
def call(request, client, uri):
    async def awaited(name, *arguments, **options):
        async with AsyncClient.connect(uri) as connected:
            return await getattr(connected, name)(*arguments, **options)

    def run(name, *arguments, **options):
        if request.param == "asyncio":
            return asyncio.run(awaited(name, *arguments, **options))
        return getattr(client, name)(*arguments, **options)

    return run


def noon(**offset):
    return datetime(2024, 3, 1, 12, tzinfo=timezone(timedelta(**offset)))


@pytest.mark.parametrize(
    "at", [noon(hours=19), noon(hours=-18, minutes=-1), noon(hours=5, seconds=15), DateTime.from_native(noon(hours=19))]
)
def test_a_zone_offset_that_memgraph_cannot_store_is_refused_by_its_place(call, at):
    with pytest.raises(errors.InvalidTurnError, match=r"turns\[1\].at must have a zone offset"):
        call("ingest", "ada", "s", [{"text": "Graz"}, {"text": "Porto", "at": at}])
    with pytest.raises(errors.InvalidArgumentError, match="as_of must have a zone offset"):
        call("facts", "ada", as_of=at)


def test_the_largest_zone_offset_is_stored(call):
    call("ingest", "ada", "s", [{"text": "I visited Graz", "at": noon(hours=-18)}])
    assert call("facts", "ada")[0].valid_at.isoformat() == "2024-03-01T12:00:00-18:00"


@pytest.mark.parametrize("huge", [2**63, -(2**63) - 1, 10**5000], ids=["above", "below", "long"])
def test_an_integer_past_64_bits_is_refused(call, huge):
    for name, arguments, options in [
        ("adopt", ["ada", huge], {}),
        ("recall", ["ada", "Graz"], {"limit": huge}),
        ("jobs", [], {"user_id": huge}),
        ("ingest", ["ada", "s", [{"text": "Graz", "at": huge}]], {}),
        ("forget", ["ada", "s"], {"turn_ids": [huge]}),
    ]:
        with pytest.raises(errors.InvalidArgumentError, match="must fit in 64 bits"):
            call(name, *arguments, **options)


def test_a_deeply_nested_argument_is_refused(call):
    deep = reduce(lambda inner, _: [inner], range(2000), [])
    with pytest.raises(errors.LimitExceededError, match="nesting of more"):
        call("ingest", "ada", "s", [{"text": "Graz", "more": deep}])


def test_a_huge_integer_written_as_text_is_refused(client):
    with pytest.raises(errors.InvalidArgumentError, match="max_node_types must fit in 64 bits"):
        client.configure("ada", max_node_types=str(2**64))
    with pytest.raises(errors.InvalidArgumentError, match="limit must fit in 64 bits"):
        client.forget_user("ada", limit=str(2**64))


def test_a_deep_list_made_in_cypher_is_refused(client):
    deep = "reduce(inner = [], i IN range(1, 1200) | [inner])"
    with pytest.raises(errors.LimitExceededError, match="nested too deeply"):
        client.query(f"CALL hygm.ingest('ada', 's', {deep}) YIELD turns RETURN turns")


def test_an_artifact_that_cannot_be_json_is_refused(client):
    for nodes in (10**5000, reduce(lambda inner, _: [inner], range(20_000), [])):
        with pytest.raises(errors.InvalidArtifactError):
            client.corpus_load("shows", {"nodes": nodes})
