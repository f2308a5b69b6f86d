import json

from tests.support.command import hygm_in_process


def told(text, relation, place, at):
    start = text.index(place)
    spans = [{"label": "User", "start": 0, "end": 1}, {"label": "Location", "start": start, "end": start + len(place)}]
    return {"text": text, "at": at, "entities": spans, "relations": [{"label": relation, "head": 0, "tail": 1}]}


def test_facts_says_when_each_held_and_lists_those_that_held_at_a_time(client, uri):
    def facts(*options):
        return " ".join(hygm_in_process("facts", "ada", *options, HYGM_URI=uri).split())

    client.ingest("ada", "now", [told("I live in Graz.", "lives_in", "Graz", "2024-03-01")])
    assert "Held" not in facts()

    client.ingest("ada", "then", [told("I lived in Porto from 2015 to 2018.", "lives_in", "Porto", "2024-03-05")])
    client.ingest("ada", "trip", [told("I visited Bergen yesterday.", "visited", "Bergen", "2024-03-10")])
    history = facts("--history")
    assert "Porto 2015-01-01 to 2018-12-31 I lived" in history
    assert "Bergen 2024-03-09 I visited" in history

    (fact,) = json.loads(facts("--held-at", "2016-06-01", "--json"))
    assert (fact["tail"], fact["valid_from"][:4], fact["valid_to"][:4]) == ("Porto", "2015", "2018")
    assert fact["support"] is None
    assert "held_at" in hygm_in_process("facts", "ada", "--held-at", "some day", status=1, HYGM_URI=uri)
