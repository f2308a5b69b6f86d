"""The shape of the LLM's reply. The classes have no docstrings, because those would go into the schema."""

from typing import Any, Literal

from pydantic import Field, create_model

from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.llm_client.endpoint import Shape


# `sentence`, `head` and `tail` are quotes from the text.
class QuotedFact(Shape):
    sentence: str
    head: str
    head_type: str
    relation: str
    tail: str
    tail_type: str


class QuotedEntity(Shape):
    text: str
    type: str


class Reply(Shape):
    facts: list[QuotedFact]
    other_entities: list[QuotedEntity]


def reply_shape(ontology: Ontology) -> type[Reply]:
    """Return the shape of a reply that can have only this ontology's labels."""
    node_label = _one_of([node_type.label for node_type in ontology.entity_types])
    entity: Any = create_model("QuotedEntity", __base__=QuotedEntity, type=(node_label, ...))
    if ontology.relation_types:
        fact: Any = create_model(
            "QuotedFact",
            __base__=QuotedFact,
            head_type=(node_label, ...),
            relation=(_one_of([relation.label for relation in ontology.relation_types]), ...),
            tail_type=(node_label, ...),
        )
        facts: Any = (list[fact], Field())
    else:
        facts = (list[QuotedFact], Field(max_length=0))
    return create_model("Reply", __base__=Reply, facts=facts, other_entities=(list[entity], ...))


def _one_of(labels: list[str]) -> Any:
    return Literal[tuple(labels)]
