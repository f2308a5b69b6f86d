import json
from datetime import UTC, datetime, timedelta

import pytest

from hygm_procedures.core.errors import InvalidArgumentError, InvalidTurnError
from tests.support.hosts import ByNode
from tests.support.turns import AT, said

CHAT = [
    {"id": 1, "role": "user", "text": "Hello 😀. I visited Graz. It rained.", "at": "2024-03-01T09:00:00+01:00"},
    {"id": 2, "role": "assistant", "content": "I hear that Graz is lovely.", "at": "2024-03-01T09:01:00+01:00"},
    {"id": 3, "role": "user", "text": "Ines works for Acme.", "at": "2024-03-01T09:02:00+01:00"},
]


def test_a_session_becomes_typed_dated_facts_with_their_evidence(host):
    result = host.call("ingest", "ada", "monday", CHAT)
    del result["session"]
    assert result == {
        "session_id": "monday",
        "ontology_version": 0,
        "turns": 3,
        "skipped": 0,
        "mentions": 5,
        "entities": 3,
        "relations": 2,
        "dropped": {"assistant": 1},
        "nonconformant_entities": 0,
        "nonconformant_relations": 0,
        "warnings": [],
    }
    picture = host.picture()
    assert picture.facts() == [("Ines", "works_for", "Acme"), ("User", "visited", "Graz")]
    (visit,) = picture.edges("visited")
    assert (visit.start.labels, visit.end.labels) == ({"Hygm", "User"}, {"Hygm", "Entity", "Location"})
    assert visit.properties == {
        "session_id": "monday",
        "turn_id": 1,
        "position": 0,
        "role": "user",
        "stance": "asserted",
        "text": "I visited Graz.",
        "valid_at": datetime(2024, 3, 1, 8, tzinfo=UTC),
        "confidence": 0.8,
        "support": 0.9,
        "hygm_sources": (0,),
    }
    assert visit.properties["valid_at"].utcoffset() == timedelta(hours=1)
    for mention in picture.edges("MENTIONED_IN"):
        assert [mention.end.name[start:end] for start, end in mention.properties["spans"]] == [mention.start.name]
    turn = picture.node("Turn", turn_id=1).properties
    assert (turn["model"], turn["ontology_version"], json.loads(turn["extraction"])["origin"]) == (
        "scripted",
        0,
        "model",
    )
    (adopted,) = picture.edges("ADOPTED")
    assert (adopted.end.properties["version"], adopted.end.properties["status"]) == (0, "adopted")
    assert len(picture.edges("HAD_SESSION")) == 1
    assert len(picture.edges("HAS_TURN")) == 3


@pytest.mark.parametrize("keys", [("id", "at"), ("at",), ()])
def test_sending_a_history_again_changes_nothing_and_calls_no_model(host, sidecar, keys):
    turns = [{k: v for k, v in turn.items() if k in keys or k not in ("id", "at")} for turn in CHAT]
    host.call("ingest", "ada", "s", turns)
    before = host.picture()
    sidecar.reset()
    assert host.call("ingest", "ada", "s", turns)["skipped"] == 3
    assert (host.picture(), sidecar.texts) == (before, [])


def test_a_session_sent_whole_or_turn_by_turn_gives_the_same_graph(host):
    host.call("ingest", "ada", "s", CHAT)
    whole = host.picture().content()
    host.clear()
    for turn in CHAT:
        host.call("ingest", "ada", "s", [turn])
    assert host.picture().content() == whole


def test_a_repeated_message_without_an_id_is_told_apart_by_its_occurrence(host):
    yes, more = {"text": "yes"}, {"text": "more"}
    host.call("ingest", "ada", "s", [yes, more])
    assert host.call("ingest", "ada", "s", [yes, more, yes], {"started_at": AT})["turns"] == 1
    last = host.picture().node("Turn", position=2).properties
    assert (last["text"], last["at"]) == ("yes", datetime(2024, 3, 1, 9, 0, 2, tzinfo=UTC))


def test_a_turn_with_no_time_at_all_is_dated_at_the_call(host):
    before = datetime.now(UTC)
    host.call("ingest", "ada", "s", [{"text": ""}])
    assert before <= host.picture().node("Turn").properties["at"] <= datetime.now(UTC)


def test_replacing_a_turn_gives_the_graph_that_the_new_text_would_have_given(host):
    edited = [CHAT[0] | {"text": "I visited Porto."}, CHAT[1], CHAT[2] | {"text": "Never mind."}]
    host.call("ingest", "ada", "s", edited)
    fresh = host.picture().content()
    host.clear()
    host.call("ingest", "ada", "s", CHAT)
    host.call("ingest", "ada", "s", edited)
    assert host.picture().content() == fresh
    assert host.picture().entities() == [("Location", "Graz"), ("Location", "Porto")]


def test_there_is_one_fact_per_turn_however_often_the_turn_says_it(host):
    twice = said("[I|User] saw [Graz|Location]. [We|User] saw [Graz|Location].", ("visited", 0, 1), ("visited", 2, 3))
    twice["relations"][0]["confidence"] = 0.5
    host.call("ingest", "ada", "s", [twice | {"id": 1}, twice | {"id": 2}])
    assert [(e.properties["confidence"], e.properties["text"]) for e in host.picture().fact_edges()] == [
        (1, "We saw Graz.")
    ] * 2


