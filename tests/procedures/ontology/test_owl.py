import json

import pytest

from hygm_procedures.core.errors import InvalidArgumentError, InvalidOntologyError
from hygm_procedures.core.files import read_text
from hygm_procedures.ontology import sources
from hygm_procedures.ontology.manual import BUNDLED, bundled
from hygm_procedures.ontology.owl import to_turtle
from hygm_procedures.ontology.types import SIDES, RelationType
from tests.support.data import public

PREFIXES = """\
@prefix : <urn:example:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> .
"""
PETS = f"""{PREFIXES}
:Person a owl:Class .
:Q1 a owl:Class ; rdfs:label "Haustier"@de, "house pet"@en-GB ; rdfs:comment '''An animal
  that is kept.''' .
:Dog rdfs:subClassOf :Q1 .
:Puppy rdfs:subClassOf :Dog .
:Shelter a owl:Class .
:Session a owl:Class .
:keeps a owl:ObjectProperty ; rdfs:label "looks after" ;
  rdfs:domain [ owl:unionOf (:Person :Shelter) ] ; rdfs:range :Q1 .
:near a owl:ObjectProperty ; rdfs:range owl:Thing .
:weight a owl:DatatypeProperty .
:guards a rdf:Property ; schema:domainIncludes :Dog ; schema:rangeIncludes :Shelter, schema:Text .
:called a rdf:Property ; schema:domainIncludes :Dog ; schema:rangeIncludes schema:Text .
schema:Text a schema:DataType, rdfs:Class .
"""
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [{}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
<owl:Class rdf:about="&ex;Café"/></rdf:RDF>"""
OWL_CLASS = "http://www.w3.org/2002/07/owl#Class"
PUBLIC = {
    "ontologies/dcat3.jsonld": ("Catalog", "dataset"),
    "ontologies/foaf.rdf": ("OnlineAccount", "knows"),
    "ontologies/org.rdf": ("FormalOrganization", "member_of"),
    "ontologies/org.ttl": ("FormalOrganization", "member_of"),
    "ontologies/primer.rdf": ("Woman", "hasWife"),
    "ontologies/schemaorg-30.0.ttl": ("Restaurant", "worksFor"),
    "text2kgbench/ont_1_movie.ttl": ("Film", "cast_member"),
    "text2kgbench/ont_2_music.ttl": ("Album", "composer"),
    "text2kgbench/ont_4_book.ttl": ("Book", "author"),
    "text2kgbench/ont_7_space.ttl": ("SpaceMission", "location_of_landing"),
}


def labels(types):
    return [type_.label for type_ in types]


def relations(model):
    return {relation.label: (relation.start_labels, relation.end_labels) for relation in model.relation_types}


def unordered(model):
    def plain(type_):
        if isinstance(type_, RelationType):
            return type_.replace(**{side: frozenset(type_.side(side)) for side in SIDES})
        return type_

    return model.name, model.derive, set(map(plain, model.types))


def test_classes_properties_unions_and_subclasses_become_types_and_endpoints():
    draft = sources.read(PETS)
    types = {node_type.label: node_type for node_type in draft.model.entity_types}
    assert list(types)[6:] == ["Dog", "HousePet", "ImportedSession", "Person", "Puppy", "Shelter"]
    assert (types["HousePet"].description, types["HousePet"].identity) == ("An animal that is kept.", "global")
    assert relations(draft.model) == {
        "guards": (("Dog", "Puppy"), ("Shelter",)),
        "looks_after": (("Person", "Shelter", "User"), ("Dog", "HousePet", "Puppy")),
        "near": ((), ()),
    }
    assert draft.warnings == (
        "<urn:example:Session> is stored as 'ImportedSession', because 'Session' is a name that hygm uses itself",
        "2 properties that do not link two classes were left out",
    )


@pytest.mark.parametrize("variant", ["\ufeff" + PETS, PETS.replace("\n", "\r\n"), f"\n# pets\n\n{PETS}"])
def test_turtle_gives_the_same_model_however_it_was_saved(variant):
    assert sources.read(variant).model == sources.read(PETS).model


def test_a_subset_keeps_the_properties_between_its_classes():
    assert relations(sources.read(PETS, None, ("Person", "Puppy")).model) == {
        "looks_after": (("Person", "User"), ("Puppy",)),
        "near": ((), ()),
    }
    guards = sources.read(PETS, None, None, ("urn:example:guards",)).model
    assert (labels(guards.entity_types)[7:], relations(guards)) == (
        ["Dog", "Shelter"],
        {"guards": (("Dog",), ("Shelter",))},
    )


def test_a_subset_that_cannot_be_had_names_each_term():
    with pytest.raises(InvalidOntologyError, match=r"no class 'Dogs'; try 'Dog'.*end_labels of <urn:example:guards>"):
        sources.read(PETS, None, ("Dogs", "Puppy"), ("guards",))
    with pytest.raises(InvalidArgumentError, match="pick from OWL"):
        sources.read(bundled("default"), None, ("Topic",))


def test_cycles_of_subclasses_and_in_lists_end():
    cyclic = ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . _:l rdf:first :A ; rdf:rest _:l ."
    model = sources.read(f"{PREFIXES}{cyclic} :r a owl:ObjectProperty ; rdfs:range [ owl:unionOf _:l ] .").model
    assert relations(model) == {"r": ((), ("A", "B"))}


def test_xml_may_use_its_own_entities_whatever_encoding_it_declares():
    assert labels(sources.read(XML.format('<!ENTITY ex "urn:example:">')).model.entity_types)[-1] == "Café"


def test_json_ld_may_put_its_classes_in_a_named_graph():
    document = {"@id": "urn:example:", "@graph": [{"@id": "urn:example:Pet", "@type": OWL_CLASS}]}
    assert labels(sources.read(json.dumps(document)).model.entity_types)[7:] == ["Pet"]


def test_nothing_is_ever_fetched(tmp_path):
    (other := tmp_path / "other.ttl").write_text(f"{PREFIXES}:Fetched a owl:Class .")
    draft = sources.read(f"{PREFIXES}: a owl:Ontology ; owl:imports <{other.as_uri()}> . :Here a owl:Class .")
    assert labels(draft.model.entity_types)[7:] == ["Here"]
    assert draft.warnings == (f"<{other.as_uri()}> is imported, and was not read",)

    with pytest.raises(InvalidOntologyError, match="line 2: the entity 'ex' is in another file"):
        sources.read(XML.format(f'<!ENTITY ex SYSTEM "{other.as_uri()}">'))
    (dtd := tmp_path / "outer.dtd").write_text('<!ENTITY ex "urn:example:Fetched">')
    outer = XML.replace("[{}]", f'SYSTEM "{dtd.as_uri()}"')
    assert labels(sources.read(outer).model.entity_types)[7:] == ["Café"]

    (context := tmp_path / "context.jsonld").write_text(json.dumps({"@context": {"Class": OWL_CLASS}}))
    remote = context.as_uri()
    for given in (remote, [{}, [remote]], {"@import": remote}, {"Class": {"@id": OWL_CLASS, "@context": remote}}):
        with pytest.raises(InvalidOntologyError, match="fetches nothing"):
            sources.read(json.dumps({"@context": given, "@id": "urn:example:A", "@type": "Class"}))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (PREFIXES, "declares no classes"),
        (f"{PREFIXES}:A a owl:Class .\n:B a foaf:Class .", 'line 7: Prefix "foaf:" not bound'),
        (f"{PREFIXES}:A a owl:Class", "correct the turtle"),
        (XML.format(""), "line 4: undefined entity"),
        (XML.format('<!ENTITY ex "x">').replace("rdf:about", 'rdf:ID="a" rdf:about'), "line 4:"),
        ('{"@graph": [\n{]}', "line 2:"),
        (f"{PREFIXES}:A a owl:Class ; <urn:hygm:identity> 'all' .", "<urn:example:A>: identity must be"),
    ],
)
def test_a_bad_source_names_its_line_or_term(source, cause):
    with pytest.raises(InvalidOntologyError, match=cause):
        sources.read(source)


@pytest.mark.parametrize(
    "source", [*map(bundled, BUNDLED), PETS, "derive: off\nentity_types: [{label: 属于, aliases: [a]}]"]
)
def test_an_export_imports_as_the_same_ontology(source):
    model = sources.read(source).model
    assert unordered(sources.read(to_turtle(model)).model) == unordered(model)


def test_turtle_passed_as_text_loads_and_empty_or_broken_text_is_an_error(host):
    for source in ("", " \n", PREFIXES, f"{PREFIXES}:A a"):
        with pytest.raises(InvalidOntologyError):
            host.call("load_ontology", "ada", source)
    assert not host.picture().nodes()
    assert host.call("load_ontology", "ada", PETS, {"classes": ["Dog", "Shelter"]})["version"] == 1
    exported = host.call("ontology", "ada", {"format": "turtle"})["source"]
    assert labels(sources.read(exported).model.relation_types) == ["guards", "looks_after", "near"]


@pytest.mark.parametrize("name", PUBLIC)
def test_public_ontologies_load_and_come_back_with_the_same_types_and_endpoints(host, name):
    source = read_text(public(name))
    assert host.call("load_ontology", "ada", source)["status"] == "adopted"
    model = sources.read(source).model
    assert PUBLIC[name][0] in labels(model.entity_types)
    assert PUBLIC[name][1] in labels(model.relation_types)
    exported = sources.read(host.call("ontology", "ada", {"format": "turtle"})["source"]).model
    assert set(labels(exported.entity_types)) == set(labels(model.entity_types))
    assert relations(exported) == relations(model)


def test_one_vocabulary_in_two_syntaxes_is_one_model():
    turtle, xml = (sources.read(read_text(public(f"ontologies/org.{suffix}"))) for suffix in ("ttl", "rdf"))
    assert turtle.model == xml.model


def test_owl_xml_is_named():
    with pytest.raises(InvalidOntologyError, match="this is OWL/XML"):
        sources.read(read_text(public("ontologies/primer.owx")))


def test_a_property_gets_a_statement_from_its_label_or_its_name_even_if_it_is_renamed():
    more = ':memberOf a owl:ObjectProperty . :P1 a owl:ObjectProperty ; rdfs:label "looks {after}" .'
    model = sources.read(PETS + more).model
    assert {relation.label: relation.statement for relation in model.relation_types} == {
        "P1": "{head} looks after {tail}.",
        "guards": "{head} guards {tail}.",
        "looks_after": "{head} looks after {tail}.",
        "memberOf": "{head} is a member of {tail}.",
        "near": "{head} is near {tail}.",
    }


OPPOSITES = """
relation_types:
  - {label: owns, start_labels: [Person]}
  - {label: sold, start_labels: [Person], statement: '{head} sold "{tail}" à bas prix.', aspect: state, opposite: owns}
"""


def test_an_export_keeps_statement_aspect_and_opposite_and_adds_none():
    model = sources.read(OPPOSITES).model
    assert sources.read(to_turtle(model)).model.relation_types == model.relation_types


def test_a_subset_drops_an_opposite_that_was_not_picked():
    draft = sources.read(to_turtle(sources.read(OPPOSITES).model), None, None, ("sold",))
    assert [relation.opposite for relation in draft.model.relation_types] == [None]
    assert draft.warnings == ("'sold' loses its opposite 'owns', which was not picked",)
