"""GLiNER2's own scoring and decoding: for models that the tuned path does not cover, and to check it against."""

from collections.abc import Iterator, Sequence
from typing import Any

from gliner2.joint_ie import JointIE, JointIEConfig
from gliner2.joint_ie.scoring import RawScorer

from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.core.errors import SidecarFailedError
from hygm_sidecar.extractors.gliner2.narrowing import narrowed
from hygm_sidecar.extractors.gliner2.prompts import Row
from hygm_sidecar.extractors.gliner2.schemas import compiled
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
    """The relation scorer divides a pair's distance by the row's length, which must not count padding."""

    def _score_boundary_relations(self, schema: Any, row: int, core: dict[str, Any], *rest: Any) -> Any:
        length = int(core["text_lengths"][row])
        trimmed = core | {name: core[name][:, :length] for name in ("text_states", "text_mask")}
        return super()._score_boundary_relations(schema, row, trimmed, *rest)


class StockReader:
    precision = "fp32"

    def __init__(self, model: Any) -> None:
        self.joint = JointIE(model)
        self.joint.scorer = TrimmingScorer(model)

    def read(self, rows: Sequence[Row]) -> list[Extraction]:
        schemas = [compiled(row.prompt.ontology) for row in rows]
        with STAGE_SECONDS.labels("score").time():
            scored = self.joint.batch_score([row.text for row in rows], schemas, config=CONFIG)
        with STAGE_SECONDS.labels("decode").time():
            return [
                narrowed(
                    as_extraction(self.joint._decode(scores, schema, CONFIG), len(row.text)),
                    _likely(scores),
                    row.prompt.ontology,
                )
                for row, schema, scores in zip(rows, schemas, scored, strict=True)
            ]


def as_extraction(result: Any, length: int) -> Extraction:
    """GLiNER2 appends a period to a window, and a URL at its end takes it in, so offsets are clamped."""
    if not result.feasible:
        raise SidecarFailedError("the decoder broke the ontology's constraints, which is a bug; please report it")
    index = {entity.id: position for position, entity in enumerate(result.entities)}
    relations = sorted((index[r.head], index[r.tail], r.type, round(r.confidence, 4)) for r in result.relations)
    return Extraction(
        entities=tuple(
            Span(label=e.type, start=e.start, end=min(e.end, length), confidence=round(e.confidence, 4))
            for e in result.entities
        ),
        relations=tuple(Relation(head=h, tail=t, label=label, confidence=c) for h, t, label, c in relations),
    )


def _likely(scores: Any) -> Iterator[Span]:
    """A model of the span architecture lists no mentions, so its catch-alls stay as they are."""
    mentions = (each for each in getattr(scores, "mentions", ()) if each.probability >= THRESHOLD)
    for each in sorted(mentions, key=lambda each: -each.logit):
        start, end = scores.start_mappings[each.start], min(scores.end_mappings[each.end - 1], len(scores.text))
        yield Span(label=each.entity_type, start=start, end=end, confidence=round(each.probability, 4))
