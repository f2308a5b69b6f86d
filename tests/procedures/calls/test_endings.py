"""What ends a fact, a negation or a plan, and what does not."""

import pytest

from tests.support.changes import merge
from tests.support.chat import Chat

ACME = "[I|User] work at [Acme|Organization]. >works_for"
SUSHI = "I remember that [you|User] like [sushi|Topic]. >likes"
TASTES = """
entity_types: [{label: Topic}, {label: Location, identity: global}]
relation_types:
  - {label: likes}
  - {label: dislikes, opposite: likes}
  - {label: lives_in, single_valued: true}
  - {label: resides_in}
"""


@pytest.fixture
def chat(host):
    yield Chat(host)
    assert host.check("ada") == {}


def lives(place):
    return f"[I|User] live in [{place}|Location]. >lives_in"


def entity_id(chat, text):
    return chat.host.picture().node("Entity", text=text).properties["entity_id"]


def test_a_place_does_not_end_one_that_it_contains_or_lies_in(chat):
    chat.say(lives("Graz"), lives("Austria"), lives("Europe"))
    assert chat.tails() == ["Graz", "Austria", "Europe"]
    chat.say(lives("Vienna"))
    assert chat.tails() == ["Austria", "Europe", "Vienna"]
    chat.say(lives("Canada"))
    assert chat.tails() == ["Canada"]
    chat.host.call("forget", "ada", "s5")
    assert chat.tails() == ["Austria", "Europe", "Vienna"]


def test_with_the_sidecar_down_places_nest_after_a_reextraction(chat, sidecar):
    chat.say(lives("Graz"))
    sidecar.reply = 503, ""
    assert any("lie within another until hygm.reextract" in text for text in chat.say(lives("Austria"))["warnings"])
    assert chat.tails() == ["Austria"]
    sidecar.reply = None
    chat.host.call("reextract", "ada", "s2")
    assert chat.tails() == ["Graz", "Austria"]


def test_saying_it_again_ends_a_negation(chat):
    chat.say(ACME, "[I|User] no longer work at [Acme|Organization]. >works_for", ACME)
    assert chat.tails(stance="negated") == []
    (negation,) = chat.rows(stance="negated", history=True)
    assert negation["superseded_at"].month == 3
    assert chat.tails(stance="negated", as_of="2024-02-20") == ["Acme"]
    chat.host.call("forget", "ada", "s3")
    assert (chat.tails(stance="negated"), chat.tails()) == (["Acme"], [])


def test_the_assistant_ends_no_negation_of_the_users(chat):
    chat.say("[I|User] don't like [sushi|Topic]. >likes")
    chat.say(SUSHI, role="assistant")
    assert chat.tails(stance="negated") == ["sushi"]


@pytest.mark.parametrize(
    ("later", "is_over"),
    [
        ("[I|User] visited [Rome|Location] last week.", True),
        ("[I|User] cancelled my trip to [Rome|Location].", True),
        ("[I|User] am not going to [Rome|Location] after all.", True),
        ("[I|User] visited [Rome|Location] in 2019.", False),
        ("[I|User] have never been to [Rome|Location].", False),
    ],
)
def test_a_plan_ends_when_it_is_done_or_called_off(chat, later, is_over):
    chat.say("[I|User] plan to visit [Rome|Location]. >visited", f"{later} >visited")
    assert chat.tails(stance="planned") == ([] if is_over else ["Rome"])


def test_a_cancelled_trip_does_not_undo_an_earlier_one(chat):
    chat.say("[I|User] visited [Rome|Location]. >visited", "[I|User] cancelled my trip to [Rome|Location]. >visited")
    assert chat.tails() == ["Rome"]


