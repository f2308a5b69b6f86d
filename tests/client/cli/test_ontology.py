import pytest

from hygm_client import Client
from tests.support.changes import FIRMS, merge
from tests.support.command import hygm_in_process
from tests.support.hosts import Memgraph
from tests.support.turns import said


@pytest.fixture
def firms(tmp_path):
    (tmp_path / "firms.yaml").write_text(FIRMS)
    return tmp_path / "firms.yaml"


def test_validate_needs_no_database_and_gives_each_problem_a_line(firms):
    assert hygm_in_process("ontology", "validate", firms) == "Valid: 10 node types and 3 relation types.\n"
    firms.write_text(FIRMS.replace("label: Firm", "label: Turn"))
    lines = hygm_in_process("ontology", "validate", firms, status=1).splitlines()
    assert [line.split(":")[0] for line in lines] == [f"[invalid_ontology] line {n}" for n in (3, 7, 8)]


def test_validate_counts_the_types_of_the_base_too(firms):
    firms.write_text("extends: default\nentity_types: [{label: Firm, end_of: [works_for]}]")
    assert hygm_in_process("ontology", "validate", firms) == "Valid: 20 node types and 36 relation types.\n"


def test_load_show_diff_history_and_rollback(client, uri, firms, tmp_path):
    def ontology(*arguments, **keywords):
        return hygm_in_process("ontology", *arguments, "--user", "ada", HYGM_URI=uri, **keywords)

    assert "Version 1, candidate." in ontology("load", firms, "--no-adopt")
    assert "in place of 0" in ontology("adopt", 1)
    assert "Version 1, adopted already." in ontology("load", firms)
    assert ["add", "node", "Firm"] in [line.split() for line in ontology("diff", 0, 1).splitlines()]
    assert [line.split()[:2] for line in ontology("history").splitlines()[2:]] == [
        ["0", "superseded"],
        ["1", "adopted"],
    ]
    (tmp_path / "shown.ttl").write_text(ontology("show", "--format", "turtle"))
    assert hygm_in_process("ontology", "validate", tmp_path / "shown.ttl", "--class", "Firm").startswith(
        "Valid: 8 node types"
    )
    assert "Version 0 is adopted, in place of 1." in ontology("rollback")
    assert ontology("rollback", status=1).startswith("[unknown_version]")


def test_the_command_finishes_a_large_relabel_there_and_back(start_server):
    uri = start_server(HYGM_RELABEL_BATCH="4")
    with Client.connect(uri) as client:
        client.load_ontology("ada", FIRMS)
        for label in ("Company", "Firm"):
            client.ingest("ada", label, [said(f"[I|User] [F{n}|{label}]", ("employed_by", 0, 1)) for n in range(20)])
        before = Memgraph(client).picture()
        client.propose("ada", [merge("Firm", "Company"), merge("employed_by", "works_for")])
        assert "Relabelled 20 entities and 40 facts." in hygm_in_process(
            "ontology", "adopt", 2, "--user", "ada", "--uri", uri
        )
        after = Memgraph(client).picture()
        assert after.entities() == sorted(("Company", f"F{n}") for n in range(20))
        assert [fact[1] for fact in after.facts()] == ["works_for"] * 40
        hygm_in_process("ontology", "rollback", "--user", "ada", "--uri", uri)
        after = Memgraph(client).picture()
        assert (after.entities(), after.facts()) == (before.entities(), before.facts())


def test_a_rollout_reaches_everyone_with_a_memory_and_resumes_where_it_stopped(start_server, firms):
    uri = start_server(HYGM_RELABEL_BATCH="2")
    firms.write_text("entity_types: [{label: Place, identity: global, aliases: [Location]}]")
    with Client.connect(uri) as client:
        client.query("CREATE (:User {user_id: 'never seen'})")
        for user in ("ada", "bob", 7):
            client.ingest(user, "s", [said(f"[P{n}|Location]") for n in range(6)])
        assert client.load_ontology("bob", firms.read_text()).remaining
        assert "Loaded for 2 users; 1 had it already." in hygm_in_process(
            "ontology", "load", firms, "--all-users", "--uri", uri
        )
        picture = Memgraph(client).picture()
        assert [label for label, _ in picture.entities()] == ["Place"] * 18
        assert len(picture.nodes("OntologyVersion")) == 6
