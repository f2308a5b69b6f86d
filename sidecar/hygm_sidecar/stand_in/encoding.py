"""A faster forward pass of the encoder, for training. It gives the same states as the encoder's own.

Sequences lie end to end without padding, cut into blocks of `REACH` tokens. Attention is computed only between
neighbouring blocks, because the distance bias rules out everything farther away.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from hygm_sidecar.stand_in.model import REACH


def encode(encoder: Any, ids: Tensor, positions: Tensor, sequences: Tensor) -> Tensor:
    """Return the tokens' states, [tokens, width]. The number of tokens must be a multiple of `REACH`.

    `sequences` has the number of the sequence that each token belongs to.
    """
    bias = _attention_bias(encoder.encoder, sequences)
    states: Tensor = encoder.embeddings(input_ids=ids[None], position_ids=positions[None])[0]
    for layer in encoder.encoder.layer:
        states = layer.attention.LayerNorm(states + _attend(layer.attention.attn, states, bias))
        states = layer.output(layer.intermediate(states), states)
    return states


def _attention_bias(stack: Any, sequences: Tensor) -> Tensor:
    """Return the bias by distance, [blocks, heads, REACH, 3 * REACH]. It also blocks attention between sequences."""
    offsets = torch.arange(-REACH, 2 * REACH) - torch.arange(REACH)[:, None]
    by_distance: Tensor = stack.relative_attention_bias(stack.relative_position_bucket(offsets))
    # Numbered from 1, because `_with_neighbours` pads with 0.
    sequence_numbers = sequences[:, None] + 1
    in_other_sequence = sequence_numbers.view(-1, REACH, 1) != _with_neighbours(sequence_numbers).mT
    return by_distance.permute(2, 0, 1).contiguous() - 1e4 * in_other_sequence[:, None]


def _attend(attention: Any, states: Tensor, bias: Tensor) -> Tensor:
    """Run one layer's self-attention, in which each block of tokens sees itself and its two neighbours."""

    def split_heads(blocks: Tensor) -> Tensor:
        return torch.unflatten(blocks, 2, (attention.num_attention_heads, -1)).transpose(1, 2)

    query_blocks = attention.q(states).unflatten(0, (-1, REACH))
    key_blocks = _with_neighbours(attention.k(states))
    value_blocks = _with_neighbours(attention.v(states))
    queries = split_heads(query_blocks)  # [blocks, heads, REACH, head size]
    keys = split_heads(key_blocks)  # [blocks, heads, 3 * REACH, head size]
    values = split_heads(value_blocks)
    # On blocks this small the fused attention kernel's backward pass is several times slower.
    scores = (queries * attention.attention_head_size**-0.5) @ keys.mT
    attended = (scores + bias.to(scores.dtype)).softmax(-1) @ values
    output: Tensor = attention.o(attended.transpose(1, 2).reshape_as(states))
    return output


def _with_neighbours(tokens: Tensor) -> Tensor:
    """Join each block to the blocks before and after it: [tokens, width] becomes [blocks, 3 * REACH, width].

    The first and the last block get zeros for their missing neighbour.
    """
    blocks = pad(tokens, (0, 0, REACH, REACH)).view(-1, REACH, tokens.shape[1])
    return torch.cat([blocks[:-2], blocks[1:-1], blocks[2:]], dim=1)
