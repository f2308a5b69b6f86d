"""Queues the sessions that were extracted without some type that is active now."""

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.api.jobs import ReextractPayload, create_job_cypher
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import HYGM_LABEL, JOB, SESSION


def sessions_of(prefix: str) -> str:
    return f"MATCH (s:{quoted(prefix + SESSION)} {{user_id: $user}}) WITH s WHERE s:{HYGM_LABEL}"


def queue_stale(client: Client, user: Id) -> int:
    """Most versions only update counts, and a session from before one of those has nothing to gain."""
    sessions, adopted = sessions_of(client.label_prefix()), client.ontology(user).version
    used = [
        row["version"] for row in client.query(f"{sessions} RETURN DISTINCT s.ontology_version AS version", user=user)
    ]
    stale = [
        version for version in used if any(each.op in ("add", "edit") for each in client.diff(user, version, adopted))
    ]
    waiting = f"MATCH (j:{JOB} {{user_id: $user}}) WITH j WHERE j.kind = 'reextract' AND j.state = 'queued'"
    queued = client.query(f"{waiting} RETURN collect(j.session_id) AS ids", user=user)[0]["ids"]
    job = create_job_cypher(ReextractPayload, {"user_id": "$user", "session_id": "s.session_id"})
    wanted = "s.ontology_version IN $stale AND NOT s.session_id IN $queued"
    return client.write(
        f"{sessions} AND {wanted} {job} RETURN count(*)",
        user=user,
        stale=stale,
        queued=queued,
    )
