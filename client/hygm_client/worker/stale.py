"""Queues stale sessions for re-extraction. A session is stale if it was extracted without a type that is active now."""

from hygm_client.client import Client
from hygm_client.lookups import quoted
from hygm_procedures.api.jobs import ReextractPayload, create_job_cypher
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import HYGM_LABEL, JOB, SESSION


def sessions_of(prefix: str) -> str:
    """Return the Cypher clauses that match each session `s` of the user `$user`."""
    return f"MATCH (s:{quoted(prefix + SESSION)} {{user_id: $user}}) WITH s WHERE s:{HYGM_LABEL}"


def queue_stale(client: Client, user: Id) -> int:
    """Queue a job for each of the user's stale sessions that has none waiting, and return how many."""
    match_sessions = sessions_of(client.label_prefix())
    create_job = create_job_cypher(ReextractPayload, {"user_id": "$user", "session_id": "s.session_id"})
    return client.write(
        f"{match_sessions} AND s.ontology_version IN $stale AND NOT s.session_id IN $queued "
        f"{create_job} RETURN count(*)",
        user=user,
        stale=_stale_versions(client, user, match_sessions),
        queued=_queued_session_ids(client, user),
    )


def _stale_versions(client: Client, user: Id, match_sessions: str) -> list[int]:
    """Return the versions that sessions were extracted under, and since which a type has been added or edited.

    Most versions only update counts, and extracting again after one of those would gain nothing.
    """
    adopted = client.ontology(user).version
    stale_versions = []
    for row in client.query(f"{match_sessions} RETURN DISTINCT s.ontology_version AS version", user=user):
        changes = client.diff(user, row["version"], adopted)
        if any(change.op in ("add", "edit") for change in changes):
            stale_versions.append(row["version"])
    return stale_versions


def _queued_session_ids(client: Client, user: Id) -> list[Id]:
    rows = client.query(
        f"MATCH (j:{JOB} {{user_id: $user}}) WITH j WHERE j.kind = '{ReextractPayload.kind}' AND j.state = 'queued' "
        "RETURN j.session_id AS session_id",
        user=user,
    )
    # A null in the list would make Cypher's `NOT ... IN` null for every other session.
    return [row["session_id"] for row in rows if row["session_id"] is not None]
