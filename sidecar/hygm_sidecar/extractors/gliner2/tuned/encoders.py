"""A faster forward pass for DeBERTa-v3 and MPNet encoders. Any other encoder runs on transformers' own code."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, pad, scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from hygm_sidecar.extractors.gliner2.tuned import attention
from hygm_sidecar.priority import pause_for_questions

Encode = Callable[[Tensor, list[int], Tensor], Tensor]
"""Takes token ids [rows, tokens], each row's length, and the indexes of the wanted tokens [rows, wanted].

Returns the states of those tokens, [rows, wanted, hidden].
"""

_Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]
"""Takes a layer's index and its queries, keys and values. These and the result are [rows, heads, tokens, head size]."""

# Rows are padded to a multiple of this. On a CPU, torch generates and keeps code for every shape that it multiplies.
_TOKEN_MULTIPLE = 16


def encoder_for(encoder: Any, dtype: torch.dtype) -> Encode:
    """Return the fastest function that runs this transformers encoder at this precision."""
    config = encoder.config
    if config.model_type == "mpnet" and config.hidden_act == "gelu":
        return _MPNet(encoder, dtype)
    if _is_deberta_v3(config):
        return _Deberta(encoder, dtype)
    encoder.to(dtype)
    return partial(_encode_with_transformers, encoder)


def _encode_with_transformers(encoder: Any, ids: Tensor, lengths: list[int], wanted: Tensor) -> Tensor:
    output = encoder(input_ids=ids, attention_mask=_token_mask(ids, lengths).long())
    return _select_tokens(output.last_hidden_state, wanted)


def _is_deberta_v3(config: Any) -> bool:
    """Return whether the encoder has the options of DeBERTa-v3, which are the only ones that `_Deberta` implements."""
    return bool(
        config.model_type == "deberta-v2"
        and config.hidden_act == "gelu"
        and config.hidden_size // config.num_attention_heads in (16, 32, 64)
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and not getattr(config, "conv_kernel_size", 0)
    )


def _token_mask(rows: Tensor, lengths: list[int]) -> Tensor:
    """Return [rows, tokens], which is false for padding."""
    return (torch.arange(rows.shape[1]) < torch.tensor(lengths)[:, None]).to(rows.device)


def _select_tokens(states: Tensor, wanted: Tensor) -> Tensor:
    """Pick the tokens `wanted`, [rows, wanted], out of `states`, [rows, tokens, hidden]."""
    rows = torch.arange(len(states), device=states.device)
    return states[rows[:, None], wanted]


def _padding_for(count: int) -> int:
    """Return how much to add to `count` to reach a multiple of `_TOKEN_MULTIPLE`."""
    return -count % _TOKEN_MULTIPLE


def _distances(states: Tensor) -> Tensor:
    """Return every signed distance between two tokens of a row, in ascending order."""
    token_count = states.shape[1]
    return torch.arange(1 - token_count, token_count, device=states.device)


class _Linear:
    """One or more linear layers on the same input, run as one product. Their outputs are concatenated."""

    def __init__(self, *layers: Any, dtype: torch.dtype) -> None:
        self._weight = torch.cat([layer.weight for layer in layers]).to(dtype)
        self._bias = torch.cat([layer.bias for layer in layers]).to(dtype)

    def __call__(self, states: Tensor) -> Tensor:
        pause_for_questions()
        return linear(states, self._weight, self._bias)


class _Layer:
    """A transformer layer without its attention: the projections before it, and everything after it."""

    def __init__(
        self, layer: Any, projections: list[Any], attention_output: Any, attention_norm: Any, dtype: torch.dtype
    ) -> None:
        self._project = _Linear(*projections, dtype=dtype)
        self._attention_output = _Linear(attention_output, dtype=dtype)
        self._attention_norm = attention_norm.to(dtype)
        self._feed_forward_in = _Linear(layer.intermediate.dense, dtype=dtype)
        self._feed_forward_out = _Linear(layer.output.dense, dtype=dtype)
        self._output_norm = layer.output.LayerNorm.to(dtype)

    def before_attention(self, states: Tensor, head_count: int) -> Tensor:
        """Return the queries, the keys and the values, stacked as [3, rows, heads, tokens, head size]."""
        row_count, token_count, _ = states.shape
        return self._project(states).view(row_count, token_count, 3, head_count, -1).permute(2, 0, 3, 1, 4)

    def after_attention(self, states: Tensor, attended: Tensor) -> Tensor:
        """Return the layer's output, from its input and its attention's result. All are [rows, tokens, hidden]."""
        states = self._attention_norm(self._attention_output(attended).add_(states))
        inner = gelu(self._feed_forward_in(states))
        output: Tensor = self._output_norm(self._feed_forward_out(inner).add_(states))
        return output


