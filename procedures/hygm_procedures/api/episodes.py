"""The parts of a podcast episode that procedures take as arguments."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Layer = Literal["kg", "gi", "bridge"]
LAYERS: tuple[Layer, ...] = ("kg", "gi", "bridge")


class Segment(BaseModel, extra="allow"):
    """A timed piece of a transcript. Its times are in seconds."""

    end: Annotated[float, Field(ge=0, allow_inf_nan=False)]
