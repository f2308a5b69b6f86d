"""The declarations of the procedures with which the worker splits a long job into short transactions."""

import json
from typing import Annotated

from pydantic import PlainSerializer

from hygm_procedures.api.derivation_runs import Delta
from hygm_procedures.api.export_format import VersionStatus
from hygm_procedures.api.procedures.declaration import Procedure, Result, parsed_from_text
from hygm_procedures.api.procedures.ingest import Ingested, IngestedRow, QueuedOptions
from hygm_procedures.ontology.types import Ontology


def _ontology_as_text(ontology: Ontology) -> str:
    return json.dumps(ontology.as_document())


def _delta_as_text(delta: Delta) -> str:
    return delta.model_dump_json()


class Unread(Result):
    """The texts to extract from, under this ontology, and the passages to embed."""

    ontology: Annotated[Ontology, parsed_from_text(Ontology.model_validate_json), PlainSerializer(_ontology_as_text)]
    texts: list[str]
    passages: list[str]


class Read(Result):
    """The model's answers, as the JSON text that `commit` takes."""

    answers: str


UNREAD = Procedure("hygm_worker.unread", Unread, QueuedOptions)
READ = Procedure("hygm_worker.read", Read, QueuedOptions)
COMMIT = Procedure("hygm_worker.commit", Ingested, QueuedOptions, IngestedRow, writes_memory=True)


class RunStarted(Result):
    delta: Annotated[Delta, parsed_from_text(Delta.model_validate_json), PlainSerializer(_delta_as_text)]


class RunFinished(Result):
    version: int
    status: VersionStatus


START_RUN = Procedure("hygm_worker.start_run", RunStarted)
FINISH_RUN = Procedure("hygm_worker.finish_run", RunFinished, writes_memory=True)