class _Encoder(ABC):
    """The forward pass that both encoders share, as an `Encode`. A subclass supplies the layers and the attention."""

    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        self._embeddings = encoder.embeddings
        self._head_count = encoder.config.num_attention_heads
        self._dtype = dtype
        self._layers: list[_Layer] = []

    def __call__(self, ids: Tensor, lengths: list[int], wanted: Tensor) -> Tensor:
        wanted_count = wanted.shape[1]
        wanted = pad(wanted, (0, _padding_for(wanted_count)))
        states = self._embeddings(input_ids=ids).to(self._dtype)
        states = pad(states, (0, 0, 0, _padding_for(ids.shape[1])))  # [rows, tokens, hidden]
        attend = self._attention_for(states, lengths)
        for index, layer in enumerate(self._layers):
            queries, keys, values = layer.before_attention(states, self._head_count)
            attended = attend(index, queries, keys, values).transpose(1, 2).flatten(2)  # [rows, tokens, hidden]
            if layer is self._layers[-1]:
                # Most of a prompt's states are not wanted, so the last layer does not finish them.
                states = _select_tokens(states, wanted)
                attended = _select_tokens(attended, wanted)
            states = layer.after_attention(states, attended)
        return states[:, :wanted_count]

    @abstractmethod
    def _attention_for(self, states: Tensor, lengths: list[int]) -> _Attend:
        """Return the attention function for a batch of this shape, with the work that all layers share done once."""


class _MPNet(_Encoder):
    """The stand-in's encoder, whose attention has a learned bias for each bucket of distances."""

    @torch.no_grad()
    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        super().__init__(encoder, dtype)
        stack = encoder.encoder
        for layer in stack.layer:
            self_attention = layer.attention.attn
            projections = [self_attention.q, self_attention.k, self_attention.v]
            self._layers.append(_Layer(layer, projections, self_attention.o, layer.attention.LayerNorm, dtype))
        self._bucket_of = stack.relative_position_bucket
        self._bias_by_bucket = stack.relative_attention_bias.weight.to(dtype)  # [buckets, heads]

    def _attention_for(self, states: Tensor, lengths: list[int]) -> _Attend:
        buckets = self._bucket_of(_distances(states))
        bias_by_distance = self._bias_by_bucket[buckets].T.contiguous()  # [heads, distances]
        if not states.is_cuda:
            return lambda _, queries, keys, values: attention.mpnet(queries, keys, values, bias_by_distance, lengths)

        bias = bias_by_distance.unfold(1, states.shape[1], 1).flip(1)  # [heads, tokens, tokens]
        is_padding = ~_token_mask(states, lengths)[:, None, None]
        bias = bias.masked_fill(is_padding, -torch.inf)  # [rows, heads, tokens, tokens]
        return lambda _, queries, keys, values: scaled_dot_product_attention(queries, keys, values, bias)


class _Deberta(_Encoder):
    """The default model's encoder. Its position projections do not depend on the text, so they are computed once."""

    @torch.no_grad()
    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        super().__init__(encoder, dtype)
        stack = encoder.encoder
        self._max_distance = stack.max_relative_positions
        self._bucket_by_distance = _deberta_buckets(stack.position_buckets, self._max_distance).to(encoder.device)
        # A score is the sum of three products, so DeBERTa scales it by three times the head size.
        self._scale = (3 * stack.layer[0].attention.self.attention_head_size) ** -0.5
        bucket_embeddings = stack.get_rel_embedding()  # [buckets, hidden]
        self._positions_by_layer = []
        for layer in stack.layer:
            self_attention = layer.attention.self
            output = layer.attention.output
            projections = [self_attention.query_proj, self_attention.key_proj, self_attention.value_proj]
            self._layers.append(_Layer(layer, projections, output.dense, output.LayerNorm, dtype))
            self._positions_by_layer.append(self._project_positions(self_attention, bucket_embeddings))

    def _project_positions(self, self_attention: Any, bucket_embeddings: Tensor) -> Tensor:
        """Return each bucket's query and each bucket's key in one layer, scaled: [2, heads, buckets, head size]."""
        bucket_queries = self_attention.query_proj(bucket_embeddings)
        bucket_keys = self_attention.key_proj(bucket_embeddings)
        positions = torch.stack([bucket_queries, bucket_keys]) * self._scale
        by_head = torch.unflatten(positions, 2, (self._head_count, -1)).transpose(1, 2)
        return by_head.to(self._dtype).contiguous()

    def _attention_for(self, states: Tensor, lengths: list[int]) -> _Attend:
        distances = _distances(states).clamp(-self._max_distance, self._max_distance)
        buckets = self._bucket_by_distance[distances + self._max_distance]  # [distances]
        if not states.is_cuda:
            return lambda layer, queries, keys, values: attention.deberta(
                queries, keys, values, self._positions_by_layer[layer], buckets, lengths, self._scale
            )

        from hygm_sidecar.extractors.gliner2.tuned import fused  # Triton comes only with torch's CUDA builds.

        gpu_buckets = buckets.int()
        gpu_lengths = torch.tensor(lengths, dtype=torch.int32, device=states.device)
        return lambda layer, queries, keys, values: fused.attend(
            queries, keys, values, self._positions_by_layer[layer], gpu_buckets, gpu_lengths, self._scale
        )


def _deberta_buckets(buckets_a_side: int, max_distance: int) -> Tensor:
    """Return the bucket of each distance from `-max_distance` to `max_distance`. Buckets are numbered from 0."""
    distances = torch.arange(-max_distance, max_distance + 1)
    signed_buckets: Tensor = make_log_bucket_position(distances, buckets_a_side, max_distance)
    return (signed_buckets.long() + buckets_a_side).clamp(0, 2 * buckets_a_side - 1)
