"""Which mentions are one node."""

import pytest

from tests.support.turns import said


def in_sessions(host, *marked):
    for number, text in enumerate(marked):
        host.call("ingest", "ada", f"s{number}", [said(text)])
    return host.picture()


def test_a_name_in_four_sessions_is_one_node_with_four_mentions(host):
    picture = in_sessions(host, *(f"[NATO|Organization] {verb}" for verb in ("met", "grew", "spoke", "left")))
    assert picture.entities() == [("Organization", "NATO")]
    assert len({edge.end.id for edge in picture.edges("MENTIONED_IN")}) == 4


@pytest.mark.parametrize("names", [("Permit AB-0417", "Permit AB-0418"), ("C#", "C++")])
def test_names_that_nearly_match_are_two_nodes(host, names):
    assert in_sessions(host, *(f"[{name}|Artifact]" for name in names)).entities() == [("Artifact", n) for n in names]


def test_jordan_the_person_and_jordan_the_country_are_two_nodes(host):
    picture = in_sessions(host, "[Jordan|Person] flew to [Jordan|Location]")
    assert picture.entities() == [("Location", "Jordan"), ("Person", "Jordan")]


def test_case_spacing_and_unicode_form_make_no_difference(host):
    assert len(in_sessions(host, "[Café Noir|Location]", "[CAFE\u0301\n NOIR|Location]").entities()) == 1


@pytest.mark.parametrize(("name", "nodes"), [("home", 2), ("東京", 1), ("თბილისი", 1), ("القاهرة", 1)])
def test_a_lowercase_name_stays_in_its_session_but_a_script_without_case_is_not_lowercase(host, name, nodes):
    assert len(in_sessions(host, *[f"[{name}|Location] and [{name}|Location]"] * 2).entities()) == nodes


@pytest.mark.parametrize(("label", "nodes"), [("Location", 1), ("Event", 2), ("Date", 4)])
def test_identity_is_per_user_per_session_or_per_span(host, label, nodes):
    picture = in_sessions(host, *[f"[Easter|{label}] and [Easter|{label}]"] * 2)
    assert len(picture.entities()) == nodes
    assert sum(len(edge.properties["spans"]) for edge in picture.edges("MENTIONED_IN")) == 4


@pytest.mark.parametrize("order", [1, -1])
def test_an_entity_is_spelt_as_in_its_earliest_mention_whatever_arrives_first(host, order):
    for turn in [said("[Nato|Organization]", at="2020-01-01"), said("[NATO|Organization]", at="2021-01-01")][::order]:
        host.call("ingest", "ada", turn["at"], [turn])
    assert host.picture().entities() == [("Organization", "Nato")]


def test_a_relation_between_two_mentions_of_one_entity_is_dropped(host):
    result = host.call("ingest", "ada", "s", [said("[Ines|Person] knows [INES|Person]", ("knows", 0, 1))])
    assert (result["relations"], result["dropped"]) == (0, {"self_loop": 1})
