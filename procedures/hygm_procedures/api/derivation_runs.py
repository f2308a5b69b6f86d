"""What a derivation run is given, and what it hands back."""

from typing import Any

from pydantic import BaseModel

from hygm_procedures.api.turns import Turn
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology.changes import Change
from hygm_procedures.ontology.types import Ref


class DeltaSession(BaseModel):
    """`new` has the positions of the turns that no earlier run has counted."""

    key: str
    turns: list[Turn]
    new: set[int]


class Delta(BaseModel):
    """Fixed when a run starts. `watermark` is the one that its version will have."""

    version: int
    catalog: dict[str, str]
    bounds: Bounds
    watermark: int
    sessions: list[DeltaSession]


class RunResult(BaseModel):
    """`objections` are the gate's. With none, the candidate has passed."""

    based_on: int
    watermark: int
    delta: list[str]
    changes: list[Change]
    observed: list[tuple[Ref, int]]
    objections: list[str]
    report: dict[str, Any]
