"""Decides which jobs at the front of a lane may be claimed now."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hygm_procedures.api.jobs import DerivePayload, RelabelPayload

_KINDS_CLAIMED_ALONE = (DerivePayload.kind, RelabelPayload.kind)


class WaitingJob(NamedTuple):
    """What the queue reads about a queued job in order to choose a batch."""

    vertex_id: int
    kind: str
    session_id: object
    message: str | None
    turn_id: object
    is_due: bool
    """False while the job is backing off after a failure."""


def ready_job_ids(
    waiting_jobs: Sequence[WaitingJob], job_ids_by_message: Mapping[str, list[int]], limit: int
) -> list[int]:
    """Return the vertex ids of up to `limit` jobs that can run now, as one batch.

    `waiting_jobs` is the front of a lane, oldest first. A job must wait for the earlier jobs of its session, and for
    the earlier jobs about its watched message. `job_ids_by_message` has each message's unfinished jobs, which can be
    in another user's lane. A derivation run or a relabel is a batch of its own.
    """
    batch: list[int] = []
    blocked_sequences: set[str] = set()
    for job in waiting_jobs:
        sequence = _sequence_of(job)
        runs_alone = job.kind in _KINDS_CLAIMED_ALONE
        must_wait = (
            sequence in blocked_sequences
            or not job.is_due
            or (runs_alone and len(batch) > 0)
            or _has_earlier_job_for_message(job, job_ids_by_message, batch)
        )
        if must_wait:
            blocked_sequences.add(sequence)
            continue
        batch.append(job.vertex_id)
        if runs_alone or len(batch) == limit:
            break
    return batch


def _sequence_of(job: WaitingJob) -> str:
    """Return a key that is the same for the jobs that must run in order."""
    if job.session_id is not None:
        # A session can be any value, and 7 is not the same session as '7'.
        return repr(job.session_id)
    return job.message or job.kind


def _has_earlier_job_for_message(
    job: WaitingJob, job_ids_by_message: Mapping[str, list[int]], batch: list[int]
) -> bool:
    """Return whether the job's message has an earlier unfinished job that is not in this batch."""
    if job.message is None:
        return False
    other_ids = job_ids_by_message.get(job.message, [])
    return any(other_id < job.vertex_id and other_id not in batch for other_id in other_ids)