def test_supplied_spans_skip_the_model_and_what_breaks_the_ontology_is_flagged(host, sidecar):
    links = [("visited", 0, 1), ("works_for", 0, 1), ("feeds", 0, 2), (None, 2, 1)]
    result = host.call("ingest", "ada", "s", [said("[I|User] [Graz|Location] [Rex|Bird]", *links)])
    assert (result["nonconformant_entities"], result["nonconformant_relations"], sidecar.texts) == (1, 2, [])
    picture = host.picture()
    assert [node.name for node in picture.nodes(ontology_conformant=False)] == ["Rex"]
    flags = {edge.type: edge.properties.get("ontology_conformant") for edge in picture.fact_edges()}
    assert flags == {"visited": None, "works_for": False, "feeds": False, "RELATED": None}


def test_a_key_that_is_not_stored_is_pointed_out(host):
    assert host.call("ingest", "ada", "s", [{"text": "hi", "time": AT}])["warnings"] == [
        "the turns' key 'time' is not stored"
    ]


def test_a_mistyped_role_is_pointed_out(host):
    turns = [{"text": "I visited Graz", "role": "usr"}, {"text": "Welcome", "role": "host", "speaker": "Nora"}]
    (warning,) = host.call("ingest", "ada", "s", turns)["warnings"]
    assert "the role 'usr'" in warning


def test_a_null_user_is_anonymous_and_ids_keep_their_type(host):
    for user in (None, 7, "7"):
        host.call("ingest", user, "s", CHAT)
    assert [node.properties["user_id"] for node in host.picture().nodes("User")] == ["anon-s", 7, "7"]


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"role": "user"}, r"turns\[1\]\.text is missing"),
        ({"text": None}, r"turns\[1\]\.text is missing"),
        ({"text": 5}, r"turns\[1\]\.text must be a valid string"),
        ("hello", r"turns\[1\] must be a map"),
        ({"text": "x", "at": "01/02/2024"}, r"turns\[1\]\.at '01/02/2024' is not a time"),
        ({"text": "x", "id": 1.5}, r"turns\[1\]\.id must be an integer"),
        (
            {"text": "x", "entities": [{"label": "A", "start": 0, "end": 2}]},
            r"turns\[1\]\.entities\[0\] runs from 0 to 2",
        ),
        ({"text": "x", "entities": [{"label": "A", "start": -1, "end": 1}]}, r"entities\[0\] runs from -1"),
        (said("[x|Session]"), r"entities\[0\]\.label 'Session' is a name that hygm uses"),
        (said("[x|A`) DETACH DELETE n //]"), r"entities\[0\]\.label .* is not a label"),
        (said("[x|A]", ("r", 0, 1)), r"turns\[1\]\.relations\[0\]\.tail is 1"),
        (said("[x|A][y|A]", ("ADOPTED", 0, 1)), r"relations\[0\]\.label 'ADOPTED' is a name"),
    ],
)
def test_a_bad_turn_is_named_and_nothing_is_written(host, turn, cause):
    with pytest.raises(InvalidTurnError, match=cause):
        host.call("ingest", "ada", "s", [CHAT[0], turn])
    assert not host.picture().nodes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("", "s", CHAT), "user must be"),
        ((True, "s", CHAT), "user must be"),
        (("ada", None, CHAT), "session_id must be"),
        (("ada", "s", CHAT, {"start_at": AT}), "options.start_at is not a known key.*the options are started_at"),
        (("ada", "s", CHAT, {"started_at": "noon"}), "options.started_at 'noon' is not a time"),
    ],
)
def test_a_bad_argument_is_named(host, arguments, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        host.call("ingest", *arguments)


@pytest.mark.parametrize(("label", "properties"), [("Account", {"user_id": "ada"}), ("User", {"name": "Ada"})])
def test_a_node_that_is_no_user_is_refused(host, label, properties):
    with pytest.raises(InvalidArgumentError, match="node given as user"):
        host.call("ingest", ByNode(host.create_node(label, **properties)), "s", CHAT)


@pytest.mark.parametrize("user", ["ada", None])
def test_extract_previews_facts_and_lone_mentions_and_stores_nothing(host, user):
    rows = host.rows("extract", user, [{"text": "Hi."}, {"text": "I visited Graz. Ines too."}])
    assert [
        tuple(row[k] for k in ("head", "head_type", "relation", "tail", "tail_type", "confidence", "turn"))
        for row in rows
    ] == [
        ("User", "User", "visited", "Graz", "Location", 0.8, 1),
        ("Ines", "Person", None, None, None, 0.9, 1),
    ]
    assert not host.picture().nodes()


def test_with_skip_assistant_its_turns_are_stored_but_never_read(start_host, sidecar):
    host = start_host(HYGM_SKIP_ASSISTANT="true")
    turns = [{"text": "I visited Graz"}, {"role": "assistant", "text": "Ines visited Porto"}]
    assert host.call("ingest", "ada", "s", turns)["turns"] == 2
    host.call("reextract", "ada", "s")
    assert sidecar.texts == ["I visited Graz"] * 2
