"""Defines the requests and responses that the procedures and the sidecar exchange."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator

from hygm_procedures.api.spans import Extraction
from hygm_procedures.core.text import storable
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.ontology.validation import validate_model


def _checked_ontology(ontology: Ontology) -> Ontology:
    if problems := validate_model(ontology):
        raise ValueError("; ".join(problem.message for problem in problems))
    return ontology


def _storable_if_text(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


_Text = Annotated[str, BeforeValidator(_storable_if_text)]


class ExtractRequest(BaseModel):
    ontology: Annotated[Ontology, AfterValidator(_checked_ontology)]
    texts: list[_Text]


class ExtractResponse(BaseModel):
    model: str
    extractions: list[Extraction]


class EmbedRequest(BaseModel):
    texts: list[_Text]


class EmbedResponse(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """The embedding of each text. Each is a unit vector of little-endian 32-bit floats."""

    model: str
    vectors: list[bytes]


class ModelInfo(BaseModel):
    model: str
    device: str
    precision: str = "fp32"
    version: str


class Cleared(BaseModel):
    """The response to clearing the cache. `results` is how many results were in it."""

    results: int
