"""The kinds of job, and the states that one goes through."""

from typing import Literal

JobKind = Literal["ingest", "message", "reextract", "relabel", "derive"]
JobState = Literal["queued", "running", "done", "dead"]
UNFINISHED: tuple[JobState, ...] = ("queued", "running")
NOT_DONE: tuple[JobState, ...] = (*UNFINISHED, "dead")
STATES: tuple[JobState, ...] = (*NOT_DONE, "done")
