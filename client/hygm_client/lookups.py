"""The subqueries that find by index what a procedure would have to search for.

Each ends in an expression that is still to be named with AS. The functions that take a prefix return them by name.
"""

from hygm_procedures.core import schema
from hygm_procedures.core.job_states import UNFINISHED
from hygm_procedures.core.schema import HYGM_LABEL, JOB, MEMORY, ORPHAN_OF
from hygm_procedures.ontology.labels import USER

MOST_COUNTED = 1000
"""`recall` counts a user's queued messages up to here, so that a large backlog does not slow it down."""

COUNT_QUEUED = (
    f"UNWIND {list(UNFINISHED)} AS state MATCH (j:{JOB} {{user_id: $user, state: state}}) "
    f"WITH j WHERE j.kind IN ['ingest', 'message'] WITH j LIMIT {MOST_COUNTED} RETURN count(j)"
)


def quoted(name: str) -> str:
    """Write a label or a property name for Cypher, which has no parameters for them."""
    return "`" + name.replace("`", "``") + "`"


def of_a_user(prefix: str) -> dict[str, str]:
    return {
        "users": f"MATCH (n:{quoted(prefix + USER)} {{user_id: $user}}) RETURN collect(n)",
        "memories": f"MATCH (n:{MEMORY} {{user_id: $user}}) RETURN collect(n)",
    }


def of_an_anonymous_user(prefix: str) -> dict[str, str]:
    both = "UNWIND [$user, $second_user] AS id"
    return {name: f"{both} {subquery.replace('$user', 'id')}" for name, subquery in of_a_user(prefix).items()}


def of_a_user_to_erase(prefix: str) -> dict[str, str]:
    """Also find the nodes that damage may have cut off. Until the last batch, a few turns show that more is to come."""
    subqueries = of_a_user(prefix)
    subqueries["set_aside"] = f"MATCH (n:{MEMORY} {{{ORPHAN_OF}: $user}}) RETURN collect(n)"
    subqueries["some_turns"] = (
        f"MATCH (n:{quoted(prefix + schema.TURN)} {{user_id: $user}}) WITH n WHERE n:{HYGM_LABEL} "
        "WITH n LIMIT $most_turns RETURN collect(n)"
    )
    in_the_last_batch = "WITH some_turns UNWIND CASE WHEN size(some_turns) < $most_turns THEN [$user] ELSE [] END AS id"
    labels = [prefix + label for label in (schema.SESSION, schema.ENTITY, schema.VERSION)]
    for number, label in enumerate([*labels, schema.BUCKET, schema.TIMELINE, schema.SHELF]):
        subqueries[f"rest{number}"] = f"{in_the_last_batch} MATCH (n:{quoted(label)} {{user_id: id}}) RETURN collect(n)"
    return subqueries


def of_a_corpus(prefix: str) -> dict[str, str]:
    return {"corpora": f"MATCH (n:{quoted(prefix + schema.CORPUS)} {{name: $user}}) RETURN collect(n)"}


def jobs(condition: str, *, of_one_user: bool) -> str:
    """Find the jobs in `$job_states` that meet a condition on `j`: all of a user's, or the oldest of anyone's."""
    if of_one_user:
        # With a state in the pattern, Memgraph could start from the index of states, which has every user's jobs.
        found = f"MATCH (j:{JOB} {{user_id: $user}}) WITH j WHERE j.state IN $job_states AND {condition}"
        return f"{found} RETURN collect(j)"
    found = f"UNWIND $job_states AS state MATCH (j:{JOB} {{state: state}}) WITH j WHERE {condition}"
    return f"{found} WITH j ORDER BY id(j) LIMIT $most_jobs RETURN collect(j)"
