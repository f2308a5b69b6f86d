"""Defines an extraction: the raw spans and relations of one turn. Everything else is derived from it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from hygm_procedures.api.values import Value
from hygm_procedures.ontology.types import Ref

Confidence = Annotated[float, Field(ge=0, le=1)]
Stance = Literal["asserted", "negated", "planned", "hypothetical"]


class _Extracted(BaseModel):
    """The fields that spans and relations share."""

    model_config = ConfigDict(frozen=True)

    label: str
    confidence: Confidence = 1.0
    version: int | None = Field(
        default=None, description="Its ontology version, if it was kept when its turn was extracted again."
    )


class Span(_Extracted):
    """A labelled part of a turn's text. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    value: Value | None = None


class Relation(_Extracted):
    """A relation between two spans. `head` and `tail` are indexes into the extraction's entities."""

    head: int
    tail: int
    stance: Stance | None = None


class Extraction(BaseModel):
    """The spans and relations of one turn, which the model found or the caller supplied."""

    model_config = ConfigDict(frozen=True)

    origin: Literal["model", "supplied"] = "model"
    entities: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()

    def refs(self) -> Iterator[Ref]:
        """Yield a reference to the type of each span and each relation."""
        yield from (Ref("node", span.label) for span in self.entities)
        yield from (Ref("relation", relation.label) for relation in self.relations)

    def position_problems(self, text: str) -> Iterator[str]:
        """Yield a message for each span that is blank or outside the text, and each relation with an invalid index."""
        for index, span in enumerate(self.entities):
            if not 0 <= span.start < span.end <= len(text):
                yield (
                    f"entities[{index}] runs from {span.start} to {span.end}, which is not a valid span in a text "
                    f"of {len(text)} characters; count code points from 0, with the end exclusive"
                )
            elif text[span.start : span.end].isspace():
                yield f"entities[{index}] covers only white space; check its offsets"
        for index, relation in enumerate(self.relations):
            for name, end in (("head", relation.head), ("tail", relation.tail)):
                if not 0 <= end < len(self.entities):
                    yield f"relations[{index}].{name} is {end}; it must be an index into the turn's entities"
