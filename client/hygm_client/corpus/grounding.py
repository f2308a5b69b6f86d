"""The triggers that keep an insight's `grounded` correct when its evidence is added or deleted in plain Cypher."""

import hashlib

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.core.schema import HAS_RECORD, HYGM_LABEL, KEY, KeyKind
from hygm_procedures.corpus.rules import evidence_edge_types

_NAME_PREFIX = "hygm_grounding_"
# A corpus's root is found by the first digit of its key, which does not depend on the label prefix.
ANY_CORPUS = (
    f"MATCH (root:{HYGM_LABEL}) WHERE root.{KEY} > '{KeyKind.CORPUS}' AND root.{KEY} < '{KeyKind.CORPUS}g' "
    f"WITH root MATCH (root)-[:{HAS_RECORD}]->() RETURN 1 LIMIT 1"
)


def is_grounding(trigger_name: str) -> bool:
    """Return whether a trigger with this name is one of the grounding triggers."""
    return trigger_name.startswith(_NAME_PREFIX)


def has_corpus(client: Client) -> bool:
    """Return whether any corpus has an episode."""
    return bool(client.query(ANY_CORPUS))


def triggers(prefix: str) -> dict[str, str]:
    """Return the definitions of the two triggers, by name. One is for new edges, and one for deleted edges.

    Deleting a quote deletes its edges, so that needs no trigger of its own.
    """
    evidence_types = ", ".join(f"'{edge_type}'" for edge_type in sorted(evidence_edge_types()))
    # Matching by id leaves out an insight that was deleted along with its edges.
    update_grounded = (
        f"WITH e WHERE type(e) IN [{evidence_types}] WITH DISTINCT id(startNode(e)) AS id MATCH (i) WHERE id(i) = id "
        f"WITH i WHERE i:{HYGM_LABEL} AND i:{quoted(prefix + 'Insight')} AND i.corpus IS NOT NULL "
        f"OPTIONAL MATCH (i)-[r]->() WHERE type(r) IN [{evidence_types}] WITH i, count(r) > 0 AS grounded "
        "SET i.grounded = grounded"
    )
    definitions = (
        f"ON --> CREATE BEFORE COMMIT EXECUTE UNWIND createdEdges AS e {update_grounded}",
        f"ON --> DELETE BEFORE COMMIT EXECUTE UNWIND deletedEdges AS e {update_grounded}",
    )
    return {_NAME_PREFIX + hashlib.sha256(text.encode()).hexdigest()[:8]: text for text in definitions}
