"""What `hygm setup` does for the watches that exist already: it upgrades their triggers, and binds their turns.

A watch's options are not stored, so this works from the text of its triggers.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hygm_client.admin.watched_labels.batches import write_in_batches
from hygm_client.admin.watched_labels.watch import trigger_name, trigger_stem
from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_client.worker.mirror import IS_BOUND
from hygm_procedures.api.jobs import JOIN_USER_LANE
from hygm_procedures.core.schema import BOUND, HYGM_LABEL, JOB, MESSAGE, SOURCE, TURN

_QUOTED_NAME = r"`(?:[^`]|``)*`"

# How format 1 tagged a job: `hygm_message: 'Label:' + ` and then either the vertex id or the id property, as text.
_FORMAT_1_TAG = re.compile(
    rf"{MESSAGE}: (?P<quote_and_label>'(?:[^'\\]|\\.)*):' \+ "
    r"(?:(?P<vertex_id>toString\(id\(n\)\))"
    rf"|CASE WHEN valueType\(n\.{_QUOTED_NAME}\) IN \['INTEGER', 'STRING'\] THEN toString\(n\.{_QUOTED_NAME}\) END)"
)
_CREATE_TRIGGER = re.compile(
    r"UNWIND createdVertices .*?"
    rf"(?P<select_messages>WITH n ORDER BY id\(n\) WHERE n:(?P<quoted_label>{_QUOTED_NAME}) .*)"
    rf"CREATE \(j:{HYGM_LABEL}:{JOB} (?P<job_map>\{{.*\}})\) {re.escape(JOIN_USER_LANE)}",
    re.DOTALL,
)


class _CreateTrigger(NamedTuple):
    """The parts of the trigger that fires for a new message `n`."""

    label: str
    select_messages: str
    """The Cypher clauses that filter the nodes, and follow their paths."""
    job_map: str
    """The Cypher map of the job's properties."""


def up_to_date(triggers: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return these definitions by name, with those from format 1 rewritten and renamed. A lost definition is None."""
    upgraded = dict(triggers)
    for name, definition in triggers.items():
        if not definition:
            continue
        new_definition = _upgrade_definition(definition)
        if new_definition != definition:
            del upgraded[name]
            upgraded[trigger_name(trigger_stem(name), new_definition)] = new_definition
    return upgraded


def _upgrade_definition(definition: str) -> str:
    """Rewrite a watch's trigger from format 1 as `Watch` writes it now. Return any other as it is."""
    before_job, create_clause, job_text = definition.rpartition(f"CREATE (:{HYGM_LABEL}:{JOB} ")
    old_tag = _FORMAT_1_TAG.search(job_text)
    if not create_clause or old_tag is None:
        return definition
    quote_and_label = old_tag["quote_and_label"]
    new_properties = f"{MESSAGE}: {quote_and_label}#' + toString(id(n))"
    if old_tag["vertex_id"]:
        new_properties = f"turn_id: {quote_and_label}:' + toString(id(n)), {new_properties}"
    new_job_text = job_text[: old_tag.start()] + new_properties + job_text[old_tag.end() :]
    return f"{before_job}CREATE (j:{HYGM_LABEL}:{JOB} {new_job_text} {JOIN_USER_LANE}"


def bind_turns(client: Client, prefix: str, triggers: Mapping[str, str | None]) -> None:
    """Bind the turns that come from format 1, an import or a restore to their messages' vertices."""
    create_triggers = _parse_create_triggers(triggers)
    turn_label = quoted(prefix + TURN)
    match_unbound = f"MATCH (t:{turn_label}) WHERE t.{MESSAGE} IS NOT NULL WITH t WHERE NOT {IS_BOUND}"
    if not create_triggers or not client.query(f"{match_unbound} RETURN id(t) LIMIT 1"):
        return
    for trigger in create_triggers:
        _bind_turns_of_label(client, turn_label, trigger)
    # In format 1, a user who was imported under another id kept the original's tags. Take the tags off such copies.
    client.write(
        f"{match_unbound} WITH t AS copy MATCH (t:{turn_label} {{{MESSAGE}: copy.{MESSAGE}}}) "
        f"WITH copy, t WHERE {IS_BOUND} "
        "AND t.session_id = copy.session_id AND t.position = copy.position AND t.at = copy.at "
        f"WITH DISTINCT copy REMOVE copy.{MESSAGE} RETURN count(*)"
    )


def _parse_create_triggers(triggers: Mapping[str, str | None]) -> list[_CreateTrigger]:
    create_triggers = []
    for definition in triggers.values():
        parts = _CREATE_TRIGGER.search(definition or "")
        if parts:
            label = parts["quoted_label"][1:-1].replace("``", "`")
            create_triggers.append(_CreateTrigger(label, parts["select_messages"], parts["job_map"]))
    return create_triggers


def _bind_turns_of_label(client: Client, turn_label: str, trigger: _CreateTrigger) -> None:
    """Work out each message's job as its trigger would, and bind the turn that this job would write."""
    cypher = f"""
    UNWIND $ids AS id MATCH (n) WHERE id(n) = id {trigger.select_messages} WITH {trigger.job_map} AS job
    WITH job WHERE valueType(job.turn_id) IN ['INTEGER', 'STRING']
    WITH job, $label + ':' + toString(job.turn_id) AS tag UNWIND [job.turn_id, tag] AS turn_id
    MATCH (t:{turn_label} {{user_id: job.user_id, session_id: job.session_id, turn_id: turn_id}})
    WITH t, job, tag WHERE t.{MESSAGE} IN [tag, job.turn_id] AND NOT {IS_BOUND}
    SET t.{SOURCE} = job.{MESSAGE}, t.{BOUND} = id(t) RETURN count(t)
    """
    write_in_batches(client, trigger.label, cypher, label=trigger.label)
