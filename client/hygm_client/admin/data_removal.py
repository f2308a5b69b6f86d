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
_USERS = f"MATCH (n:{HYGM_LABEL}) WHERE {_IS_USER} WITH n"
_LINKED_USERS = (
    f"{_USERS} MATCH (n)--(other) WITH n, other "
    f"WHERE other = n OR NOT '{HYGM_LABEL}' IN labels(other) OR NOT coalesce(other.user_id = n.user_id, false)"
)
_BARE_USERS = (
    f"{_USERS} WHERE degree(n) = 0 AND size(labels(n)) <= 2 "
    f"AND all(name IN keys(n) WHERE name IN ['user_id', '{KEY}', '{MEMORY_POINTER}'])"
)
_GIVE_AWAY = f"REMOVE n:{HYGM_LABEL}, n.{KEY}, n.{MEMORY_POINTER}"


def delete_data(client: Client, batch: int = DELETE_BATCH) -> int:
    """Delete our nodes and our property on the application's users, and return the number of nodes.

    A user's node that we created is left to the application if it has added a label, a property or an edge.
    That is the rule of `forget_user` too.
    """

    def in_batches(match: str, change: str) -> int:
        cypher = f"{match} WITH DISTINCT n LIMIT {batch} {change} RETURN count(*)"
        total = 0
        while changed := client.write(cypher):
            total += changed
        return total

    in_batches(
        f"MATCH (:{MEMORY})-[:{MEMORY_OF}]->(n) WHERE n.{MEMORY_POINTER} IS NOT NULL", f"REMOVE n.{MEMORY_POINTER}"
    )
    in_batches(_LINKED_USERS, _GIVE_AWAY)
    deleted = in_batches(f"MATCH (n:{HYGM_LABEL}) WHERE NOT ({_IS_USER})", "DETACH DELETE n")
    # Users go last, and are judged as they go, because the application may add to one meanwhile.
    deleted += in_batches(_BARE_USERS, "DELETE n")
    in_batches(_USERS, _GIVE_AWAY)
    return deleted
