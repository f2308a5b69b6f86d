"""The two halves of an ingest or a re-extraction, between which the model is asked outside any write."""

import json
from dataclasses import replace

from hygm_procedures.api.model_answers import AnsweredSidecar, Answers, gather_answers
from hygm_procedures.api.spans import Extraction
from hygm_procedures.api.turns import parse_turns
from hygm_procedures.calls import ingesting
from hygm_procedures.calls.context import Context, Row, session_id_of
from hygm_procedures.calls.indexing import lacking_vectors
from hygm_procedures.calls.placing import QueuedOptions, place
from hygm_procedures.core.errors import UnknownSessionError
from hygm_procedures.core.ids import Id
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.recall.passages import passages_of
from hygm_procedures.store.memory.sessions import Session, read_turn


def unread(context: Context, user: object, session_id: object, turns: object, options: object = None) -> list[Row]:
    """The texts that `commit` will need answers for. Null `turns` are a re-extraction."""
    ontology, texts, passages = _unread(context, user, session_id, turns, options)
    return [{"ontology": json.dumps(ontology.as_document()), "texts": texts, "passages": passages}]


def read(context: Context, user: object, session_id: object, turns: object, options: object = None) -> list[Row]:
    """Those answers, for a caller that cannot reach the sidecar itself."""
    answers = gather_answers(context.sidecar, *_unread(context, user, session_id, turns, options))
    return [{"answers": answers.as_text()}]


def commit(
    context: Context, user: object, session_id: object, turns: object, options: object, answers: str
) -> list[Row]:
    answered = replace(context, sidecar=AnsweredSidecar(Answers.model_validate_json(answers), context.sidecar))
    if turns is not None:
        return ingesting.ingest_with(answered, user, session_id, turns, QueuedOptions.of(options))
    try:
        return ingesting.reextract(answered, user, session_id)
    except UnknownSessionError:  # Its last message has been deleted since the job was queued.
        return []


def _unread(
    context: Context, user: object, session_id: object, turns: object, options: object
) -> tuple[Ontology, list[str], list[str]]:
    memory, versions = context.open_for_session(user, session_id_of(session_id))
    session = Session(memory, session_id_of(session_id))
    due: dict[Id, tuple[str, str, Extraction | None]]
    if turns is None:
        due = {turn.turn_id: (turn.text, turn.role, turn.extraction) for turn in map(read_turn, session.turns())}
    else:
        placement = place(session, parse_turns(turns), QueuedOptions.of(options))
        placed = {turn_id: placement.turns[turn_id] for turn_id in placement.places}
        due = {turn_id: (turn.text, turn.role, turn.supplied()) for turn_id, turn in placed.items()}
    texts = [text for text, role, known in due.values() if text.strip() and ingesting.is_read(context, role, known)]
    unembedded = lacking_vectors(context, session, {turn_id: each[0] for turn_id, each in due.items()})
    return versions.adopted.catalog.active, texts, [passage for text in unembedded for passage in passages_of(text)]
