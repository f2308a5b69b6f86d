"""DeBERTa's attention as one GPU kernel, which never stores a table of every token against every other."""

import torch
import triton
import triton.language as tl
from torch import Tensor

_BLOCK = 64


def attend(
    q: Tensor, k: Tensor, v: Tensor, positions: Tensor, buckets: Tensor, lengths: Tensor, scale: float
) -> Tensor:
    """`q`, `k` and `v` are [rows, heads, width, size], and share their strides.

    `positions` are the buckets as queries and as keys, [2, heads, buckets, size]. `buckets` goes by distance.
    """
    rows, heads, width, size = q.shape
    of_queries = torch.bmm(k.transpose(0, 1).flatten(1, 2), positions[0].mT)
    of_keys = torch.bmm(q.transpose(0, 1).flatten(1, 2), positions[1].mT)
    output = q.new_empty(rows, width, heads, size)
    _kernel[triton.cdiv(width, _BLOCK), heads, rows](
        *(q, k, v, of_keys, of_queries, buckets, lengths, output),
        *(width, *q.stride()[:3], scale),
        *(size, of_keys.shape[2], _BLOCK),
    )
    return output.transpose(1, 2)


@triton.jit(do_not_specialize=["width"])  # type: ignore[untyped-decorator]
def _kernel(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    of_keys: tl.tensor,
    of_queries: tl.tensor,
    buckets: tl.tensor,
    lengths: tl.tensor,
    output: tl.tensor,
    width: tl.int32,
    row_stride: tl.int64,
    head_stride: tl.int32,
    token_stride: tl.int32,
    scale: tl.float32,
    size: tl.constexpr,
    bucket_count: tl.constexpr,
    block: tl.constexpr,
) -> None:
    """A block of one head's queries, against that row's keys a block at a time, with a running softmax."""
    head, row = tl.program_id(1).to(tl.int64), tl.program_id(2).to(tl.int64)
    length, first = tl.load(lengths + row), tl.program_id(0) * block
    places, features = first + tl.arange(0, block), tl.arange(0, size)[None, :]
    i = tl.minimum(places, length - 1)[:, None]
    states = row * row_stride + head * head_stride
    tables = (head * tl.num_programs(2) + row) * width * bucket_count
    queries = tl.load(q + states + (i * token_stride + features))

    highest, total = tl.full([block], -1e30, tl.float32), tl.zeros([block], tl.float32)
    mixed = tl.zeros([block, size], tl.float32)
    for start in range(0, tl.where(first < length, length, 0), block):
        others = start + tl.arange(0, block)
        j = tl.minimum(others, length - 1)
        keys = tl.load(k + states + (j[:, None] * token_stride + features))
        bucket = tl.load(buckets + (i - j[None, :] + width - 1))
        scores = tl.dot(queries, tl.trans(keys), input_precision="ieee") * scale
        scores += tl.load(of_keys + tables + (i * bucket_count + bucket)).to(tl.float32)
        scores += tl.load(of_queries + tables + (j[None, :] * bucket_count + bucket)).to(tl.float32)
        scores = tl.where(others[None, :] < length, scores, -1e30)
        higher = tl.maximum(highest, tl.max(scores, 1))
        weights, fading = tl.exp(scores - higher[:, None]), tl.exp(highest - higher)
        values = tl.load(v + states + (j[:, None] * token_stride + features))
        mixed = mixed * fading[:, None] + tl.dot(weights.to(values.dtype), values, input_precision="ieee")
        highest, total = higher, total * fading + tl.sum(weights, 1)

    # A block that is all padding has seen no key, and gets zeros.
    mixed = mixed / tl.maximum(total, 1.0)[:, None]
    target = ((row * width + places[:, None]) * tl.num_programs(1) + head) * size + features
    tl.store(output + target, mixed.to(output.dtype.element_ty), mask=places[:, None] < width)
