import json

import pytest

from hygm_procedures.core import errors
from tests.support.changes import FIRMS, add, change_to, merge, retire
from tests.support.turns import said


def job(name, label, relation="employed_by", **fields):
    return said(f"[I|User] am at [{name}|{label}]", (relation, 0, 1), **fields)


def statuses(host):
    return [row["status"] for row in host.rows("versions", "ada")]


def derived(picture):
    """The content, without what says which version is adopted."""
    return {item for item in picture.content() if "OntologyVersion" not in str(item)}


@pytest.fixture
def firms(host):
    host.call("load_ontology", "ada", FIRMS)
    return host


def test_a_candidate_changes_nothing_until_it_is_adopted(firms):
    firms.call("ingest", "ada", "s", [job("Acme", "Firm")])
    result = firms.call("propose", "ada", [merge("Firm", "Company"), merge("visited", "works_for")], {"name": "tidy"})
    assert result["changelog"] == [{"op": "merge", "kind": "node", "label": "Firm", "into": "Company", "detail": None}]
    assert [(veto["label"], "share nothing" in veto["reason"]) for veto in result["vetoed"]] == [("visited", True)]
    assert (statuses(firms), firms.picture().entities()) == (["superseded", "adopted", "candidate"], [("Firm", "Acme")])
    assert firms.call("adopt", "ada", 2) == {
        "version": 2,
        "previous": 1,
        "relabelled_entities": 1,
        "relabelled_relations": 0,
        "remaining": 0,
        "queued": 0,
    }
    assert firms.picture().node("Entity").labels == {"Hygm", "Entity", "Company"}
    assert firms.rows("diff", "ada", 1, 2) == result["changelog"] == firms.rows("versions", "ada")[2]["changelog"]
    assert (statuses(firms), firms.rows("versions", "ada")[2]["name"]) == (
        ["superseded", "superseded", "adopted"],
        "tidy",
    )


def test_a_proposal_with_nothing_left_stores_nothing(firms):
    before = firms.picture()
    assert firms.call("propose", "ada", [retire("Person")])["version"] is None
    assert firms.picture() == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"op": "split", "kind": "node", "label": "Firm"}, r"changes\[0\]\.op must be 'add'"),
        ({"op": "merge", "kind": "node", "label": "Firm"}, "needs `into`"),
        (add("Bird", end_labels=["Firm"]), "has end_labels, which add of a node type does not take"),
    ],
)
def test_a_malformed_change_is_an_error(firms, change, cause):
    with pytest.raises(errors.InvalidArgumentError, match=cause):
        firms.call("propose", "ada", [change])


def test_an_unknown_rejected_or_stale_version_is_a_coded_error_and_nothing_moves(firms):
    for label in ("A", "B", "C"):
        firms.call("propose", "ada", [add(label)])
    firms.call("reject", "ada", 2, "too broad")
    firms.call("adopt", "ada", 3)
    before = firms.picture()
    for version, error in [
        (9, errors.UnknownVersionError),
        (2, errors.RejectedVersionError),
        (4, errors.StaleVersionError),
    ]:
        with pytest.raises(error):
            firms.call("adopt", "ada", version)
    with pytest.raises(errors.NotACandidateError):
        firms.call("reject", "ada", 3, "too late")
    assert firms.call("adopt", "ada", 3)["previous"] == 3
    assert firms.picture() == before
    assert firms.rows("versions", "ada")[2]["reason"] == "too broad"


