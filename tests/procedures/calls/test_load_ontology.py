import json

import pytest
import yaml

from hygm_procedures.core.errors import InvalidOntologyError, InvalidSettingError, UnknownVersionError
from hygm_procedures.ontology.manual import ManualStrategy
from tests.support.turns import said

FIRMS = """
name: firms
entity_types: [{label: Firm, identity: global}]
relation_types: [{label: employed_by, start_labels: [User, Person], end_labels: [Firm]}]
"""
PLANTS = "{extends: default, entity_types: [{label: Plant, end_of: [owns]}]}"


def labels(host, key, **options):
    document = json.loads(host.call("ontology", "ada", {"format": "json", **options})["source"])
    return [type_["label"] for type_ in document[key]]


def test_a_supplied_ontology_is_version_1_and_is_what_ingest_then_uses(host):
    result = host.call("load_ontology", "ada", FIRMS)
    assert result == {"version": 1, "status": "adopted", "changed": True, "remaining": 0, "warnings": []}
    assert host.call("ingest", "ada", "s", [{"text": "I employed by Acme in Graz"}])["ontology_version"] == 1
    picture = host.picture()
    assert (picture.entities(), picture.facts()) == ([("Firm", "Acme")], [("User", "employed_by", "Acme")])
    (step,) = picture.edges("NEXT")
    assert [edge.end for edge in picture.edges("ADOPTED")] == [step.end]
    assert (step.start.properties["status"], step.end.properties["based_on"], step.end.properties["name"]) == (
        "superseded",
        0,
        "firms",
    )
    assert all(relation["pinned"] for relation in json.loads(step.end.properties["model"])["relation_types"])


def test_loading_the_same_source_again_changes_nothing(host):
    host.call("load_ontology", "ada", FIRMS)
    before = host.picture()
    for options in (None, {"replace": True}):
        result = host.call("load_ontology", "ada", f"# a comment\n{FIRMS}", options)
        assert (result["version"], result["changed"]) == (1, False)
    assert host.picture() == before


def test_without_adopt_it_is_one_candidate_until_it_is_loaded_with_it(host):
    for _ in range(2):
        assert host.call("load_ontology", "ada", FIRMS, {"adopt": False})["status"] == "candidate"
    assert "works_for" in labels(host, "relation_types")
    assert labels(host, "relation_types", version=1) == ["employed_by"]
    assert [row["head_type"] for row in host.rows("extract", "ada", "Acme", {"version": 1})] == ["Firm"]
    assert host.call("load_ontology", "ada", FIRMS)["version"] == host.call("ontology", "ada")["version"] == 1


def test_what_was_extracted_before_stays_conformant_and_what_is_supplied_after_is_flagged(host):
    host.call("ingest", "ada", "before", [{"text": "I visited Graz"}])
    host.call("load_ontology", "ada", FIRMS)
    assert host.call("ontology_report", "ada")["issues"] == []
    host.call("ingest", "ada", "after", [said("[Porto|Location]")])
    assert [node.name for node in host.picture().nodes(ontology_conformant=False)] == ["Porto"]


def test_an_edited_definition_is_logged_and_its_data_is_derived_again(host):
    host.call("load_ontology", "ada", FIRMS.replace("global", "chunk"))
    for session_id in "st":
        host.call("ingest", "ada", session_id, [{"text": "I employed by Acme"}])
    assert len(host.picture().entities()) == 2
    host.call("load_ontology", "ada", FIRMS.replace("end_labels: [Firm]", "end_labels: [Person]"))
    picture = host.picture()
    changelog = json.loads(picture.node("OntologyVersion", version=2).properties["changelog"])
    assert [(e["op"], e["label"], e["detail"]) for e in changelog] == [
        ("edit", "Firm", "identity"),
        ("edit", "employed_by", "end_labels"),
    ]
    assert picture.entities() == [("Firm", "Acme")]
    assert [edge.properties["ontology_conformant"] for edge in picture.fact_edges()] == [False, False]


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_what_ontology_gives_loads_as_the_same_model(host, form):
    host.call("load_ontology", "ada", "derive: off\nentity_types: [{label: 'No', description: '5: 属于'}]")
    source = host.call("ontology", "ada", {"format": form})["source"]
    assert ManualStrategy().create_model(source).model.as_document() == yaml.safe_load(source)
    assert yaml.safe_load(source) == {
        "derive": "off",
        "entity_types": [{"label": "No", "description": "5: 属于", "pinned": True}],
    }


