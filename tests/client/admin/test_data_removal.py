from hygm_client import Client
from hygm_client.admin.data_removal import delete_data


def test_no_transaction_changes_more_nodes_than_a_batch(client, monkeypatch):
    client.query("UNWIND range(0, 2) AS n CREATE (:User {user_id: n})")
    for user in range(12):
        client.ingest(user, "s", [{"text": "I visited Graz"}])
    client.query("MATCH (u:User) WHERE u.user_id IN [3, 4, 5] SET u.plan = 'pro'")
    client.query("MATCH (u:User) WHERE u.user_id IN [6, 7, 8] CREATE (u)-[:PAID]->(:Invoice)")
    write, touched = Client.write, []

    def nodes():
        return {repr(row) for row in client.query("MATCH (n) RETURN id(n), labels(n), keys(n)")}

    def measured_write(self, cypher):
        before = nodes()
        count = write(self, cypher)
        touched.append(len(before - nodes()))
        return count

    monkeypatch.setattr(Client, "write", measured_write)
    delete_data(client, batch=2)
    assert max(touched) == 2
    assert client.query("MATCH (n) WHERE n:Hygm RETURN n") == []
    users = client.query("MATCH (u:User) RETURN u.user_id AS id, u.hygm_memory AS memory ORDER BY id")
    assert users == [{"id": user, "memory": None} for user in range(9)]
