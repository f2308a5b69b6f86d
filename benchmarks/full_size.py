"""Builds a checkpoint of the default model's shape with random weights, for timing without the real ones.

It has the stand-in's tokenizer, so its table of word embeddings is smaller, which costs no time. Left alone, random
heads would find a mention in every other span, so they are shifted until they find about as many as a trained model.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from gliner2.configuration import ExtractorConfig
from gliner2.joint_ie import JointIE
from gliner2.models.boundary.model import BoundaryExtractorModel
from transformers import AutoTokenizer, DebertaV2Config

from hygm_client.local.models import ensure_stand_in
from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.checkpoints import Checkpoint, locate
from hygm_sidecar.extractors.gliner2.schemas import compiled_schema
from hygm_sidecar.extractors.gliner2.stock import CONFIG

NAME = "full-size"
MENTIONS_PER_WORD = 1 / 15
FACTS_PER_WORD = 1 / 60

_ENCODER = {
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "intermediate_size": 3072,
    "relative_attention": True,
    "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    # Wide enough that attention tells one marker from the next.
    "initializer_range": 0.04,
}
_HEADS = {
    "candidate_pool": "shared",
    "pool_boundary_top_k": 32,
    "pool_size": 192,
    "min_pool_per_query": 8,
    "boundary_attention_layers": 2,
    "candidate_attention_layers": 0,
    "query_attention_layers": 0,
    "enable_span_content": True,
    "directional_relation_states": True,
    "relation_biaffine_content": True,
    "relation_pair_cap": 64,
    "relation_argument_proposal_threshold": 0.2,
}


@contextmanager
def checkpoint(model: str, ontology: Ontology, texts: list[str]) -> Iterator[Checkpoint]:
    """Yield the named model. For `NAME`, build one that is fitted to the ontology and the last few texts."""
    settings = Settings.from_env(model=model)
    if model in (STAND_IN, NAME):
        stand_in = ensure_stand_in(settings)
    if model != NAME:
        yield locate(settings)
        return
    with TemporaryDirectory(prefix="hygm-") as folder:
        _build(Path(folder), stand_in, ontology, [text[:1200] for text in texts[-6:]])
        yield Checkpoint(f"{NAME}, with random weights", Path(folder))


@torch.no_grad()
def _build(folder: Path, stand_in: Path, ontology: Ontology, samples: list[str]) -> None:
    """Save a model with random weights that finds about as much in the samples as a trained model would."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(stand_in)
    config = ExtractorConfig(model_name="random", architecture="boundary", boundary_head=_HEADS)
    encoder = DebertaV2Config(vocab_size=len(tokenizer), **_ENCODER)
    model = BoundaryExtractorModel(config, encoder_config=encoder, tokenizer=tokenizer).to(device).eval()
    schema = compiled_schema(ontology)
    batches = [model.processor.collate_fn_inference([(text, schema)], architecture="boundary") for text in samples]
    states = [model.encode_tokens(batch.to(device))[0] for batch in batches]
    _spread_scores(model, states, [batch.query_marker_indices[0] for batch in batches], len(ontology.entity_types))

    def scored() -> Any:
        return JointIE(model).batch_score(samples, schema, config=CONFIG, hidden_states=states)

    words = sum(len(text.split()) for text in samples)
    mentions = {mention.logit for window in scored() for mention in window.mentions}
    _shift_bias(model.boundary_head.shared_pool_scorer.film_output[-1], mentions, words * MENTIONS_PER_WORD)
    pairs = {edge.logit for window in scored() for edge in window.edges}
    _shift_bias(model.relation_scorer.mlp[-1], pairs, words * FACTS_PER_WORD)
    model.save_pretrained(str(folder))


def _spread_scores(model: Any, states: list[torch.Tensor], markers: list[torch.Tensor], nodes: int) -> None:
    """Make scores differ by type and by span, about as widely as a trained model's, and favour short spans."""
    last_norm = model.encoder.encoder.layer[-1].output.LayerNorm
    all_states = torch.cat(states)
    mean = all_states.mean(0)
    deviation = all_states.std(0)
    last_norm.weight /= deviation
    last_norm.bias -= mean / deviation
    for state in states:
        state.sub_(mean).div_(deviation)

    queries = torch.stack([state[places] for state, places in zip(states, markers, strict=True)])
    mean_node_query = queries[:, :nodes].mean((0, 1))
    mean_relation_query = queries[:, nodes:].mean((0, 1))
    shared = torch.linalg.qr(torch.stack([mean_node_query, mean_relation_query], 1)).Q
    head = model.boundary_head.boundary_query_head
    for layer in (head.start_query_projection, head.end_query_projection):
        layer.weight.copy_(12 * (layer.weight - layer.weight @ shared @ shared.T))
    for layer, bias in ((head.inside_text_projection, 0.4), (head.inside_query_projection, -0.4)):
        layer.weight.zero_()
        layer.bias.fill_(bias)
    model.relation_scorer.mlp[-1].weight *= 20


def _shift_bias(layer: Any, logits: set[float], count: float) -> None:
    """Shift the layer's output so that this many of the logits are positive."""
    cut = min(int(count), len(logits) - 2)
    last_in, first_out = sorted(logits, reverse=True)[cut : cut + 2]
    layer.bias -= (last_in + first_out) / 2
