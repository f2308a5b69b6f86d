import pytest

from hygm_procedures.core.errors import InvalidCorrectionError, UnknownEntityError
from tests.support.changes import change_to, merge
from tests.support.turns import said, stating


def mention(host, session, name, at="2024-01-01", label="Person", user="ada"):
    host.call("ingest", user, session, [said(f"[{name}|{label}]", at=at)])


def id_of(host, name, user="ada"):
    return host.picture().node("Entity", text=name, user_id=user).properties["entity_id"]


def sessions(host):
    """Each entity's name, with the sessions that mention it."""
    found = {}
    for edge in host.picture().of("ada").edges("MENTIONED_IN"):
        found.setdefault(edge.start.id, [edge.start.name]).append(edge.end.properties["session_id"])
    return sorted((name, "".join(sorted(rest))) for name, *rest in found.values())


@pytest.fixture
def merged(host):
    mention(host, "a", "Nora T. Quill", "2023-01-01")
    mention(host, "b", "Nora Quill")
    oldest = id_of(host, "Nora T. Quill")
    host.set(host.picture().node("Entity", text="Nora Quill"), starred=True)
    row = host.call("merge_entities", "ada", id_of(host, "Nora Quill"), oldest)
    assert (row["entity_id"], row["text"]) == (oldest, "Nora Quill")
    return host


def test_later_mentions_of_either_name_land_on_the_merged_node(merged):
    mention(merged, "c", "NORA T. QUILL", "2020-01-01")
    mention(merged, "d", "Nora Quill")
    assert sessions(merged) == [("Nora Quill", "abcd")]
    assert merged.picture().node("Entity", starred=True).properties["first_mentioned_at"].year == 2020


def test_a_merge_survives_reextraction_adoption_and_rollback(merged):
    merged.call("reextract", "ada", "a")
    change_to(merged, "ada", merge("Organization", "Person"))
    mention(merged, "c", "Nora T. Quill", label="Organization")
    assert sessions(merged) == [("Nora Quill", "abc")]
    merged.call("adopt", "ada", 0)
    assert ("Nora Quill", "ab") in sessions(merged)


def test_facts_are_found_by_either_name_and_share_one_timeline(merged):
    for name, place, year in (("Nora T. Quill", "Oslo", 2023), ("Nora Quill", "Bern", 2024)):
        turn = stating(f"[{name}|Person] lives in [{place}|Location]", "lives_in", f"{year}-01-01")
        merged.call("ingest", "ada", place, [turn])
    for entity in ("Nora T. Quill", id_of(merged, "Nora Quill")):
        assert [row["tail"] for row in merged.rows("facts", "ada", {"entity": entity})] == ["Bern"]


@pytest.mark.parametrize("side", "ab")
def test_a_split_undoes_a_merge(merged, side):
    merged.call("split_entity", "ada", id_of(merged, "Nora Quill"), [side])
    mention(merged, "c", "Nora T. Quill")
    assert sessions(merged) == [("Nora Quill", "b"), ("Nora T. Quill", "ac")]


def test_forgetting_drops_a_correction_only_when_nothing_needs_it(merged):
    mention(merged, "c", "Nora T. Quill")
    merged.call("forget", "ada", "a")
    assert sessions(merged) == [("Nora Quill", "bc")]
    merged.call("forget", "ada", "c")
    assert "corrections" not in merged.picture().node("HygmMemory").properties


def test_two_colleagues_of_one_name_are_split_by_session_each_with_its_evidence(host):
    for session, place, year in (("a", "Oslo", 2023), ("b", "Bern", 2024)):
        host.call(
            "ingest",
            "ada",
            session,
            [stating(f"[Sam Ortega|Person] lives in [{place}|Location]", "lives_in", f"{year}-01-01")],
        )
    original = id_of(host, "Sam Ortega")
    part = host.call("split_entity", "ada", original, ["a"])["entity_id"]
    mention(host, "c", "Sam Ortega")
    assert [(row["head_id"], row["tail"]) for row in host.rows("facts", "ada")] == [(part, "Oslo"), (original, "Bern")]
    assert [entity for entity in sessions(host) if "Sam" in entity[0]] == [("Sam Ortega", "a"), ("Sam Ortega", "bc")]
    host.call("merge_entities", "ada", original, part)
    assert [(row["head_id"], row["tail"]) for row in host.rows("facts", "ada")] == [(original, "Bern")]


def test_a_correction_that_makes_no_sense_is_a_coded_error(host):
    mention(host, "a", "Jordan")
    mention(host, "b", "Amman", label="Location")
    mention(host, "a", "Jordan", user="bob")
    jordan, before = id_of(host, "Jordan"), host.picture()
    for error, words, call in (
        (
            UnknownEntityError,
            "other is not one of this user's",
            ("merge_entities", jordan, id_of(host, "Jordan", "bob")),
        ),
        (InvalidCorrectionError, "a Person and the other a Location", ("merge_entities", jordan, id_of(host, "Amman"))),
        (InvalidCorrectionError, "not all", ("split_entity", jordan, ["a"])),
        (InvalidCorrectionError, "'b' does not mention", ("split_entity", jordan, ["b"])),
    ):
        with pytest.raises(error, match=words):
            host.call(call[0], "ada", *call[1:])
    assert host.picture() == before


def test_another_users_node_is_refused_too(client):
    for user in ("ada", "bob"):
        client.ingest(user, "s", [said("[Jordan|Person]")])
    both = "MATCH (a:Entity {user_id: 'ada'}), (b:Entity {user_id: 'bob'})"
    with pytest.raises(UnknownEntityError):
        client.query(f"{both} CALL hygm.merge_entities('ada', a, b) YIELD entity RETURN entity")
    assert client.query(f"{both} CALL hygm.merge_entities('ada', a, a) YIELD text RETURN text") == [{"text": "Jordan"}]
