from itertools import product
from random import Random

import numpy as np
import pytest
from gliner2.joint_ie import JointSchema, compile_schema
from gliner2.joint_ie.candidate_scores import CandidateScoreSet, MentionScore, ScoredRelationEdge
from gliner2.joint_ie.candidates import sigmoid

from hygm_sidecar.extractors.gliner2.stock import CONFIG
from hygm_sidecar.extractors.gliner2.tuned.decoding import Link, decode

TYPES = range(4)


def by_gliner2(joint, spans, logits, links, sides):
    """Return what GLiNER2's decoder chooses: each span's type, and the sorted (relation, head, tail)."""
    schema = JointSchema()
    for label in TYPES:
        schema.entity(str(label))
    for number, (heads, tails) in enumerate(sides):
        schema.relation(str(number), list(map(str, heads)), list(map(str, tails)))
    mentions = [
        MentionScore(label, str(label), *span, logit, sigmoid(logit))
        for span, row in zip(spans, logits.tolist(), strict=True)
        for label, logit in enumerate(row)
    ]
    edges = [
        ScoredRelationEdge(
            str(link.relation), (str(head), *spans[link.head]), (str(tail), *spans[link.tail]), link.logit, 0.9
        )
        for link in links
        for head, tail in product(link.head_types, link.tail_types)
    ]
    offsets = {"start_mappings": range(200), "end_mappings": range(1, 201)}
    scores = CandidateScoreSet("x" * 200, tuple(mentions), edges=tuple(edges), **offsets)
    result = joint._decode(scores, compile_schema(schema), CONFIG)
    span_by_id = {entity.id: spans.index((entity.start, entity.end)) for entity in result.entities}
    return (
        {span_by_id[entity.id]: int(entity.type) for entity in result.entities},
        sorted(
            (int(relation.type), span_by_id[relation.head], span_by_id[relation.tail]) for relation in result.relations
        ),
    )


@pytest.mark.parametrize(
    ("words", "longest", "mean", "rounds"),
    [(12, 3, -1, 300), (8, 1, -2, 300), (90, 1, 2, 3)],
    ids=["overlapping spans", "doubtful types", "more mentions than the cap"],
)
def test_it_chooses_what_gliner2s_greedy_decoder_does(stock_engine, words, longest, mean, rounds):
    joint = stock_engine.reader.joint
    taken = 0
    for seed in range(rounds):
        random = Random(seed)
        spans = sorted({(start, start + random.randint(1, longest)) for start in range(words)})
        logits = np.array([[random.gauss(mean, 3) for _ in TYPES] for _ in spans], np.float32)
        sides = [[random.sample(TYPES, random.randint(1, 4)) for _ in range(2)] for _ in range(3)]
        pairs = sorted({(random.randrange(3), *random.sample(range(len(spans)), 2)) for _ in range(14)})
        links = [Link(random.uniform(0, 4), *pair, *sides[pair[0]]) for pair in pairs]
        types, chosen = decode(spans, logits, links)
        assert (types, sorted(link[1:4] for link in chosen)) == by_gliner2(joint, spans, logits, links, sides), seed
        taken += len(chosen)
    assert rounds < taken < 13 * rounds
