"""Who a mention of a person becomes, from the turn to the graph."""

import pytest

from tests.support.turns import said


def ingest(host, mention, label, **fields):
    return host.call(
        "ingest", "ada", "s", [said(f"[{mention}|{label}] saw [Graz|Location]", ("visited", 0, 1), **fields)]
    )


@pytest.mark.parametrize(
    ("mention", "label", "fields"),
    [
        ("I", "User", {"role": "user"}),
        ("My", "Person", {"role": "user"}),
        ("we", "User", {"role": "user", "speaker": "Nora"}),
        ("I’ve", "User", {"role": "Human"}),
        ("I", "User", {}),
        ("You", "User", {"role": "assistant"}),
        ("your", "Person", {"role": "assistant"}),
    ],
)
def test_the_first_person_of_the_user_and_the_second_of_the_assistant_are_the_user(host, mention, label, fields):
    assert ingest(host, mention, label, **fields)["dropped"] == {}
    (fact,) = host.picture().fact_edges()
    assert fact.start == host.picture().node("User", user_id="ada")


@pytest.mark.parametrize("fields", [{"role": "guest"}, {"role": "tool"}, {}])
def test_the_first_person_of_another_speaker_is_that_person(host, fields):
    ingest(host, "I", "User", speaker="Nora Quill", **fields)
    host.call("ingest", "ada", "later", [said("[Nora Quill|Person] called")])
    assert host.picture().facts() == [("Nora Quill", "visited", "Graz")]
    assert host.picture().entities() == [("Location", "Graz"), ("Person", "Nora Quill")]


@pytest.mark.parametrize(
    ("mention", "label", "fields", "reason"),
    [
        ("I", "User", {"role": "assistant"}, "assistant"),
        ("I", "User", {"role": "assistant", "speaker": "Helper"}, "assistant"),
        ("I", "User", {"role": "system"}, "no_speaker"),
        ("we", "Person", {"role": "tool"}, "no_speaker"),
        ("I", "User", {"role": "document"}, "no_speaker"),
        ("Assistant", "User", {"role": "user"}, "assistant"),
        ("you", "User", {"role": "user"}, "pronoun"),
        ("She", "Person", {"role": "user"}, "pronoun"),
        ("they", "User", {"role": "assistant"}, "pronoun"),
    ],
)
def test_other_pronouns_are_dropped_with_their_relations(host, mention, label, fields, reason):
    assert ingest(host, mention, label, **fields)["dropped"] == {reason: 1, "dropped_end": 1}
    assert (host.picture().entities(), host.picture().facts()) == ([("Location", "Graz")], [])


def test_a_string_is_a_document_with_no_speaker(host):
    assert host.call("ingest", "ada", "doc", "I visited Graz")["dropped"] == {"no_speaker": 1, "dropped_end": 1}
    assert host.picture().node("Turn").properties["role"] == "document"


def test_anything_else_typed_user_is_a_person(host):
    ingest(host, "Ines", "User")
    assert host.picture().entities() == [("Location", "Graz"), ("Person", "Ines")]


def test_a_pronoun_of_another_type_is_left_alone(host):
    host.call("ingest", "ada", "s", [said("The [US|Location] and [IT|Topic]")])
    assert host.picture().entities() == [("Location", "US"), ("Topic", "IT")]


def test_resolving_cannot_make_a_fact_nonconformant(host):
    source = """
    derive: off
    entity_types: [{label: Person}, {label: Location}]
    relation_types: [{label: visited, start_labels: [Person]}]
    """
    host.call("load_ontology", "ada", source)
    result = ingest(host, "I", "Person")
    assert (result["relations"], result["nonconformant_relations"]) == (1, 0)
