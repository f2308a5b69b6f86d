"""Runs a write over all of a watched label's nodes, a batch at a time."""

from hygm_client.client import Client
from hygm_client.lookups import quoted

NODES_PER_BATCH = 1000


def write_in_batches(client: Client, label: str, cypher: str, /, **parameters: object) -> int:
    """Run a query for each batch of the label's nodes, oldest first, and return the sum of the counts that it returns.

    Each batch has a transaction of its own, and the query gets the batch's vertex ids as `$ids`.
    """
    vertex_ids = [row["id"] for row in client.query(f"MATCH (n:{quoted(label)}) RETURN id(n) AS id ORDER BY id")]
    total = 0
    for start in range(0, len(vertex_ids), NODES_PER_BATCH):
        total += client.write(cypher, ids=vertex_ids[start : start + NODES_PER_BATCH], **parameters)
    return total
