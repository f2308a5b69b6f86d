"""A user's memory to and from its archive."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from hygm_procedures.api.export_format import ArchivedSession, ArchivedTurn, ArchivedVersion, Header
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.ids import Id
from hygm_procedures.core.schema import ADOPTED, FORMAT, MESSAGE, NEXT, REQUEST, REVISION, VERSION, WRITTEN, KeyKind
from hygm_procedures.core.times import parse_time
from hygm_procedures.facts.corrections import Corrections
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.jobs.job_nodes import create_job, tag_by_id
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.versions.versions import Versions
from hygm_procedures.store.writer import Writer

_OF_A_JOB = (
    "job_id",
    "kind",
    "created_at",
    "session_id",
    "turns",
    "started_at",
    "fields",
    "turn_id",
    "gone",
    "error",
    MESSAGE,
)
_OF_SOME_JOBS = ("append", "anonymous")
_NOT_OF_A_TURN = ("revision", "message", "written", "request")


def header_of(memory: Memory, versions: Versions, jobs: Iterable[Node]) -> Header:
    def session_id(key: str) -> Id | None:
        node = memory.nodes.find(key)
        return node.get("session_id") if node else None

    def archived(node: Node) -> ArchivedVersion:
        delta = node.get("delta") and [each for each in map(session_id, node.get("delta")) if each is not None]
        return ArchivedVersion(
            **{name: node.get(name) for name in ArchivedVersion.model_fields} | {"delta": delta or None}
        )

    pending = sorted((job for job in jobs if job.get("state") != "done"), key=lambda job: job.id)
    return Header(
        hygm_format=memory.get("format", FORMAT),
        user_id=memory.names.user_id,
        revision=memory.get("revision", 0),
        substantial=memory.get("substantial", 0),
        recent=[
            (found, at) for key, at in memory.stored.recent_sessions.items() if (found := session_id(key)) is not None
        ],
        bounds=memory.own_bounds(),
        versions=sorted(
            (archived(node) for _, node in memory.nodes.walk(KeyKind.VERSION)), key=lambda each: each.version
        ),
        corrections=memory.corrections(versions.vocabulary()).made,
        jobs=list(map(_archived_job, pending)),
    )


def _archived_job(job: Node) -> dict[str, object]:
    archived = {name: job.get(name) for name in _OF_A_JOB}
    archived |= {name: job.get(name) for name in _OF_SOME_JOBS if job.get(name) is not None}
    if message := job.get(MESSAGE):
        # A vertex id means nothing in another database.
        archived[MESSAGE] = tag_by_id(message, job.get("turn_id"))
    return archived | {"state": "dead" if job.get("state") == "dead" else "queued"}


def job_of_a_copy(job: dict[str, Any]) -> dict[str, Any] | None:
    """Return a job for a user who is imported under another id, without what ties it to the original."""
    if job.get("gone"):
        return None
    turn_id = job.get(MESSAGE) if job.get("turn_id") is None else job["turn_id"]
    return job | {MESSAGE: None, "turn_id": turn_id, "anonymous": None}


def session_of(memory: Memory, node: Node) -> ArchivedSession:
    session = Session(memory, node.get("session_id"))
    turns = [
        ArchivedTurn(
            **{name: value for name, value in vars(read_turn(each)).items() if name != "session_id"},
            revision=each.get(REVISION),
            message=each.get(MESSAGE),
            written=each.get(WRITTEN),
            request=each.get(REQUEST),
        )
        for each in session.turns()
    ]
    return ArchivedSession(
        session_id=session.session_id,
        ontology_version=node.get("ontology_version"),
        next_position=session.next_position,
        substantial=session.substantial,
        turns=turns,
    )


def restore_header(memory: Memory, header: Header) -> None:
    numbers = [each.version for each in header.versions]
    adopted = [each.version for each in header.versions if each.status == "adopted"]
    if numbers != list(range(len(numbers))) or len(adopted) != bool(numbers):
        raise InvalidFileError("its versions must run from 0, with one adopted")
    for job in header.jobs:
        properties = {name: job.get(name) for name in (*_OF_A_JOB, *_OF_SOME_JOBS, "state")}
        started = properties["started_at"] and parse_time(properties["started_at"])
        create_job(memory.graph, properties | {"user_id": memory.names.user_id, "started_at": started})
    if not numbers:
        return
    memory.open_for_writing()
    nodes = [_restore_version(memory, each) for each in header.versions]
    for earlier, later in pairwise(nodes):
        memory.graph.create_edge(earlier, NEXT, later, {})
    memory.graph.create_edge(memory.user, ADOPTED, nodes[adopted[0]], {})
    memory.set(adopted=adopted[0], latest=numbers[-1], revision=header.revision, substantial=header.substantial)
    recent = {memory.names.key(KeyKind.SESSION, session_id): at for session_id, at in header.recent}
    memory.stored.own_bounds = header.checked_bounds()
    memory.stored.recent_sessions = recent
    memory.stored.corrections = header.corrections
    for number in numbers:
        Versions(memory).get(number)


def restore_sessions(memory: Memory, versions: Versions, sessions: Iterable[ArchivedSession], trash: Trash) -> None:
    vocabulary, writer, recent = versions.vocabulary(), Writer(memory, trash), memory.get("recent")
    corrections = memory.corrections(vocabulary)
    for archived in sessions:
        session = Session(memory, archived.session_id)
        misfit = next((found for each in archived.turns for found in each.extraction.misfits(each.text)), None)
        if misfit or session.node or len({each.turn_id for each in archived.turns}) < len(archived.turns):
            raise InvalidFileError(
                f"session {archived.session_id!r}: {misfit or 'it, or a turn of it, is there twice'}"
            )
        restore_session(writer, session, archived, vocabulary, corrections)
    writer.finish()
    memory.set(recent=recent)


def restore_session(
    writer: Writer, session: Session, archived: ArchivedSession, vocabulary: Vocabulary, corrections: Corrections
) -> None:
    """Store these turns of a session as they were archived, with their entities and facts."""
    turns = [
        Turn(archived.session_id, **{name: value for name, value in fields if name not in _NOT_OF_A_TURN})
        for fields in archived.turns
    ]
    written_turns = writer.store_turns(session, turns, archived.ontology_version, vocabulary, corrections)
    for written, fields in zip(written_turns, archived.turns, strict=True):
        written.node.set({REVISION: fields.revision, MESSAGE: fields.message, WRITTEN: fields.written})
        if fields.request:
            session.record_request(written.node, fields.request)
    session.restore_tally(archived.next_position, archived.substantial)


def restore_turns(session: Session, archived: ArchivedSession) -> list[tuple[Node, Turn]]:
    """Store these turns of a session as they were archived. Their entities and facts are left to the caller."""
    turns = [
        Turn(archived.session_id, **{name: value for name, value in fields if name not in _NOT_OF_A_TURN})
        for fields in archived.turns
    ]
    nodes = session.save_turns(turns, archived.ontology_version)
    for node, fields in zip(nodes, archived.turns, strict=True):
        node.set({REVISION: fields.revision, MESSAGE: fields.message, WRITTEN: fields.written})
        if fields.request:
            session.record_request(node, fields.request)
    session.restore_tally(archived.next_position, archived.substantial)
    return list(zip(nodes, turns, strict=True))


def _restore_version(memory: Memory, version: ArchivedVersion) -> Node:
    key = memory.names.key(KeyKind.VERSION, version.version)
    delta = version.delta and [memory.names.key(KeyKind.SESSION, each) for each in version.delta]
    if not isinstance(json.loads(version.changelog), list) or not isinstance(json.loads(version.report), dict):
        raise InvalidFileError(f"the changelog or the report of version {version.version} has the wrong shape")
    memory.nodes.find(key)
    return memory.nodes.create([VERSION], key, dict(version) | {"delta": delta})
