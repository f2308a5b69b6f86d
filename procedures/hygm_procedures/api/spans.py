"""Defines an extraction: the raw spans and relations of one turn. Everything else is derived from it."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from hygm_procedures.api.values import Value
from hygm_procedures.core.ids import GivenId
from hygm_procedures.core.text import Text
from hygm_procedures.ontology.types import Ref

Confidence = Annotated[float, Field(ge=0, le=1)]
Stance = Literal["asserted", "negated", "planned", "hypothetical"]
Refusal = Literal["quoted", "unsupported"]
Mark = Literal["past", "ends_earlier", "cancels", "backdated"]
"""What a statement does besides having a stance.

- `past`: it tells of a state that is already over.
- `ends_earlier`: it also says that this state has stopped, as "I worked there until May" does.
- `cancels`: it calls off a plan.
- `backdated`: it tells of a change long ago, and so takes its place among the other statements at that date.
"""
Place = Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9]+/)+$")]
"""A path such as "EU/AT/06/2778067/". It starts with the path of every place that contains it."""
Gender = Literal["he", "she"]


class Meaning(BaseModel, frozen=True):
    """What a span stands for, where its own words do not say: "Anna" for "she", or "my mother" for "Mom".

    With `in_session`, the words describe someone, and can mean someone else in another session. Without it they are a
    name, even in lowercase. `turn_id` is the earlier turn that they were copied from, and they go when it does.
    `label` is the type of a pet, whose "he" the extractor may have typed as a person.
    """

    words: Text = Field(min_length=1)
    in_session: bool | None = None
    label: str | None = Field(default=None, pattern=r"^\S+$")
    turn_id: GivenId | None = None


class Naming(BaseModel, frozen=True):
    """What a turn says about who a relative is. `relative` is a phrase such as "my wife" or "Pavo's sister".

    `span` is the index of the span that has the name. Without one, the turn says that there are several.
    """

    relative: Text
    span: int | None = None


class _Extracted(BaseModel):
    """The fields that spans and relations share."""

    model_config = ConfigDict(frozen=True)

    label: str
    confidence: Confidence = 1.0
    version: int | None = Field(
        default=None, description="Its ontology version, if it was kept when its turn was extracted again."
    )

    def replace(self, **fields: object) -> Self:
        """Return a copy with these fields changed. The new values are not validated."""
        return self.model_copy(update=fields)


class Span(_Extracted):
    """A labelled part of a turn's text. Offsets count code points, and `end` is exclusive.

    `places` are the places that it can name. With `pronoun` it is a word such as "it", which names no entity.
    `goes_by` is the pronoun that the verifier expects for a person's name, if it is sure.
    """

    start: int
    end: int
    value: Value | None = None
    places: tuple[Place, ...] | None = None
    pronoun: bool | None = None
    goes_by: Gender | None = None
    meaning: Meaning | None = None


class Relation(_Extracted):
    """A relation between two spans. `head` and `tail` are indexes into the extraction's entities.

    The other fields are the outcome of judging it. One that is `refused` is kept here, but makes no fact. With
    `own_stance`, the caller gave its stance, and no rule applies to it. `support` is the verifier's score.
    """

    head: int
    tail: int
    stance: Stance | None = None
    own_stance: bool | None = None
    refused: Refusal | None = None
    support: Confidence | None = None
    marks: tuple[Mark, ...] | None = None
    first_day: date | None = None
    last_day: date | None = None


class JobChange(BaseModel, frozen=True):
    """Words such as "I changed jobs", which end a person's earlier facts of the relation `label`.

    `new_job` is the index of the relation that names the person and their new employer. Without one, the person is
    the user. `day` is the last day on which the change can have happened, if the text says.
    """

    label: str = Field(pattern=r"^\S+$")
    new_job: int | None = None
    day: date | None = None


class Extraction(BaseModel):
    """The spans and relations of one turn, which the model found or the caller supplied.

    - `judged` is absent in format 1, whose relations have a stance and no other outcome.
    - `verified` says that no relation is waiting for the verifier.
    - `takes_back` has the ids of the earlier turns of the session that this one denies, as "No, that's wrong" does.
    - `not_in_text` counts the spans that an LLM quoted, and that were dropped because the text lacks them.
    """

    model_config = ConfigDict(frozen=True)

    origin: Literal["model", "supplied"] = "model"
    not_in_text: int | None = Field(default=None, ge=1, le=1_000_000_000)
    entities: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()
    judged: bool | None = None
    verified: bool | None = None
    job_changes: tuple[JobChange, ...] | None = None
    takes_back: tuple[GivenId, ...] | None = None
    namings: tuple[Naming, ...] | None = None

    def replace(self, **fields: object) -> "Extraction":
        """Return a copy with these fields changed. The new values are not validated."""
        return self.model_copy(update=fields)

    def refs(self) -> Iterator[Ref]:
        """Yield a reference to the type of each span and each relation."""
        yield from (Ref("node", span.label) for span in self.entities)
        yield from (Ref("node", span.meaning.label) for span in self.entities if span.meaning and span.meaning.label)
        yield from (Ref("relation", relation.label) for relation in self.relations)
        yield from (Ref("relation", change.label) for change in self.job_changes or ())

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
        for index, change in enumerate(self.job_changes or ()):
            if change.new_job is not None and not 0 <= change.new_job < len(self.relations):
                yield f"job_changes[{index}].new_job must be an index into the turn's relations"
        for index, naming in enumerate(self.namings or ()):
            if naming.span is not None and not 0 <= naming.span < len(self.entities):
                yield f"namings[{index}].span must be an index into the turn's entities"
