"""`ingest` and `reextract`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import GivenTurn, Turn, parse_turns, turn_warnings
from hygm_procedures.calls.annotating import annotated
from hygm_procedures.calls.context import Context, Row, session_id_of
from hygm_procedures.calls.indexing import embedded
from hygm_procedures.calls.placing import IngestOptions, QueuedOptions, place
from hygm_procedures.core.errors import UnknownSessionError
from hygm_procedures.core.ids import Id, anonymous_user
from hygm_procedures.core.schema import VECTORS
from hygm_procedures.facts.reextraction import reextracted
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.ontology.schedule import is_due
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.jobs.job_nodes import add_job
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session, read_turn
from hygm_procedures.store.memory.users import is_anonymous
from hygm_procedures.store.versions import relabel, relabel_backlog
from hygm_procedures.store.versions.versions import Version, Versions
from hygm_procedures.store.writer import Writer


def ingest(context: Context, user: object, session_id: object, turns: object, options: object = None) -> list[Row]:
    return ingest_with(context, user, session_id, turns, QueuedOptions.of(dict(IngestOptions.of(options))))


def ingest_with(context: Context, user: object, session_id: object, turns: object, chosen: QueuedOptions) -> list[Row]:
    session_id, given = session_id_of(session_id), parse_turns(turns)
    memory, versions = context.open_for_session(user, session_id)
    session = Session(memory, session_id)
    placement = place(session, given, chosen)
    derived: list[TurnFacts] = []
    warnings = turn_warnings(given) + placement.warnings
    if is_anonymous(user) and memory.names.user_id != anonymous_user(session_id):
        warnings.append(f"this session's user is {memory.names.user_id!r}, as another session has the usual one")
    if placement.places or session.node is None:
        # Locking first makes a call that is bound to conflict fail before it has cost the model any time.
        memory.lock()
        fresh = extracted(context, session_id, placement.turns, placement.places, versions.adopted)
        first_new = next((turn.turn_id for turn in fresh if turn.position >= session.next_position), None)
        derived = _write(context, memory, versions, session, fresh, warnings)
        for turn in fresh:
            session.note_sending(turn.turn_id, placement.sent_at, chosen.append if turn.turn_id == first_new else None)
        _count_towards_a_run(memory, versions, session)
    return [_summary(session, versions, derived, len(given) - len(placement.places), warnings)]


def reextract(context: Context, user: object, session_id: object) -> list[Row]:
    memory, versions = context.open(user)
    session = Session(memory, session_id_of(session_id))
    if session.node is None:
        raise UnknownSessionError(f"this user has no session {session_id!r}; check the user and the session_id")
    memory.lock()
    version, stored = versions.adopted, list(map(read_turn, session.turns()))
    read = {turn.turn_id: turn.text for turn in stored if is_read(context, turn.role, turn.extraction)}
    found, model = _ask(context, version, list(read.values()))
    turns = [
        reextracted(turn, found[turn.text] if turn.turn_id in read else None, model, version.number, version.catalog)
        for turn in stored
    ]
    warnings: list[str] = []
    return [_summary(session, versions, _write(context, memory, versions, session, turns, warnings), 0, warnings)]


def is_read(context: Context, role: str, known: Extraction | None) -> bool:
    """Whether the model reads a turn."""
    return not (known and known.origin == "supplied") and not (role == "assistant" and context.settings.skip_assistant)


def extracted(
    context: Context,
    session_id: Id,
    given: Mapping[Id, GivenTurn],
    places: Mapping[Id, tuple[int, datetime]],
    version: Version,
) -> list[Turn]:
    supplied = {turn_id: given[turn_id].supplied() for turn_id in places}
    read = {each: given[each].text for each in places if is_read(context, given[each].role, supplied[each])}
    found, model = _ask(context, version, list(read.values()))
    return [
        Turn(
            session_id=session_id,
            turn_id=turn_id,
            position=position,
            role=given[turn_id].role,
            speaker=given[turn_id].speaker,
            text=given[turn_id].text,
            at=at,
            extraction=found[read[turn_id]] if turn_id in read else supplied[turn_id] or Extraction(),
            ontology_version=version.number,
            model=model if turn_id in read else None,
        )
        for turn_id, (position, at) in places.items()
    ]


def _ask(context: Context, version: Version, texts: Sequence[str]) -> tuple[dict[str, Extraction], str | None]:
    """The extraction of each text, and the model's name. Blank and repeated texts cost nothing."""
    found = dict.fromkeys(texts, Extraction())
    if not (asked := [text for text in found if text.strip()]):
        return found, None
    reply = context.sidecar.extract(version.catalog.active, asked)
    return found | dict(zip(asked, reply.extractions, strict=True)), reply.model


def _write(
    context: Context, memory: Memory, versions: Versions, session: Session, turns: list[Turn], warnings: list[str]
) -> list[TurnFacts]:
    """Adds to the warnings."""
    turns, lacking = annotated(context.sidecar, versions.adopted.catalog, turns)
    vectors, unembedded = embedded(context, session, {turn.turn_id: turn.text for turn in turns})
    warnings += lacking + unembedded
    versions.open_for_writing()
    vocabulary, trash = versions.vocabulary(), Trash()
    if relabel_backlog.remaining(memory):
        # Overwriting a turn first would lose the link between its old nodes and their new types.
        stored = [node for turn in turns if (node := session.turn(turn.turn_id))]
        relabel.relabel_turns(memory, vocabulary, stored, trash)
        trash.empty(memory.graph)
    writer = Writer(memory, trash)
    corrections = memory.corrections(vocabulary)
    derived = [build_facts(turn, vocabulary, corrections) for turn in turns]
    for node, turn, each in zip(session.store(turns, versions.adopted.number), turns, derived, strict=True):
        writer.write(node, turn, each)
        if turn.text in vectors:
            node.set({VECTORS: vectors[turn.text]})
    writer.finish()
    trash.empty(memory.graph)
    return derived


def _count_towards_a_run(memory: Memory, versions: Versions, session: Session) -> None:
    if session.gains_substance(memory.bounds()):
        memory.set(substantial=memory.get("substantial", 0) + 1)
        if is_due(memory.get("substantial")) and versions.adopted.catalog.known.derive == "extend":
            add_job(memory.graph, "derive", memory.names.user_id)


def _summary(session: Session, versions: Versions, derived: list[TurnFacts], skipped: int, warnings: list[str]) -> Row:
    entities = {identity for each in derived for identity in each.entities}
    facts = [fact for each in derived for fact in each.facts.values()]
    return {
        "session": session.node,
        "session_id": session.session_id,
        "ontology_version": versions.adopted.number,
        "turns": len(derived),
        "skipped": skipped,
        "mentions": sum(referent is not None for each in derived for referent in each.referents),
        "entities": len(entities),
        "relations": len(facts),
        "dropped": dict(Counter(reason.value for each in derived for reason in each.dropped.elements())),
        "nonconformant_entities": sum(not identity.declared for identity in entities),
        "nonconformant_relations": sum(fact.violation is not None for fact in facts),
        "warnings": warnings,
    }