def test_a_change_of_job_ends_the_earlier_ones_and_a_second_job_does_not(chat):
    chat.say(ACME, "[I|User] also work at [Initech|Organization]. >works_for")
    assert chat.tails() == ["Acme", "Initech"]
    chat.say("[I|User] changed jobs and now work at [Globex|Organization]. >works_for")
    assert chat.tails() == ["Globex"]
    chat.say("I quit my job.")
    assert chat.tails() == []
    chat.host.call("forget", "ada", "s4")
    chat.host.call("forget", "ada", "s3")
    assert chat.tails() == ["Acme", "Initech"]


def test_a_change_of_job_does_not_end_the_job_that_was_told_since(chat):
    chat.say(ACME, "I changed jobs last year.")
    assert chat.tails() == ["Acme"]


def test_a_bare_denial_ends_only_what_the_assistants_last_turn_said(chat):
    chat.say("I think [you|User] like [chess|Topic]. >likes", role="assistant", session="s")
    chat.say("Thanks.", session="s")
    chat.say(SUSHI, role="assistant", session="s")
    chat.say("No, that's wrong.", session="s")
    assert chat.tails() == ["chess"]
    chat.host.call("forget", "ada", "s", {"turn_ids": [4]})
    assert chat.tails() == ["chess", "sushi"]


def test_a_bare_denial_leaves_what_the_user_said(chat):
    chat.say("[I|User] like [sushi|Topic]. >likes", session="s")
    chat.say(SUSHI, role="assistant", session="s")
    chat.say("No, that's wrong.", session="s")
    assert chat.tails() == ["sushi"]


def test_a_bare_denial_ends_the_same_guess_from_an_earlier_session(chat):
    chat.say(SUSHI, role="assistant")
    chat.say(SUSHI, role="assistant", session="s")
    chat.say("That's not true!", session="s")
    assert chat.tails() == []


def test_forget_that_also_ends_what_the_user_last_said(chat):
    chat.say("[I|User] like [chess|Topic]. >likes", ACME, session="s")
    chat.say("Noted.", role="assistant", session="s")
    chat.say("Actually, forget that.", session="s")
    assert chat.tails() == ["chess"]


def test_each_of_two_opposites_ends_the_other(chat):
    chat.host.call("load_ontology", "ada", TASTES)
    chat.say("[I|User] like [jazz|Topic]. >likes", "[I|User] hate [jazz|Topic]. >dislikes")
    assert [row["relation"] for row in chat.rows()] == ["dislikes"]
    chat.say("[I|User] like [jazz|Topic]. >likes")
    assert [row["relation"] for row in chat.rows()] == ["likes"]


def test_merging_two_entities_keeps_the_sentence_of_each(chat):
    chat.say("[I|User] visited [NYC|Location]. We loved visiting [New York|Location]. >visited >visited")
    chat.host.call("merge_entities", "ada", entity_id(chat, "New York"), entity_id(chat, "NYC"))
    (row,) = chat.rows()
    assert [evidence["text"] for evidence in row["evidence"]] == ["I visited NYC. We loved visiting New York."]


@pytest.mark.parametrize("merged", ["Acme", "acme"])
def test_merging_an_entity_revives_no_fact_that_its_namesake_ended(chat, merged):
    chat.say(ACME, "[I|User] left that [acme|Organization]. >works_for", "[Acme Corp|Organization] is in the news.")
    chat.host.call("merge_entities", "ada", entity_id(chat, "Acme Corp"), entity_id(chat, merged))
    assert chat.tails() == []


def test_merging_two_relations_keeps_each_sentence_and_revives_no_fact(chat):
    chat.host.call("load_ontology", "ada", TASTES)
    chat.say(lives("Graz"), "[I|User] live in [Oslo|Location]. I reside in [Oslo|Location]. >lives_in >resides_in")
    version = chat.host.call("propose", "ada", [merge("lives_in", "resides_in")])["version"]
    chat.host.call("adopt", "ada", version)
    (row,) = chat.rows()
    assert (row["tail"], row["evidence"][0]["text"]) == ("Oslo", "I live in Oslo. I reside in Oslo.")
