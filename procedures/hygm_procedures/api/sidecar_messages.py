"""What the procedures and the sidecar send each other."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator

from hygm_procedures.api.spans import Extraction
from hygm_procedures.core.text import storable
from hygm_procedures.ontology.types import Ontology
from hygm_procedures.ontology.validation import validate_model


def _valid(model: Ontology) -> Ontology:
    if found := validate_model(model):
        raise ValueError("; ".join(problem.message for problem in found))
    return model


_Text = Annotated[str, BeforeValidator(lambda text: storable(text) if isinstance(text, str) else text)]


class ExtractRequest(BaseModel):
    ontology: Annotated[Ontology, AfterValidator(_valid)]
    texts: list[_Text]


class ExtractResponse(BaseModel):
    model: str
    extractions: list[Extraction]


class EmbedRequest(BaseModel):
    texts: list[_Text]


class EmbedResponse(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """Each vector has length 1, and is little-endian 32-bit floats."""

    model: str
    vectors: list[bytes]


class ModelInfo(BaseModel):
    model: str
    device: str
    precision: str = "fp32"
    version: str


class Cleared(BaseModel):
    """How many results the sidecar's cache held."""

    results: int
