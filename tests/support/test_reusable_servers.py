"""No test can tell that another had its server before."""

from contextlib import closing

import pytest

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from tests.support.reusable_servers import ServerPool


@pytest.fixture
def pool(sidecar):
    if not temp_servers.find_memgraph():
        pytest.skip("needs `memgraph` on PATH")
    with closing(ServerPool({"HYGM_SIDECAR_URL": sidecar.url})) as pool:
        yield pool


def test_a_server_is_lent_again_with_no_data_triggers_or_indexes_and_the_same_vertex_ids(pool):
    uris, first_ids = set(), set()
    for _ in range(3):
        with pool.lend() as uri, Client.connect(uri) as client:
            assert client.query("DUMP DATABASE") == []
            uris.add(uri)
            first_ids.add(client.query("CREATE (n) RETURN id(n) AS id")[0]["id"])
            Database(client).set_up(grounding=True)
            assert client.ingest("ada", "s", "I visited Graz").turns == 1
    assert len(uris) == len(first_ids) == 1


def test_a_server_with_a_login_or_an_open_transaction_is_not_lent_again(pool):
    with pool.lend() as uri, Client.connect(uri) as client:
        client.query("CREATE USER ada IDENTIFIED BY 'secret'")

    with pool.lend() as uri:
        busy_client = Client.connect(uri)
        assert busy_client.query("SHOW USERS") == []
        busy_client.driver.session().begin_transaction().run("CREATE (:Note)").consume()

    with busy_client, pool.lend() as uri, Client.connect(uri) as client:
        assert len(client.query("SHOW TRANSACTIONS")) == 1
