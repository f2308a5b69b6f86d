"""Runs the contract on both hosts."""

from pathlib import Path

import pytest
from neo4j.exceptions import ClientError

from hygm_client import Client
from hygm_procedures.store.graph.in_memory import InMemoryGraph
from tests.procedures.store.graph import contract
from tests.support.hosts import HOSTS, Embedded

PROCEDURES = """
import mgp
from hygm_procedures.store.graph.memgraph_host import MgpGraph

@mgp.write_proc
def write(ctx: mgp.ProcCtx, name: str) -> mgp.Record(done=bool):
    globals()[name](MgpGraph(ctx))
    return mgp.Record(done=True)

@mgp.read_proc
def read(ctx: mgp.ProcCtx, name: str) -> mgp.Record(done=bool):
    globals()[name](MgpGraph(ctx))
    return mgp.Record(done=True)
"""


@pytest.fixture(scope="module")
def contract_module(uri):
    with Client.connect(uri) as client:
        source = Path(contract.__file__).read_text(encoding="utf-8") + PROCEDURES
        (created,) = client.query(
            "CALL mg.create_module_file('contract.py', $source) YIELD path RETURN path", source=source
        )
        yield
        client.query("CALL mg.delete_module_file($path)", **created)


@pytest.fixture(params=HOSTS)
def run(request):
    def embedded(access, name):
        graph = InMemoryGraph()
        if access == "read":
            return getattr(contract, name)(graph)
        with graph.transaction():
            return getattr(contract, name)(graph)

    def memgraph(access, name):
        request.getfixturevalue("contract_module")
        with Client.connect(request.getfixturevalue("uri")) as client, client.driver.session() as session:
            transaction = session.begin_transaction()
            transaction.run("MATCH (n) DETACH DELETE n").consume()
            transaction.run(f"CALL contract.{access}($name) YIELD done RETURN done", name=name).consume()
            transaction.rollback()

    return {"embedded": embedded, "memgraph": memgraph}[request.param]


@pytest.mark.parametrize("name", contract.CHECKS)
def test_the_contract_holds(run, name):
    run("write", name)


def test_a_read_procedure_cannot_write(run):
    run("read", "read_only_refuses_writes")


def test_a_failing_check_is_noticed(run):
    with pytest.raises((AssertionError, ClientError)):
        run("write", "read_only_refuses_writes")


def test_the_embedded_host_rolls_back_on_an_exception():
    host = Embedded()
    a, b = host.create_node("A", x=1), host.create_node("B")
    host.create_edge(a, "R", b, w=1)
    before, graph = host.picture(), host.graph

    def fail_midway():
        with graph.transaction():
            graph.node(a).set({"x": None, "y": 2})
            graph.node(a).add_label("C")
            graph.delete_node(graph.node(b))
            assert graph.create_node(["D"], {}).id == b, "ids are given out again"
            raise KeyError

    with pytest.raises(KeyError):
        fail_midway()
    assert host.picture() == before
