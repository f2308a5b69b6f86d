"""What `hygm setup` does for watches that are already there. It works from the triggers' own text."""

import re
from collections.abc import Mapping

from hygm_client.admin.watched_labels.watch import trigger_name
from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_client.worker.mirror import IS_BOUND
from hygm_procedures.api.jobs import JOIN_USER_LANE
from hygm_procedures.core.schema import BOUND, HYGM_LABEL, JOB, MESSAGE, SOURCE, TURN

BATCH = 1000

_NAME = r"`(?:[^`]|``)*`"
_FORMAT_1_TAG = re.compile(
    rf"{MESSAGE}: (?P<label>'(?:[^'\\]|\\.)*):' \+ (?:(?P<by_vertex>toString\(id\(n\)\))"
    rf"|CASE WHEN valueType\(n\.{_NAME}\) IN \['INTEGER', 'STRING'\] THEN toString\(n\.{_NAME}\) END)"
)
_ON_CREATE = re.compile(
    rf"UNWIND createdVertices .*?(?P<choice>WITH n ORDER BY id\(n\) WHERE n:(?P<label>{_NAME}) .*)"
    rf"CREATE \(j:{HYGM_LABEL}:{JOB} (?P<job>\{{.*\}})\) {re.escape(JOIN_USER_LANE)}",
    re.DOTALL,
)


def up_to_date(triggers: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return these watch triggers with those from format 1 rewritten, under the names that this gives them."""
    result = dict(triggers)
    for name, definition in triggers.items():
        if definition and (rewritten := _rewritten(definition)) != definition:
            del result[name]
            result[trigger_name(name.rpartition("_")[0], rewritten)] = rewritten
    return result


def _rewritten(definition: str) -> str:
    """Rewrite a watch's trigger from format 1 as `Watch` writes it now. Return any other as it is."""
    before, creation, after = definition.rpartition(f"CREATE (:{HYGM_LABEL}:{JOB} ")
    if not creation or not (tag := _FORMAT_1_TAG.search(after)):
        return definition
    source = f"{MESSAGE}: {tag['label']}#' + toString(id(n))"
    if tag["by_vertex"]:
        source = f"turn_id: {tag['label']}:' + toString(id(n)), {source}"
    return f"{before}CREATE (j:{HYGM_LABEL}:{JOB} {after[: tag.start()]}{source}{after[tag.end() :]} {JOIN_USER_LANE}"


def bind_turns(client: Client, prefix: str, triggers: Mapping[str, str | None]) -> None:
    """Bind to their messages' vertices the turns that come from format 1, an import or a restore."""
    on_create = [found for definition in triggers.values() if (found := _ON_CREATE.search(definition or ""))]
    turn = quoted(prefix + TURN)
    unbound = f"MATCH (t:{turn}) WHERE t.{MESSAGE} IS NOT NULL WITH t WHERE NOT {IS_BOUND}"
    if not on_create or not client.query(f"{unbound} RETURN id(t) LIMIT 1"):
        return
    for trigger in on_create:
        _bind(client, turn, trigger)
    # In format 1, a user who was imported under another id kept the tags of the original.
    client.write(
        f"{unbound} WITH t AS copy MATCH (t:{turn} {{{MESSAGE}: copy.{MESSAGE}}}) WITH copy, t WHERE {IS_BOUND} "
        "AND t.session_id = copy.session_id AND t.position = copy.position AND t.at = copy.at "
        f"WITH DISTINCT copy REMOVE copy.{MESSAGE} RETURN count(*)"
    )


def _bind(client: Client, turn: str, trigger: re.Match[str]) -> None:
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
    for first in range(0, len(ids), BATCH):
        client.write(statement, ids=ids[first : first + BATCH], label=label)
