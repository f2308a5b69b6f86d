"""The triggers that keep `grounded` right when evidence is added or deleted in plain Cypher."""

import hashlib

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.core.schema import HAS_RECORD, HYGM_LABEL, KEY, KeyKind
from hygm_procedures.corpus.rules import evidentiary

_NAME_PREFIX = "hygm_grounding_"
# A corpus's root is found by the first digit of its key, which does not depend on the label prefix.
ANY_CORPUS = (
    f"MATCH (root:{HYGM_LABEL}) WHERE root.{KEY} > '{KeyKind.CORPUS}' AND root.{KEY} < '{KeyKind.CORPUS}g' "
    f"WITH root MATCH (root)-[:{HAS_RECORD}]->() RETURN 1 LIMIT 1"
)


def is_grounding(trigger_name: str) -> bool:
    return trigger_name.startswith(_NAME_PREFIX)


def has_corpus(client: Client) -> bool:
    """Tell whether any corpus has an episode."""
    return bool(client.query(ANY_CORPUS))


def triggers(prefix: str) -> dict[str, str]:
    """Each one's definition by its name. Deleting a quote deletes its edges, so it needs none of its own."""
    types = ", ".join(f"'{each}'" for each in sorted(evidentiary()))
    # Matching by id leaves out an insight that was deleted along with its edges.
    regrounding = (
        f"WITH e WHERE type(e) IN [{types}] WITH DISTINCT id(startNode(e)) AS id MATCH (i) WHERE id(i) = id "
        f"WITH i WHERE i:{HYGM_LABEL} AND i:{quoted(prefix + 'Insight')} AND i.corpus IS NOT NULL "
        f"OPTIONAL MATCH (i)-[r]->() WHERE type(r) IN [{types}] WITH i, count(r) > 0 AS grounded "
        "SET i.grounded = grounded"
    )
    definitions = (
        f"ON --> {event.upper()} BEFORE COMMIT EXECUTE UNWIND {event}dEdges AS e {regrounding}"
        for event in ("create", "delete")
    )
    return {_NAME_PREFIX + hashlib.sha256(text.encode()).hexdigest()[:8]: text for text in definitions}
