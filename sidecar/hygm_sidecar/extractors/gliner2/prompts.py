"""What the model reads: a row of tokens, made of an ontology's prompt and then a window's text."""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from hygm_procedures.core.errors import InvalidOntologyError
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.extractors.gliner2.schemas import compiled_schema
from hygm_sidecar.extractors.gliner2.words import Tokens

MAX_PROMPT_TOKENS = 3072


class Endpoints(NamedTuple):
    """The node types that a relation's head and tail may have, as indexes into the ontology's `entity_types`."""

    head_types: list[int]
    tail_types: list[int]


@dataclass(frozen=True, eq=False)
class Prompt:
    """An ontology as the token `ids` that come before a window.

    The prompt has a marker token for each node type, and for each relation's head and tail. The encoder's state at a
    marker is the query that spans are scored against. The `*_markers` fields are the markers' indexes in `ids`.
    """

    ontology: Ontology
    digest: bytes
    ids: list[int]
    node_markers: list[int]
    head_markers: list[int]
    tail_markers: list[int]
    endpoints: list[Endpoints]  # One for each relation type.

    @classmethod
    def from_ontology(cls, ontology: Ontology, processor: Any) -> Self:
        """Have GLiNER2's processor write the prompt. Raise InvalidOntologyError if it is too long."""
        schema = compiled_schema(ontology)
        # The processor needs a text, so it gets a period. The prompt is everything before that.
        batch = processor.collate_fn_inference([(".", schema.build())], error_policy="raise", architecture="boundary")
        ids = batch.input_ids[0, : batch.text_word_indices[0, 0]].tolist()
        if len(ids) > MAX_PROMPT_TOKENS:
            raise InvalidOntologyError(
                f"the ontology makes a prompt of {len(ids)} tokens, and the limit is {MAX_PROMPT_TOKENS}; "
                "retire types, or shorten their descriptions"
            )

        type_indexes = {label: index for index, label in enumerate(schema.entity_order)}
        endpoints = []
        for relation in schema.relation_specs.values():
            head_types = [type_indexes[label] for label in relation.head]
            tail_types = [type_indexes[label] for label in relation.tail]
            endpoints.append(Endpoints(head_types, tail_types))

        # The node types' markers come first. Then heads and tails alternate.
        markers = batch.query_marker_indices[0].tolist()
        relation_markers = markers[len(type_indexes) :]
        return cls(
            ontology=ontology,
            digest=hashlib.sha256(ontology.model_dump_json().encode()).digest(),
            ids=ids,
            node_markers=markers[: len(type_indexes)],
            head_markers=relation_markers[0::2],
            tail_markers=relation_markers[1::2],
            endpoints=endpoints,
        )


@dataclass(frozen=True, eq=False)
class Row:
    """One window under one prompt. `tokens` include the period that GLiNER2 appends to every text."""

    prompt: Prompt
    text: str
    tokens: Tokens

    def __len__(self) -> int:
        return len(self.prompt.ids) + len(self.tokens.ids)
