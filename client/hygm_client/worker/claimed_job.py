"""A job that a worker has taken from the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from hygm_procedures.api.jobs import JobPayload, MessagePayload, read_payload
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.schema import LANE, PLACE

MOVED = "hygm_moved"
"""The property that marks a job whose vertex id has been changed by a restore."""


@dataclass(frozen=True)
class ClaimedJob:
    """A job as it was when the worker claimed it.

    Its user and its payload are checked only when they are used. So a damaged job can be claimed, and then fails alone.
    """

    vertex_id: int
    """Jobs are ordered by their vertex ids, which do not depend on any clock."""
    lease: str
    """The token of this claim. The worker may change the job only while its node still has this token."""
    job_id: str | None
    lane: str
    user_id: object
    """A watched message can have any value as its user, or none."""
    created_at: int | None
    attempts: int
    """How often the job has been tried, including this time."""
    error: str | None
    """The error of an earlier attempt."""
    was_restored: bool
    """Whether the database has been restored since the job was queued. A restore changes all vertex ids."""
    _properties: Mapping[str, Any] = field(repr=False)

    @classmethod
    def from_node(cls, vertex_id: int, properties: Mapping[str, Any]) -> Self:
        return cls(
            vertex_id=vertex_id,
            lease=properties["lease"],
            job_id=properties.get("job_id"),
            lane=properties[LANE],
            user_id=properties.get("user_id"),
            created_at=properties.get("created_at"),
            attempts=properties["attempts"],
            error=properties.get("error"),
            was_restored=properties.get(PLACE) != vertex_id or bool(properties.get(MOVED)),
            _properties=properties,
        )

    @cached_property
    def payload(self) -> JobPayload:
        """What the job asks for. Reading it raises `InvalidArgumentError` if the job is damaged."""
        return read_payload(self._properties)

    @property
    def source(self) -> str | None:
        """The job's watched message as `Label#vertex id`.

        It is None if the job has no message, is from format 1, or holds a vertex id from before a restore.
        """
        payload = self.payload
        if not isinstance(payload, MessagePayload) or self.was_restored or payload.hygm_message == payload.tag:
            return None
        return payload.hygm_message

    def checked_user_id(self) -> Id:
        """Return the job's user id, or raise `InvalidArgumentError` if it is not a usable id."""
        return checked_id(self.user_id, "the job's user")
