"""The procedures on either host, behind one face, so that a test runs on both."""

from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import pytest

from hygm_client import Client
from hygm_client.admin import checks
from hygm_client.admin.database import Database
from hygm_client.lookups import quoted
from hygm_procedures import calls
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import Settings
from hygm_procedures.core.times import native
from hygm_procedures.store.graph.in_memory import InMemoryGraph
from tests.support.pictures import Edge, Node, Picture
from tests.support.procedures import DECLARED, function_of

HOSTS = ["embedded", "memgraph"]
PROCEDURES = {procedure.short_name: procedure for procedure in DECLARED}
# These add a job node, but do not write to a memory.
QUEUEING = {"derive", "enqueue"}


class ByNode(NamedTuple):
    """Passes the node with this id as an argument."""

    id: int


class _Host:
    def call(self, procedure, *arguments):
        (row,) = self.rows(procedure, *arguments)
        return row


class Embedded(_Host):
    def __init__(self, **environment):
        self.graph = InMemoryGraph()
        settings = Settings(**{name.removeprefix("HYGM_").lower(): value for name, value in environment.items()})
        self.context = calls.Context(self.graph, settings, Sidecar(settings))

    def rows(self, procedure, *arguments):
        arguments = [
            self.graph.node(argument.id) if isinstance(argument, ByNode) else argument for argument in arguments
        ]
        declaration = PROCEDURES[procedure]
        writes = declaration.writes_memory or procedure in QUEUEING
        with self.graph.transaction() if writes else nullcontext():
            result = self.context.run(function_of(declaration), *arguments)
        rows = result if isinstance(result, list) else [result]
        return [_native(row.model_dump(), list) for row in rows]

    def check(self, user, repair=False):
        ours = (node for node in self.graph.nodes() if "Hygm" in node.labels())
        nodes = [node for node in ours if user in (node.get("user_id"), node.get("hygm_orphan_of"))]
        found = self.call("repair" if repair else "check", user, nodes)["problems"]
        return {problem["problem"]: problem["count"] for problem in found}

    def in_one_transaction(self, work, *procedures):
        with self.graph.transaction():
            work(*(partial(self.context.run, function_of(PROCEDURES[name])) for name in procedures))

    def create_node(self, *labels, **properties):
        with self.graph.transaction():
            return self.graph.create_node(labels, properties).id

    def create_edge(self, start, edge_type, end, **properties):
        with self.graph.transaction():
            self.graph.create_edge(self.graph.node(start), edge_type, self.graph.node(end), properties)

    def set(self, element, **properties):
        with self.graph.transaction():
            self._find(element).set(properties)

    def delete(self, element):
        with self.graph.transaction():
            (self.graph.delete_edge if isinstance(element, Edge) else self.graph.delete_node)(self._find(element))

    def _find(self, element):
        if isinstance(element, Edge):
            return next(edge for edge in self._find(element.start).out_edges() if edge.id == element.id)
        return self.graph.node(element.id)

    def clear(self):
        for node in self.graph.nodes():
            self.delete(node)

    def picture(self):
        nodes = {node.id: Node(node.id, node.labels(), node.properties()) for node in self.graph.nodes()}
        edges = [edge for node in self.graph.nodes() for edge in node.out_edges()]
        return Picture(nodes, [Edge(e.id, nodes[e.start.id], e.type, nodes[e.end.id], e.properties()) for e in edges])


class Memgraph(_Host):
    def __init__(self, client):
        self.client = client

    def rows(self, procedure, *arguments):
        by_node = bool(arguments) and isinstance(arguments[0], ByNode)
        names = ["n" if by_node and index == 0 else f"$a{index}" for index in range(len(arguments))]
        match = "MATCH (n) WHERE id(n) = $a0 " if by_node else ""
        parameters = {
            f"a{index}": argument.id if isinstance(argument, ByNode) else argument
            for index, argument in enumerate(arguments)
        }
        rows = self.client.query(
            f"{match}CALL {PROCEDURES[procedure].name}({', '.join(names)}) YIELD * RETURN *", **parameters
        )
        return [{name: _native(value, list) for name, value in row.items() if name != "n"} for row in rows]

    def check(self, user, repair=False):
        return {problem.problem: problem.count for problem in checks.check(self.client, user, repair=repair)}

    def in_one_transaction(self, work, *procedures):
        self.client.transact(
            lambda transaction: work(*(getattr(self.client.using(transaction), name) for name in procedures))
        )

    def create_node(self, *labels, **properties):
        cypher = f"CREATE (n:{':'.join(map(quoted, labels))}) SET n = $p RETURN id(n) AS id"
        return self.client.query(cypher, p=properties)[0]["id"]

    def create_edge(self, start, edge_type, end, **properties):
        match = "MATCH (a) WHERE id(a) = $a MATCH (b) WHERE id(b) = $b"
        self.client.query(f"{match} CREATE (a)-[r:{quoted(edge_type)}]->(b) SET r = $p", a=start, b=end, p=properties)

    def set(self, element, **properties):
        pattern = "()-[x]->()" if isinstance(element, Edge) else "(x)"
        self.client.query(f"MATCH {pattern} WHERE id(x) = $id SET x += $p", id=element.id, p=properties)

    def delete(self, element):
        pattern = "()-[x]->()" if isinstance(element, Edge) else "(x)"
        self.client.query(f"MATCH {pattern} WHERE id(x) = $id DETACH DELETE x", id=element.id)

    def clear(self):
        self.client.query("MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n")

    def picture(self):
        rows = self.client.query("MATCH (n) WHERE NOT n:HygmSetup RETURN id(n), labels(n), properties(n)")
        nodes = {i: Node(i, frozenset(labels), _native(p, tuple)) for i, labels, p in map(dict.values, rows)}
        rows = self.client.query("MATCH (a)-[r]->(b) RETURN id(r), id(a), type(r), id(b), properties(r)")
        edges = [Edge(i, nodes[a], t, nodes[b], _native(p, tuple)) for i, a, t, b, p in map(dict.values, rows)]
        return Picture(nodes, edges)


def _native(value, sequence):
    if isinstance(value, dict):
        return {key: _native(item, sequence) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return sequence(_native(item, sequence) for item in value)
    return native(value)


@pytest.fixture(params=HOSTS)
def host(request, sidecar):
    if request.param == "embedded":
        return Embedded(HYGM_SIDECAR_URL=sidecar.url)
    return Memgraph(request.getfixturevalue("client"))


@pytest.fixture(params=HOSTS)
def start_host(request, sidecar, start_server):
    """Starts a host under other settings."""

    def start(**environment):
        if request.param == "embedded":
            return Embedded(**{"HYGM_SIDECAR_URL": sidecar.url} | environment)
        client = Client.connect(start_server(**environment))
        request.addfinalizer(client.close)
        Database(client).set_up()
        return Memgraph(client)

    return start