def test_a_type_named_with_a_backtick_and_a_clause_is_refused(host):
    host.create_node("Bystander")
    with pytest.raises(InvalidOntologyError, match=r"line 1: .* is not a label"):
        host.call("load_ontology", "ada", "entity_types: [{label: 'X`) DETACH DELETE n //'}]")
    assert [node.labels for node in host.picture().nodes()] == [{"Bystander"}]


def test_relations_in_any_script_load_and_stay_distinct(host):
    given = ["co-worker", "works at", "gehört_zu", "属于"]
    result = host.call("load_ontology", "ada", json.dumps({"relation_types": [{"label": label} for label in given]}))
    assert result["warnings"] == [
        "line 1: 'co-worker' is stored as 'co_worker'",
        "line 1: 'works at' is stored as 'works_at'",
    ]
    turn = said("[I|User] [Ines|Person]", *((label, 0, 1) for label in given))
    assert host.call("ingest", "ada", "s", [turn])["nonconformant_relations"] == 0
    assert [edge.type for edge in host.picture().fact_edges()] == ["co_worker", "works_at", "gehört_zu", "属于"]


def test_a_supplied_ontology_may_pass_the_cap_with_a_warning(host):
    source = json.dumps({"entity_types": [{"label": f"T{n}"} for n in range(41)]})
    (warning,) = host.call("load_ontology", "ada", source)["warnings"]
    assert "41 node types are over the cap of 40" in warning


def test_an_unknown_version_is_a_coded_error(host):
    with pytest.raises(UnknownVersionError, match="no version 3"):
        host.call("ontology", "ada", {"version": 3})


def test_a_setting_names_the_ontology_that_new_users_start_from(start_host):
    host = start_host(HYGM_DEFAULT_ONTOLOGY="longmemeval")
    assert host.call("ingest", "ada", "s", "Dune")["ontology_version"] == 0
    assert host.picture().entities() == [("Media", "Dune")]
    assert {"personal_best", "visited", "studied"} <= set(labels(host, "relation_types"))


def test_a_starting_ontology_that_cannot_be_read_names_the_setting(start_host):
    host = start_host(HYGM_DEFAULT_ONTOLOGY="/nowhere.yaml")
    with pytest.raises(InvalidSettingError, match="HYGM_DEFAULT_ONTOLOGY: cannot read"):
        host.call("ingest", "ada", "s", "Rex")
    assert [row["check"] for row in host.rows("status") if not row["ok"]] == ["default_ontology"]


def test_a_source_that_names_a_file_is_only_text(host, tmp_path):
    (tmp_path / "mine.yaml").write_text("entity_types: [{label: Pet}]")
    for source in (str(tmp_path / "mine.yaml"), (tmp_path / "mine.yaml").as_uri(), "default"):
        with pytest.raises(InvalidOntologyError, match="declares no types"):
            host.call("load_ontology", "ada", source)


def test_a_source_that_extends_the_default_only_adds_to_it(host):
    host.call("ingest", "ada", "before", [{"text": "I visited Graz"}])
    host.call("load_ontology", "ada", PLANTS)
    changelog = json.loads(host.picture().node("OntologyVersion", version=1).properties["changelog"])
    assert [entry["label"] for entry in changelog if entry["op"] != "edit"] == ["Plant"]
    turn = said("[I|User] have a [fern|Plant]", ("owns", 0, 1))
    assert host.call("ingest", "ada", "after", [turn])["nonconformant_relations"] == 0
    assert not host.call("load_ontology", "ada", PLANTS)["changed"]


def test_the_starting_ontology_may_extend_the_default(start_host, tmp_path):
    (tmp_path / "plants.yaml").write_text(PLANTS)
    host = start_host(HYGM_DEFAULT_ONTOLOGY=str(tmp_path / "plants.yaml"))
    assert {"Plant", "Pet"} <= set(labels(host, "entity_types"))


def test_extends_never_reads_a_file(host, tmp_path):
    (tmp_path / "mine.yaml").write_text("entity_types: [{label: Plant}]")
    for base in (tmp_path / "mine.yaml", tmp_path / "mine", (tmp_path / "mine.yaml").as_uri()):
        with pytest.raises(InvalidOntologyError, match="not a bundled ontology"):
            host.call("load_ontology", "ada", f"extends: {base}")
