"""The encoder's forward pass, for DeBERTa and MPNet. Any other encoder runs as transformers wrote it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, pad, scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from hygm_sidecar.extractors.gliner2.tuned import attention
from hygm_sidecar.priority import give_way

Encode = Callable[[Tensor, list[int], Tensor], Tensor]
# From a layer's number, and its queries, keys and values as [rows, heads, width, size].
_Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]

# On a CPU, torch generates and keeps code for every shape that it multiplies, so there must be few.
_WIDTH_STEP = 16


def encoder_for(encoder: Any, dtype: torch.dtype) -> Encode:
    """A function from padded token ids, each row's length, and the places wanted in each row, to the states there."""
    config = encoder.config
    if config.model_type == "mpnet" and config.hidden_act == "gelu":
        return _MPNet(encoder, dtype)
    if _is_deberta_v3(config):
        return _Deberta(encoder, dtype)
    encoder.to(dtype)
    return lambda ids, lengths, places: _at(
        encoder(input_ids=ids, attention_mask=_mask(ids, lengths).long()).last_hidden_state, places
    )


def _is_deberta_v3(config: Any) -> bool:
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


def _mask(rows: Tensor, lengths: list[int]) -> Tensor:
    return (torch.arange(rows.shape[1]) < torch.tensor(lengths)[:, None]).to(rows.device)


def _at(states: Tensor, places: Tensor) -> Tensor:
    return states[torch.arange(len(states), device=states.device)[:, None], places]


class _Dense:
    """Linear layers side by side."""

    def __init__(self, *layers: Any, dtype: torch.dtype, activated: bool = False) -> None:
        self._weight = torch.cat([each.weight for each in layers]).to(dtype)
        self._bias = torch.cat([each.bias for each in layers]).to(dtype)
        self._activated = activated

    def __call__(self, states: Tensor) -> Tensor:
        give_way()
        output = linear(states, self._weight, self._bias)
        return gelu(output) if self._activated else output


class _Layer:
    def __init__(self, layer: Any, projections: list[Any], mixing: Any, norm: Any, dtype: torch.dtype) -> None:
        self.project = _Dense(*projections, dtype=dtype)
        self._mix = _Dense(mixing, dtype=dtype)
        self._widen = _Dense(layer.intermediate.dense, dtype=dtype, activated=True)
        self._narrow = _Dense(layer.output.dense, dtype=dtype)
        self._norms = norm.to(dtype), layer.output.LayerNorm.to(dtype)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self._norms[0](self._mix(attended).add_(states))
        output: Tensor = self._norms[1](self._narrow(self._widen(states)).add_(states))
        return output


class _Encoder(ABC):
    _layers: list[_Layer]

    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        self._embeddings, self._heads, self._dtype = encoder.embeddings, encoder.config.num_attention_heads, dtype

    def __call__(self, ids: Tensor, lengths: list[int], places: Tensor) -> Tensor:
        """Most of a prompt's states are not wanted, so the last layer does not finish them."""
        states = pad(self._embeddings(input_ids=ids).to(self._dtype), (0, 0, 0, -ids.shape[1] % _WIDTH_STEP))
        wanted = pad(places, (0, -places.shape[1] % _WIDTH_STEP))
        attend = self._attention(states, lengths)
        for number, layer in enumerate(self._layers):
            q, k, v = layer.project(states).view(*states.shape[:2], 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            attended = attend(number, q, k, v).transpose(1, 2).flatten(2)
            if layer is self._layers[-1]:
                states, attended = _at(states, wanted), _at(attended, wanted)
            states = layer.finish(states, attended)
        return states[:, : places.shape[1]]

    @abstractmethod
    def _attention(self, states: Tensor, lengths: list[int]) -> _Attend: ...


class _MPNet(_Encoder):
    @torch.no_grad()
    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        super().__init__(encoder, dtype)
        stack = encoder.encoder
        self._layers = [
            _Layer(each, [own.q, own.k, own.v], own.o, each.attention.LayerNorm, dtype)
            for each in stack.layer
            for own in [each.attention.attn]
        ]
        self._bucket, self._by_bucket = stack.relative_position_bucket, stack.relative_attention_bias.weight.to(dtype)

    def _attention(self, states: Tensor, lengths: list[int]) -> _Attend:
        width = states.shape[1]
        by_distance = self._by_bucket[self._bucket(torch.arange(1 - width, width, device=states.device))].T.contiguous()
        if not states.is_cuda:
            return lambda _, q, k, v: attention.biased(q, k, v, by_distance, lengths)
        bias = by_distance.unfold(1, width, 1).flip(1).masked_fill(~_mask(states, lengths)[:, None, None], -torch.inf)
        return lambda _, q, k, v: scaled_dot_product_attention(q, k, v, bias)


class _Deberta(_Encoder):
    @torch.no_grad()
    def __init__(self, encoder: Any, dtype: torch.dtype) -> None:
        super().__init__(encoder, dtype)
        stack = encoder.encoder
        half, self._farthest = stack.position_buckets, stack.max_relative_positions
        buckets = make_log_bucket_position(torch.arange(-self._farthest, self._farthest + 1), half, self._farthest)
        self._by_distance: Tensor = (buckets.long() + half).clamp(0, 2 * half - 1).to(encoder.device)
        self._scale = (3 * stack.layer[0].attention.self.attention_head_size) ** -0.5
        positions = stack.get_rel_embedding()
        self._layers, self._positions = [], []
        for each in stack.layer:
            own, output = each.attention.self, each.attention.output
            projections = [own.query_proj, own.key_proj, own.value_proj]
            self._layers.append(_Layer(each, projections, output.dense, output.LayerNorm, dtype))
            # The buckets as queries and as keys: [2, heads, buckets, size].
            projected = torch.stack([project(positions) for project in projections[:2]]) * self._scale
            self._positions.append(projected.unflatten(2, (self._heads, -1)).transpose(1, 2).to(dtype).contiguous())

    def _attention(self, states: Tensor, lengths: list[int]) -> _Attend:
        distances = torch.arange(1 - states.shape[1], states.shape[1], device=states.device)
        buckets = self._by_distance[distances.clamp(-self._farthest, self._farthest) + self._farthest]
        if states.is_cuda:
            from hygm_sidecar.extractors.gliner2.tuned import fused  # Triton comes only with torch's CUDA builds.

            buckets, ends = buckets.int(), torch.tensor(lengths, dtype=torch.int32, device=states.device)
            return lambda layer, q, k, v: fused.attend(q, k, v, self._positions[layer], buckets, ends, self._scale)
        return lambda layer, q, k, v: attention.disentangled(
            q, k, v, self._positions[layer], buckets, lengths, self._scale
        )
