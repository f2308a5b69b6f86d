"""A user keeps the default ontology that they started with, until they load the new one."""

import json
from pathlib import Path

import pytest

from hygm_client.admin import checks
from hygm_procedures.ontology.manual import bundled
from hygm_procedures.ontology.sources import read
from hygm_procedures.ontology.statements import is_event
from tests.support.command import hygm_in_process
from tests.support.hosts import Memgraph
from tests.support.turns import said

HERE = Path(__file__).parent
FIRST = read((HERE / "format-1-default.yaml").read_text(encoding="utf-8")).model
CURRENT = read(bundled("default")).model
A_PET = [said("[I|User] have a [cat|Pet]", ("has_pet", 0, 1))]


@pytest.fixture
def restored(client):
    for statement in (HERE / "format-1.cypherl").read_text(encoding="utf-8").splitlines():
        client.query(statement)
    return client


def document(client, version=None):
    return json.loads(client.ontology("ada", version=version, format="json").source)


def entities_and_facts(client):
    picture = Memgraph(client).picture().of("ada")
    return picture.entities(), picture.facts()


def test_the_default_still_allows_all_that_the_first_one_did():
    current = {type_.ref: type_ for type_ in CURRENT.types}
    for old in FIRST.entity_types:
        assert (current[old.ref].identity, current[old.ref].catch_all) == (old.identity, old.catch_all)
    for old in FIRST.relation_types:
        new = current[old.ref]
        assert set(new.start_labels) >= set(old.start_labels)
        assert set(new.end_labels) >= set(old.end_labels)
        assert (new.single_valued, is_event(new)) == (old.single_valued, is_event(old))


def test_a_stored_version_0_stays_as_it_is_and_a_new_user_gets_the_new_one(restored):
    restored.adopt("ada", 0)
    assert restored.ingest("ada", "pets", A_PET).nonconformant_relations == 1
    assert document(restored) == FIRST.as_document()
    assert restored.ingest("bob", "pets", A_PET).nonconformant_relations == 0


@pytest.mark.parametrize("adopted", [0, 1], ids=["as it began", "with a renamed type"])
def test_loading_the_default_moves_a_user_over_and_a_rollback_moves_them_back(restored, uri, adopted):
    restored.adopt("ada", adopted)
    restored.ingest("ada", "pets", A_PET)
    ontology_before, graph_before = document(restored), entities_and_facts(restored)

    hygm_in_process("ontology", "load", "default", "--user", "ada", "--uri", uri)
    loaded = read(restored.ontology("ada").source).model
    assert {type_.ref for type_ in loaded.types} >= {type_.ref for type_ in CURRENT.types}
    assert entities_and_facts(restored)[1] == graph_before[1]
    assert restored.ontology_report("ada").nonconformant_relations == 0
    assert document(restored, version=0) == FIRST.as_document()
    assert list(checks.check(restored)) == []

    hygm_in_process("ontology", "rollback", "--user", "ada", "--uri", uri)
    assert (restored.ontology("ada").version, document(restored)) == (adopted, ontology_before)
    assert entities_and_facts(restored) == graph_before
    assert list(checks.check(restored)) == []
