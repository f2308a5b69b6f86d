"""Deletes all of hygm's data, in batches. It can be stopped and run again."""

from hygm_client.client import Client
from hygm_procedures.core.schema import HYGM_LABEL, KEY, MEMORY, MEMORY_OF, MEMORY_POINTER, KeyKind
from hygm_procedures.ontology.labels import USER

DELETE_BATCH = 100_000

# This holds under any label prefix. A user's node has no key until they have a memory.
_IS_USER = (
    f"CASE WHEN n.{KEY} IS NOT NULL THEN n.{KEY} STARTS WITH '{KeyKind.USER}' "
    f"ELSE n.entity_id IS NULL AND any(label IN labels(n) WHERE label ENDS WITH '{USER}') END"
)

# Each of these matches some nodes as `n`.
_USERS_WITH_A_MEMORY = f"MATCH (:{MEMORY})-[:{MEMORY_OF}]->(n) WHERE n.{MEMORY_POINTER} IS NOT NULL"
_OUR_NODES_EXCEPT_USERS = f"MATCH (n:{HYGM_LABEL}) WHERE NOT ({_IS_USER})"
_OUR_USERS = f"MATCH (n:{HYGM_LABEL}) WHERE {_IS_USER} WITH n"
_OUR_USERS_WITH_APPLICATION_EDGES = (
    f"{_OUR_USERS} MATCH (n)--(other) WITH n, other "
    f"WHERE other = n OR NOT '{HYGM_LABEL}' IN labels(other) OR NOT coalesce(other.user_id = n.user_id, false)"
)
_OUR_USERS_WITH_NOTHING_ADDED = (
    f"{_OUR_USERS} WHERE degree(n) = 0 AND size(labels(n)) <= 2 "
    f"AND all(name IN keys(n) WHERE name IN ['user_id', '{KEY}', '{MEMORY_POINTER}'])"
)

_LEAVE_TO_THE_APPLICATION = f"REMOVE n:{HYGM_LABEL}, n.{KEY}, n.{MEMORY_POINTER}"


def delete_data(client: Client, batch: int = DELETE_BATCH) -> int:
    """Delete our nodes and our property on the application's users, and return the number of deleted nodes.

    A user's node that we created is left to the application if it has added a label, a property or an edge.
    That is the rule of `forget_user` too.
    """

    def change_in_batches(match: str, change: str) -> int:
        """Apply a change to every node that matches, one transaction a batch, and return how many there were."""
        cypher = f"{match} WITH DISTINCT n LIMIT {batch} {change} RETURN count(*)"
        total = 0
        while changed := client.write(cypher):
            total += changed
        return total

    change_in_batches(_USERS_WITH_A_MEMORY, f"REMOVE n.{MEMORY_POINTER}")
    change_in_batches(_OUR_USERS_WITH_APPLICATION_EDGES, _LEAVE_TO_THE_APPLICATION)
    deleted = change_in_batches(_OUR_NODES_EXCEPT_USERS, "DETACH DELETE n")
    # Users go last, and each is tested as it is deleted, because the application may add to one meanwhile.
    deleted += change_in_batches(_OUR_USERS_WITH_NOTHING_ADDED, "DELETE n")
    change_in_batches(_OUR_USERS, _LEAVE_TO_THE_APPLICATION)
    return deleted
