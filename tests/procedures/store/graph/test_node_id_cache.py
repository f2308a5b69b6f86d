"""A call by id finds what is there, and does not scan the database for it."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache

import pytest

from hygm_client import Client
from hygm_client.admin import query_modules
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from tests.support.episodes import backed, gi
from tests.support.hosts import ByNode, Memgraph
from tests.support.turns import lives

SPY = """
import mgp
from hygm_procedures.store.graph import memgraph_host

counts = {"scans": 0, "lookups": 0}
vertices, by_id = mgp.Graph.vertices.fget, mgp.Graph.get_vertex_by_id

def count(name):
    counts[name] += 1

mgp.Graph.vertices = property(lambda graph: count("scans") or vertices(graph))
mgp.Graph.get_vertex_by_id = lambda graph, vertex_id: count("lookups") or by_id(graph, vertex_id)

@mgp.read_proc
def take(ctx: mgp.ProcCtx) -> mgp.Record(scans=int, lookups=int):
    record = mgp.Record(**counts)
    counts.update(scans=0, lookups=0)
    return record

@mgp.read_proc
def reset(ctx: mgp.ProcCtx) -> mgp.Record(done=bool):
    memgraph_host._NODE_ID_CACHE = memgraph_host.NodeIdCache()
    counts.update(scans=0, lookups=0)
    return mgp.Record(done=True)
"""
HOME = [lives("Graz", "2024-01-01")]
INGEST = "CALL hygm.ingest($user, 's', 'Hello') YIELD turns RETURN turns"


class Spied(Memgraph):
    def take(self):
        """Return the numbers of scans and of lookups by id since the last time."""
        return self.client.query("CALL spy.take() YIELD scans, lookups RETURN scans, lookups")[0]

    def homes(self, user):
        return [row["tail"] for row in self.rows("facts", user)]

    def users(self, user):
        return len(self.picture().nodes("User", user_id=user))

    def roll_back(self, nodes):
        with self.client.driver.session() as session, session.begin_transaction() as transaction:
            transaction.run("UNWIND range(1, $nodes) AS n CREATE (:Undone)", nodes=nodes).consume()
            transaction.rollback()


@pytest.fixture(scope="module")
def spied_server(scripted_server, tmp_path_factory):
    """Yield a function that returns the URI of a server with the spy module. There is one server for each prefix."""
    if not temp_servers.find_memgraph():
        pytest.skip("needs `memgraph` on PATH")
    folder = tmp_path_factory.mktemp("modules")
    query_modules.install(folder)
    (folder / "spy.py").write_text(SPY)
    with ExitStack() as stack:

        @cache
        def uri_for(prefix):
            settings = {"HYGM_SIDECAR_URL": scripted_server.url, "HYGM_LABEL_PREFIX": prefix}
            return stack.enter_context(temp_servers.memgraph(settings, [f"--query-modules-directory={folder}"]))

        yield uri_for


@pytest.fixture
def start(spied_server, sidecar, request):
    """Return a function that gives a host with 1,000 of the application's nodes, and with an empty cache."""

    def start(prefix=""):
        client = Client.connect(spied_server(prefix))
        request.addfinalizer(client.close)
        for trigger in client.query("SHOW TRIGGERS"):
            client.query(f"DROP TRIGGER {trigger['trigger name']}")
        client.query("MATCH (n) DETACH DELETE n")
        Database(client).set_up()
        client.query("UNWIND range(1, 1000) AS n CREATE (:Other)")
        client.query("CALL spy.reset() YIELD done RETURN done")
        return Spied(client)

    return start


@pytest.fixture
def warm(start):
    """Return a host whose cache has scanned the database, and has one user."""
    host = start()
    host.call("ingest", "known", "s", HOME)
    assert host.take()["scans"] == 1
    return host


def test_the_client_never_scans(start):
    host = start()
    client = host.client
    assert client.recall("new", "Where do I live?") == client.facts("new") == client.corpus_episodes("new") == []
    client.ingest("new", "s", HOME)
    client.ingest(None, 7, HOME)
    client.propose("newer", [{"op": "retire", "kind": "node", "label": "Topic"}])
    client.corpus_load("shows", gi("e1", *backed(1)))
    client.forget("nobody", "s")
    client.forget_user("nobody")
    assert host.take()["scans"] == 0