@pytest.mark.parametrize("labels", [("Firm", "Company"), ("Company", "Firm")])
def test_fused_entities_become_the_oldest_with_all_the_application_put_on_them_and_part_on_rollback(firms, labels):
    for label in labels:
        firms.call("ingest", "ada", label, [job("Acme", label), job("Only " + label, label)])
    before = firms.picture()
    older, younger = (before.node(label, text="Acme") for label in labels)
    firms.set(older, tier="gold")
    firms.set(younger, tier="silver", vat="AT1")
    invoice = firms.create_node("Invoice")
    firms.create_edge(invoice, "BILLED_TO", younger.id, total=5)
    firms.create_edge(younger.id, "SENT", invoice)

    def check_the_survivor(label):
        picture = firms.picture()
        survivor = picture.node(label, text="Acme")
        assert (survivor.id, survivor.properties["entity_id"]) == (older.id, older.properties["entity_id"])
        assert (survivor.properties["tier"], survivor.properties["vat"]) == ("gold", "AT1")
        assert [(edge.end, edge.properties) for edge in picture.edges("BILLED_TO")] == [(survivor, {"total": 5})]
        assert [edge.start for edge in picture.edges("SENT")] == [survivor]
        return picture

    assert change_to(firms, "ada", merge("Firm", "Company"))["relabelled_entities"] == 2
    merged = check_the_survivor("Company")
    assert merged.entities() == [("Company", "Acme"), ("Company", "Only Company"), ("Company", "Only Firm")]
    assert merged.facts() == before.facts()

    firms.call("adopt", "ada", 1)
    restored = check_the_survivor(labels[0])
    assert (restored.entities(), restored.facts()) == (before.entities(), before.facts())
    assert all(e.end.properties["entity_type"] == e.properties["session_id"] for e in restored.fact_edges())


def test_a_merged_relation_keeps_every_edge_property_there_and_back(firms):
    firms.call("ingest", "ada", "s", [job("Acme", "Firm")])
    firms.set(firms.picture().fact_edges()[0], verified=True)
    before = firms.picture()
    assert change_to(firms, "ada", merge("employed_by", "works_for"))["relabelled_relations"] == 1
    (edge,) = firms.picture().fact_edges()
    assert (edge.type, edge.properties) == ("works_for", before.fact_edges()[0].properties)
    assert firms.call("adopt", "ada", 1)["relabelled_relations"] == 1
    assert derived(firms.picture()) == derived(before)


def test_facts_that_a_merge_made_one_or_a_self_loop_return_on_rollback(firms):
    links = ("employed_by", 0, 1), ("works_for", 0, 1), (None, 1, 2)
    firms.call("ingest", "ada", "s", [said("[I|User] [Acme|Firm] [Acme|Company]", *links)])
    before = firms.picture()
    change_to(firms, "ada", merge("employed_by", "works_for"), merge("Firm", "Company"))
    assert firms.picture().facts() == [("User", "works_for", "Acme")]
    firms.call("adopt", "ada", 1)
    assert derived(firms.picture()) == derived(before)


def test_supplied_spans_that_use_an_alias_land_on_the_canonical_type(firms):
    change_to(firms, "ada", merge("Firm", "Company"), merge("employed_by", "works_for"))
    assert firms.call("ingest", "ada", "s", [job("Acme", "Firm")])["nonconformant_relations"] == 0
    assert (firms.picture().entities(), firms.picture().facts()) == (
        [("Company", "Acme")],
        [("User", "works_for", "Acme")],
    )


def test_adding_a_type_clears_the_flags_of_what_was_supplied_with_it(firms):
    firms.call("ingest", "ada", "s", [job("Tate", "Museum", "visited")])
    entity_id = firms.picture().node("Museum", ontology_conformant=False).properties["entity_id"]
    change_to(firms, "ada", add("Museum", identity="global", end_of=["visited"]))
    picture = firms.picture()
    assert picture.node("Museum").properties["entity_id"] == entity_id
    assert not any("ontology_conformant" in element.properties for element in (*picture.nodes(), *picture.edges()))


def test_a_type_that_a_rollback_forgets_keeps_its_definition_and_stays_conformant(firms):
    change_to(firms, "ada", add("Bird", identity="global", end_of=["visited"]), add("feeds", end_labels=["Bird"]))
    for session_id in "st":
        firms.call("ingest", "ada", session_id, [{"text": "I feeds and visited Rex"}])
    before = firms.picture()
    firms.call("adopt", "ada", 1)
    assert derived(firms.picture()) == derived(before)
    firms.call("reextract", "ada", "s")
    assert (firms.picture().entities(), firms.picture().facts()) == ([("Bird", "Rex")], before.facts())
    assert firms.call("ontology_report", "ada")["issues"] == []


