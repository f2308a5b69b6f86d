"""Defines the input and the result of a derivation run."""

from typing import Any

from pydantic import BaseModel

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.types import Ref


class DeltaSession(BaseModel):
    """A session that a run reads. `new` has the positions of the turns that no earlier run has counted."""

    key: str
    turns: list[Turn]
    new: set[int]


class Delta(BaseModel):
    """The input of a run, which is fixed when it starts. The version that the run makes will have `watermark`."""

    version: int
    catalog: dict[str, str]
    bounds: Bounds
    watermark: int
    sessions: list[DeltaSession]


class RunResult(BaseModel):
    """The result of a run. `objections` are the gate's reasons to reject the candidate. With none, it has passed."""

    based_on: int
    watermark: int
    delta: list[str]
    changes: list[Change]
    observed: list[tuple[Ref, int]]
    objections: list[str]
    report: dict[str, Any]
