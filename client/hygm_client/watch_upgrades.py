"""What `hygm setup` does for watches that are already there. It works from the triggers' own text."""

import re

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_client.worker.mirror import IS_BOUND
from hygm_client.worker.queue import JOIN_A_LANE
from hygm_procedures.store.schema import BOUND, JOB, MESSAGE, OURS, SOURCE, TURN

BATCH = 1000

_NAME = r"`(?:[^`]|``)*`"
_FORMAT_1_TAG = re.compile(
    rf"{MESSAGE}: (?P<label>'(?:[^'\\]|\\.)*):' \+ (?:(?P<by_vertex>toString\(id\(n\)\))"
    rf"|CASE WHEN valueType\(n\.{_NAME}\) IN \['INTEGER', 'STRING'\] THEN toString\(n\.{_NAME}\) END)"
)
_ON_CREATE = re.compile(
    rf"UNWIND createdVertices .*?(?P<choice>WITH n ORDER BY id\(n\) WHERE n:(?P<label>{_NAME}) .*)"
    rf"CREATE \(j:{OURS}:{JOB} (?P<job>\{{.*\}})\) {re.escape(JOIN_A_LANE)}",
    re.DOTALL,
)


def upgraded(definition: str) -> str:
    """Rewrite a watch's trigger from format 1 as `Watch` writes it now. Return any other as it is."""
    before, creation, after = definition.rpartition(f"CREATE (:{OURS}:{JOB} ")
    if not creation or not (tag := _FORMAT_1_TAG.search(after)):
        return definition
    source = f"{MESSAGE}: {tag['label']}#' + toString(id(n))"
    if tag["by_vertex"]:
        source = f"turn_id: {tag['label']}:' + toString(id(n)), {source}"
    return f"{before}CREATE (j:{OURS}:{JOB} {after[: tag.start()]}{source}{after[tag.end() :]} {JOIN_A_LANE}"


def bind_turns(client: Client, prefix: str, definitions: list[str]) -> int:
    """Bind the turns that are not bound to their messages' vertices yet, and return how many there were."""
    turn = quoted(prefix + TURN)
    unbound = f"MATCH (t:{turn}) WHERE t.{MESSAGE} IS NOT NULL WITH t WHERE NOT {IS_BOUND}"
    if not definitions or not client.query(f"{unbound} RETURN id(t) LIMIT 1"):
        return 0
    bound = sum(_bind(client, turn, found) for text in definitions if (found := _ON_CREATE.search(upgraded(text))))
    # In format 1, a user who was imported under another id kept the tags of the original.
    client.write(
        f"{unbound} WITH t AS copy MATCH (t:{turn} {{{MESSAGE}: copy.{MESSAGE}}}) WITH copy, t WHERE {IS_BOUND} "
        "AND t.session_id = copy.session_id AND t.position = copy.position AND t.at = copy.at "
        f"WITH DISTINCT copy REMOVE copy.{MESSAGE} RETURN count(*)"
    )
    return bound


def _bind(client: Client, turn: str, trigger: re.Match[str]) -> int:
    """Work out each message's job as its trigger would, and bind the turn that this job would write."""
    label = trigger["label"][1:-1].replace("``", "`")
    statement = f"""
    UNWIND $ids AS id MATCH (n) WHERE id(n) = id {trigger["choice"]} WITH {trigger["job"]} AS job
    WITH job WHERE valueType(job.turn_id) IN ['INTEGER', 'STRING']
    WITH job, $label + ':' + toString(job.turn_id) AS tag UNWIND [job.turn_id, tag] AS turn_id
    MATCH (t:{turn} {{user_id: job.user_id, session_id: job.session_id, turn_id: turn_id}})
    WITH t, job, tag WHERE t.{MESSAGE} IN [tag, job.turn_id] AND NOT {IS_BOUND}
    SET t.{SOURCE} = job.{MESSAGE}, t.{BOUND} = id(t) RETURN count(t)
    """
    ids = [row["id"] for row in client.query(f"MATCH (n:{trigger['label']}) RETURN id(n) AS id")]
    batches = (ids[first : first + BATCH] for first in range(0, len(ids), BATCH))
    return sum(client.write(statement, ids=batch, label=label) for batch in batches)