def test_reextracting_finds_new_types_and_keeps_the_instances_of_retired_ones(firms, sidecar):
    firms.call("ingest", "ada", "s", [{"text": "I visited Graz with Rex"}, job("Acme", "Firm")])
    graz = firms.picture().node("Location")
    change_to(firms, "ada", retire("Location"), add("Bird"))
    assert firms.picture().node("Session").properties["ontology_version"] == 1
    for _ in range(2):
        sidecar.reset()
        result = firms.call("reextract", "ada", "s")
        assert (result["relations"], result["nonconformant_relations"], sidecar.texts) == (
            2,
            0,
            ["I visited Graz with Rex"],
        )
    picture = firms.picture()
    assert picture.entities() == [("Bird", "Rex"), ("Firm", "Acme"), ("Location", "Graz")]
    assert (picture.node("Location"), picture.node("Session").properties["ontology_version"]) == (graz, 2)
    with pytest.raises(errors.UnknownSessionError):
        firms.call("reextract", "ada", "never")


def test_a_large_relabel_resumes_and_takes_in_what_arrives_meanwhile(start_host):
    host = start_host(HYGM_RELABEL_BATCH="5")
    host.call("load_ontology", "ada", FIRMS)
    host.call("ingest", "ada", "s", [job(f"F{n}", "Firm") for n in range(30)])
    ids = {node.properties["entity_id"] for node in host.picture().nodes("Entity")}
    remaining = change_to(host, "ada", merge("Firm", "Company"))["remaining"]
    assert 0 < len(host.picture().nodes("Company")) == 30 - remaining < 30
    assert f"{remaining} turns still await" in host.call("ontology_report", "ada")["issues"][0]
    host.call("ingest", "ada", "t", [job(f"F{n}", "Company") for n in range(30)])
    while host.call("relabel", "ada")["remaining"]:
        pass
    assert {node.properties["entity_id"] for node in host.picture().nodes("Entity")} == ids
    assert len(host.picture().nodes("Company")) == 30
    assert host.call("relabel", "ada") == {"entities": 0, "relations": 0, "remaining": 0}


def test_an_adoption_that_affects_little_is_done_at_once_for_a_large_user(start_host):
    host = start_host(HYGM_RELABEL_BATCH="5")
    host.call("load_ontology", "ada", FIRMS)
    host.call("ingest", "ada", "s", [job("Acme", "Firm"), *(job(f"P{n}", "Location", "visited") for n in range(30))])
    assert change_to(host, "ada", add("Bird", end_of=["visited"]))["remaining"] == 0
    assert change_to(host, "ada", merge("Firm", "Company"))["remaining"] == 0


def test_one_users_merge_adoption_and_rollback_leave_the_others_graph_unchanged(host):
    for user in ("ada", "bob"):
        host.call("load_ontology", user, FIRMS)
        host.call("ingest", user, "s", [job("Acme", "Firm"), job("Acme", "Company")])
    bob = host.picture().of("bob")
    change_to(host, "ada", merge("Firm", "Company"), merge("employed_by", "works_for"))
    assert host.picture().of("bob") == bob
    host.call("adopt", "ada", 0)
    assert host.picture().of("bob") == bob


def test_loading_an_edited_source_keeps_what_was_learned_unless_it_replaces(firms):
    def active():
        types = json.loads(firms.call("ontology", "ada", {"format": "json"})["source"])["entity_types"]
        return {node_type["label"]: node_type.get("aliases") for node_type in types[7:]}

    change_to(firms, "ada", add("Bird"), add("Shop", identity="global"), merge("Shop", "Firm"))
    assert firms.call("load_ontology", "ada", FIRMS)["changed"] is False
    edited = FIRMS.replace("{label: Location,", "{label: Location, description: a place,")
    firms.call("load_ontology", "ada", edited)
    assert active() == {"Firm": ["Shop"], "Company": None, "Location": None, "Bird": None}
    assert [(row["op"], row["label"]) for row in firms.rows("diff", "ada", 2, 3)] == [("edit", "Location")]
    firms.call("load_ontology", "ada", edited, {"replace": True})
    assert active() == {"Firm": None, "Company": None, "Location": None}


def test_a_user_can_have_their_own_caps(firms):
    assert firms.call("configure", "ada", {"max_node_types": 3})["max_node_types"] == 3
    assert "cap of 3" in firms.call("propose", "ada", [add("Bird")])["vetoed"][0]["reason"]
    assert firms.call("configure", "bob")["max_node_types"] == 40
    with pytest.raises(errors.InvalidArgumentError, match=r"bounds\.max_types is not a known key"):
        firms.call("configure", "ada", {"max_types": 3})
    assert firms.call("configure", "ada", {"max_node_types": None})["max_node_types"] == 40
