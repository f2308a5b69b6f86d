"""Reads rows with GLiNER2's own scoring and decoding.

It serves the models that the tuned path does not support, and is the reference that the tuned path is tested against.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from gliner2.joint_ie import JointIE, JointIEConfig
from gliner2.joint_ie.scoring import RawScorer

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.core.errors import SidecarFailedError
from hygm_sidecar.extractors.gliner2.narrowing import narrow_catch_alls
from hygm_sidecar.extractors.gliner2.prompts import Row
from hygm_sidecar.extractors.gliner2.schemas import compiled_schema
from hygm_sidecar.metrics import STAGE_SECONDS

THRESHOLD = 0.5
# A pair of spans makes an edge for each pair of endpoint types, and ties are cut alphabetically. Under the
# stock caps, edges from User are the first to go.
EDGE_CAP = 65_536
CONFIG = JointIEConfig(
    optimizer="greedy",
    # The greedy decoder ignores a relation's own threshold, and obeys only this one.
    relation_role_threshold=THRESHOLD,
    relation_pair_cap=EDGE_CAP,
    max_edges_per_type=EDGE_CAP,
    batch_size=1024,
)


class TrimmingScorer(RawScorer):  # type: ignore[misc]
    """GLiNER2's scorer, with a row's padding cut off before its relations are scored.

    The relation scorer divides a pair's distance by the row's length, which must not count padding.
    """

    def _score_boundary_relations(self, schema: Any, row: int, core: dict[str, Any], *rest: Any) -> Any:
        length = int(core["text_lengths"][row])
        trimmed = core | {name: core[name][:, :length] for name in ("text_states", "text_mask")}
        return super()._score_boundary_relations(schema, row, trimmed, *rest)


class StockReader:
    """Reads a batch of rows with GLiNER2's own code, in fp32."""

    precision = "fp32"

    def __init__(self, model: Any) -> None:
        self.joint = JointIE(model)
        self.joint.scorer = TrimmingScorer(model)

    def read(self, rows: Sequence[Row]) -> list[Extraction]:
        """Return each row's extraction, with offsets into its window."""
        schemas = [compiled_schema(row.prompt.ontology) for row in rows]
        with STAGE_SECONDS.labels("score").time():
            scores_by_row = self.joint.batch_score([row.text for row in rows], schemas, config=CONFIG)
        extractions = []
        with STAGE_SECONDS.labels("decode").time():
            for row, schema, scores in zip(rows, schemas, scores_by_row, strict=True):
                result = self.joint._decode(scores, schema, CONFIG)
                extraction = as_extraction(result, len(row.text))
                extractions.append(narrow_catch_alls(extraction, _likely_spans(scores), row.prompt.ontology))
        return extractions


def as_extraction(result: Any, text_length: int) -> Extraction:
    """Convert GLiNER2's result to an extraction.

    Spans are cut off at `text_length`, because GLiNER2 appends a period to the text and a URL at the end includes it.
    """
    if not result.feasible:
        raise SidecarFailedError("the decoder broke the ontology's constraints, which is a bug; please report it")
    spans = []
    for entity in result.entities:
        end = min(entity.end, text_length)
        spans.append(Span(label=entity.type, start=entity.start, end=end, confidence=round(entity.confidence, 4)))

    index_by_id = {entity.id: index for index, entity in enumerate(result.entities)}
    relations = [
        Relation(
            head=index_by_id[relation.head],
            tail=index_by_id[relation.tail],
            label=relation.type,
            confidence=round(relation.confidence, 4),
        )
        for relation in result.relations
    ]
    relations.sort(key=lambda relation: (relation.head, relation.tail, relation.label, relation.confidence))
    return Extraction(entities=tuple(spans), relations=tuple(relations))


def _likely_spans(scores: Any) -> Iterator[Span]:
    """Yield the typed spans that score at the threshold or above, best first.

    A model of the span architecture lists no mentions, so its catch-alls are never narrowed.
    """
    mentions = [mention for mention in getattr(scores, "mentions", ()) if mention.probability >= THRESHOLD]
    for mention in sorted(mentions, key=lambda mention: -mention.logit):
        yield Span(
            label=mention.entity_type,
            start=scores.start_mappings[mention.start],
            end=min(scores.end_mappings[mention.end - 1], len(scores.text)),
            confidence=round(mention.probability, 4),
        )