@pytest.mark.parametrize("prefix", ["", "M_"])
def test_cypher_scans_once_for_all_users_whether_it_gives_an_id_or_a_node(start, prefix):
    host = start(prefix)
    host.client.ingest("known", "s", HOME)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(host.homes, ["a", "b", "c", "known"])) == [[], [], [], ["Graz"]]
    assert host.take()["scans"] == 1
    for user in ("new", 7, ByNode(host.create_node("User", user_id="theirs"))):
        assert host.homes(user) == host.rows("recall", user, "Where do I live?") == []
        host.call("ingest", user, "s", HOME)
        assert host.homes(user) == ["Graz"]
        host.call("enqueue", user, "s", "Hello")
        assert len(host.rows("jobs")) == host.call("forget", user, "s")["jobs"] == 1
        host.call("forget_user", user)
    assert host.rows("episodes", "no such corpus") == []
    assert host.take()["scans"] == 0
    host.homes("unknown")
    host.take()
    host.homes("unknown")
    assert host.take()["lookups"] < 200


def test_a_user_node_that_the_application_makes_later_is_used_as_it_is(warm):
    warm.roll_back(5000)
    warm.create_node("User", user_id="after a gap")
    warm.client.query(INGEST, user="after a gap")

    def in_one_transaction(transaction):
        transaction.run("CREATE (:User {user_id: 'just now'})").consume()
        transaction.run(INGEST, user="just now").consume()

    warm.client.transact(in_one_transaction)
    with warm.client.driver.session() as session, session.begin_transaction() as slow:
        slow.run("UNWIND range(1, 3000) AS n CREATE (:User {user_id: n})").consume()
        warm.client.query(INGEST, user="meanwhile")
        slow.commit()
    warm.client.query(INGEST, user=1)
    assert [warm.users(user) for user in ("after a gap", "just now", 1)] == [1, 1, 1]
    assert warm.take()["scans"] == 0


def test_a_memory_is_found_after_a_gap_and_one_that_was_rolled_back_is_not(warm):
    warm.roll_back(5000)
    warm.client.ingest("new", "s", HOME)
    with warm.client.driver.session() as session, session.begin_transaction() as transaction:
        warm.client.using(transaction).ingest("undone", "s", HOME)
        transaction.rollback()
    assert (warm.homes("new"), warm.homes("undone")) == (["Graz"], [])


def test_an_erasure_by_id_finds_a_job_that_was_committed_late(warm):
    job = "CREATE (:Hygm:HygmJob {job_id: 'j', kind: 'ingest', state: 'queued', user_id: 'known', session_id: 's'})"
    with warm.client.driver.session() as session, session.begin_transaction() as slow:
        slow.run(job).consume()
        warm.roll_back(5000)
        assert warm.call("forget", "known", "s")["jobs"] == 0
        slow.commit()
    assert warm.call("forget_user", "known")["jobs"] == 1


@pytest.mark.parametrize("replaced", ["MATCH (n) DETACH DELETE n", "MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n"])
def test_a_dump_that_is_restored_into_a_running_server_is_found(warm, replaced):
    warm.client.query("MATCH (n:Other) DELETE n")
    dump = [
        row["QUERY"] for row in warm.client.query("DUMP DATABASE") if not re.search("HygmSetup|TRIGGER", row["QUERY"])
    ]
    warm.client.query(replaced)
    for statement in dump:
        warm.client.query(statement)
    assert warm.homes("known") == ["Graz"]


def test_a_search_leaves_nothing_for_the_applications_triggers_to_see(warm):
    for event in ("CREATE", "DELETE"):
        seen = f"UNWIND {event.lower()}dVertices AS n WITH n WHERE NOT n:Hygm CREATE (:Seen)"
        warm.client.query(f"CREATE TRIGGER on_{event} ON () {event} BEFORE COMMIT EXECUTE {seen}")
    warm.call("ingest", "new", "s", HOME)
    assert warm.client.query("MATCH (n) WHERE n:Seen OR size(labels(n)) = 0 RETURN n") == []
