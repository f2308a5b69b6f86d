"""The list of sessions that have most recently gained turns. A derivation run takes its delta from this list."""

from hygm_procedures.ontology.schedule import DELTA
from hygm_procedures.store.memory.memory import Memory


def since(memory: Memory, watermark: int) -> list[str]:
    """Return the keys of the sessions that gained turns after this revision of the memory, oldest first."""
    return [key for key, revision in memory.stored.recent_sessions.items() if revision > watermark]


def add(memory: Memory, session_key: str) -> None:
    """Put a session at the newest end of the list. If the list is then too long, its oldest session drops out."""
    revisions = memory.stored.recent_sessions
    revisions.pop(session_key, None)
    revisions[session_key] = memory.stored.revision
    memory.stored.recent_sessions = dict(list(revisions.items())[-DELTA:])


def remove(memory: Memory, session_key: str) -> None:
    revisions = memory.stored.recent_sessions
    revisions.pop(session_key, None)
    memory.stored.recent_sessions = revisions
