"""The kinds of job, and the states that a job goes through."""

from typing import Literal

JobKind = Literal["ingest", "message", "reextract", "relabel", "derive"]

JobState = Literal["queued", "running", "done", "dead"]
"""A dead job has failed too often, or has invalid input. It stays until someone retries or forgets it."""

UNFINISHED: tuple[JobState, ...] = ("queued", "running")
"""The states of the jobs that a worker will get to without anyone's help."""

NOT_DONE: tuple[JobState, ...] = (*UNFINISHED, "dead")
STATES: tuple[JobState, ...] = (*NOT_DONE, "done")
