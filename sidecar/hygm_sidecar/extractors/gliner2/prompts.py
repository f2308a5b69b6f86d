"""What the model reads: an ontology as a prompt, and then a window."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

from hygm_procedures.core.errors import InvalidOntologyError
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.extractors.gliner2.schemas import compiled
from hygm_sidecar.extractors.gliner2.words import Tokens

MAX_PROMPT_TOKENS = 3072


@dataclass(frozen=True, eq=False)
class Prompt:
    """`markers` are the tokens that stand for each node type, for each relation's head, and for each one's tail.

    `sides` holds, for each relation, the numbers of the node types that its head and its tail may have.
    """

    ontology: Ontology
    digest: bytes
    ids: list[int]
    markers: tuple[list[int], list[int], list[int]]
    sides: list[list[list[int]]]

    @classmethod
    def of(cls, ontology: Ontology, processor: Any) -> Self:
        schema = compiled(ontology)
        batch = processor.collate_fn_inference([(".", schema.build())], error_policy="raise", architecture="boundary")
        ids = batch.input_ids[0, : batch.text_word_indices[0, 0]].tolist()
        if len(ids) > MAX_PROMPT_TOKENS:
            raise InvalidOntologyError(
                f"the ontology makes a prompt of {len(ids)} tokens, and the limit is {MAX_PROMPT_TOKENS}; "
                "retire types, or shorten their descriptions"
            )
        numbers = {label: number for number, label in enumerate(schema.entity_order)}
        markers, nodes = batch.query_marker_indices[0].tolist(), len(numbers)
        return cls(
            ontology,
            hashlib.sha256(ontology.model_dump_json().encode()).digest(),
            ids,
            (markers[:nodes], markers[nodes::2], markers[nodes + 1 :: 2]),
            [
                [[numbers[label] for label in side] for side in (relation.head, relation.tail)]
                for relation in schema.relation_specs.values()
            ],
        )


@dataclass(frozen=True, eq=False)
class Row:
    """One window under one prompt. `tokens` include the period that GLiNER2 ends every text with."""

    prompt: Prompt
    text: str
    tokens: Tokens

    def __len__(self) -> int:
        return len(self.prompt.ids) + len(self.tokens.ids)
