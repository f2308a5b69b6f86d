"""Builds the untrained stand-in: the first layers of MiniLM under new GLiNER2 boundary heads.

MiniLM's weights are loaded into the MPNet class, which is BERT plus an attention bias by distance. The bias
keeps attention local, so a sentence reads the same in a short turn or a long one, under any size of schema.
The drawback is that the model knows a type mostly by its label: most descriptions are too far from the type's marker.
"""

from typing import Any

import torch
from gliner2.configuration import ExtractorConfig
from gliner2.models.boundary.model import BoundaryExtractorModel
from gliner2.processor import SchemaTransformer
from huggingface_hub import hf_hub_download
from huggingface_hub.utils.tqdm import disable_progress_bars
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoTokenizer, MPNetConfig

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
MAX_TOKENS = 4096
LAYERS = 4
WIDTH = 384
# A token attends to those fewer than this many places away. It is the edge of one of MPNet's buckets.
REACH = 32
# MPNet counts positions from 2.
FIRST_POSITION = 2

_HEADS = {
    "candidate_pool": "shared",
    "pool_boundary_top_k": 80,
    "pair_dim": 64,
    "pool_size": 96,
    "min_pool_per_query": 1,
    "candidate_attention_layers": 0,
    "query_attention_layers": 0,
    "enable_span_content": True,
    "enable_records": False,
    "enable_abstention": False,
    "enable_count_head": False,
    "directional_relation_states": True,
    "relation_biaffine_content": True,
    "relation_argument_proposal_threshold": 0.3,
    "dropout": 0.0,
}
_BERT_TO_MPNET_NAMES = {
    "attention.self.query": "attention.attn.q",
    "attention.self.key": "attention.attn.k",
    "attention.self.value": "attention.attn.v",
    "attention.output.dense": "attention.attn.o",
    "attention.output.LayerNorm": "attention.LayerNorm",
}
# Each of GLiNER2's markers starts out near a token that MiniLM knows.
_MARKERS = {"[E]": "[MASK]", "[R]": "[MASK]", "[P]": ":", "[SEP_TEXT]": "[SEP]"}


def load_tokenizer() -> Any:
    """Return MiniLM's tokenizer, with GLiNER2's marker tokens added."""
    with disable_progress_bars():
        tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=REVISION, model_max_length=MAX_TOKENS)
    return SchemaTransformer(tokenizer=tokenizer).tokenizer


def build() -> Any:
    """Return the untrained model. Its embeddings, its distance bias and its first layer are frozen."""
    tokenizer = load_tokenizer()
    encoder_config = MPNetConfig(
        vocab_size=len(tokenizer),
        hidden_size=WIDTH,
        intermediate_size=4 * WIDTH,
        num_attention_heads=12,
        num_hidden_layers=LAYERS,
        max_position_embeddings=FIRST_POSITION + MAX_TOKENS,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    config = ExtractorConfig(
        model_name=ENCODER, architecture="boundary", attn_implementation="eager", boundary_head=_HEADS
    )
    model = BoundaryExtractorModel(config, encoder_config=encoder_config, tokenizer=tokenizer)
    with torch.no_grad():
        _load_minilm(model.encoder, tokenizer)
        _keep_attention_local(model.encoder.encoder)
        _expect_few_mentions(model.boundary_head.boundary_query_head)
        _amplify_distance_inputs(model.relation_scorer)
    layers = model.encoder.encoder
    for frozen in (model.encoder.embeddings, layers.relative_attention_bias, layers.layer[0]):
        frozen.requires_grad_(False)
    return model


def _load_minilm(encoder: Any, tokenizer: Any) -> None:
    """Download MiniLM's weights, and copy them into the MPNet encoder."""
    with disable_progress_bars():
        minilm = load_file(hf_hub_download(ENCODER, "model.safetensors", revision=REVISION))
    weights = {_mpnet_name(name): tensor for name, tensor in minilm.items()}
    words_key = "embeddings.word_embeddings.weight"
    positions_key = "embeddings.position_embeddings.weight"
    segments_key = "embeddings.token_type_embeddings.weight"
    weights[words_key] = _with_markers(weights[words_key], tokenizer)
    # MiniLM has 512 positions, of which the first and last few are peculiar. The rest are repeated.
    ordinary_positions = weights[positions_key][8:-8] + weights[segments_key][0]
    weights[positions_key] = ordinary_positions[torch.arange(FIRST_POSITION + MAX_TOKENS) % len(ordinary_positions)]
    for name, parameter in encoder.named_parameters():
        if "relative_attention_bias" not in name:
            parameter.copy_(weights[name])


def _mpnet_name(name: str) -> str:
    """Translate the name of one of BERT's parameters to its name in MPNet."""
    for bert, mpnet in _BERT_TO_MPNET_NAMES.items():
        name = name.replace(bert, mpnet)
    return name


def _with_markers(embeddings: Tensor, tokenizer: Any) -> Tensor:
    """Return the word embeddings, with a row for each marker: a known token's embedding plus a little noise."""
    markers = tokenizer.convert_ids_to_tokens(list(range(len(embeddings), len(tokenizer))))
    similar_embeddings = embeddings[tokenizer.convert_tokens_to_ids([_MARKERS.get(marker, ";") for marker in markers])]
    return torch.cat([embeddings, similar_embeddings + 0.02 * torch.randn_like(similar_embeddings)])


def _keep_attention_local(layers: Any) -> None:
    """Set the distance bias so that attention fades with distance, and stops at `REACH` tokens."""
    bias = layers.relative_attention_bias.weight
    offsets = torch.arange(1 - REACH, REACH)
    buckets = layers.relative_position_bucket(offsets)
    slopes = torch.logspace(-0.4, -1.5, bias.shape[1])
    bias.fill_(-1e4)
    for bucket in buckets.unique():
        bias[bucket] = -slopes * offsets[buckets == bucket].abs().float().mean()


def _amplify_distance_inputs(scorer: Any) -> None:
    """Enlarge the weights of a pair's order and distance, which would otherwise be lost among thousands of inputs."""
    order, distance = scorer.mlp[0].weight[:, -2:].unbind(1)
    order.normal_(std=1.0)
    distance.normal_(std=4.0)


def _expect_few_mentions(head: Any) -> None:
    """Start every boundary's logit near -4, so that the first steps are not spent learning to say no."""
    for side in ("start", "end"):
        getattr(head, f"{side}_boundary_projection").bias.fill_(0.6)
        getattr(head, f"{side}_query_projection").bias.fill_(-0.6)
