"""DeBERTa's attention as one Triton kernel for a GPU. It never stores the scores of all tokens against all others."""

import torch
import triton
import triton.language as tl
from torch import Tensor

_BLOCK = 64


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, positions: Tensor, buckets: Tensor, lengths: Tensor, scale: float
) -> Tensor:
    """Compute what `attention.deberta` does, which describes the arguments.

    `queries`, `keys` and `values` must have the same strides.
    """
    row_count, head_count, token_count, head_size = queries.shape
    row_stride, head_stride, token_stride, _ = queries.stride()
    # Every token's product with every bucket of distances: [heads, rows * tokens, buckets].
    key_bucket_scores = torch.bmm(keys.transpose(0, 1).flatten(1, 2), positions[0].mT)
    query_bucket_scores = torch.bmm(queries.transpose(0, 1).flatten(1, 2), positions[1].mT)
    bucket_count = query_bucket_scores.shape[2]
    output = queries.new_empty(row_count, token_count, head_count, head_size)
    grid = (triton.cdiv(token_count, _BLOCK), head_count, row_count)
    _kernel[grid](
        queries,
        keys,
        values,
        query_bucket_scores,
        key_bucket_scores,
        buckets,
        lengths,
        output,
        token_count,
        row_stride,
        head_stride,
        token_stride,
        scale,
        head_size,
        bucket_count,
        _BLOCK,
    )
    return output.transpose(1, 2)


@triton.jit(do_not_specialize=["token_count"])  # type: ignore[untyped-decorator]
def _kernel(
    queries_ptr: tl.tensor,
    keys_ptr: tl.tensor,
    values_ptr: tl.tensor,
    query_scores_ptr: tl.tensor,
    key_scores_ptr: tl.tensor,
    buckets_ptr: tl.tensor,
    lengths_ptr: tl.tensor,
    output_ptr: tl.tensor,
    token_count: tl.int32,
    row_stride: tl.int64,
    head_stride: tl.int32,
    token_stride: tl.int32,
    scale: tl.float32,
    head_size: tl.constexpr,
    bucket_count: tl.constexpr,
    block: tl.constexpr,
) -> None:
    """Attend from one block of one head's queries to the row's keys, a block at a time, with a running softmax."""
    head = tl.program_id(1).to(tl.int64)
    row = tl.program_id(2).to(tl.int64)
    length = tl.load(lengths_ptr + row)
    first_query = tl.program_id(0) * block
    query_tokens = first_query + tl.arange(0, block)
    features = tl.arange(0, head_size)[None, :]
    # Loads are clamped to the row's last token, so that they need no mask.
    query_index = tl.minimum(query_tokens, length - 1)[:, None]
    head_offset = row * row_stride + head * head_stride
    scores_offset = (head * tl.num_programs(2) + row) * token_count * bucket_count
    queries = tl.load(queries_ptr + head_offset + (query_index * token_stride + features))  # [block, head size]

    max_score = tl.full([block], -1e30, tl.float32)
    weight_sum = tl.zeros([block], tl.float32)
    attended = tl.zeros([block, head_size], tl.float32)
    for first_key in range(0, tl.where(first_query < length, length, 0), block):
        key_tokens = first_key + tl.arange(0, block)
        key_index = tl.minimum(key_tokens, length - 1)
        keys = tl.load(keys_ptr + head_offset + (key_index[:, None] * token_stride + features))
        bucket = tl.load(buckets_ptr + (query_index - key_index[None, :] + token_count - 1))  # [queries, keys]
        scores = tl.dot(queries, tl.trans(keys), input_precision="ieee") * scale
        scores += tl.load(query_scores_ptr + scores_offset + (query_index * bucket_count + bucket)).to(tl.float32)
        scores += tl.load(key_scores_ptr + scores_offset + (key_index[None, :] * bucket_count + bucket)).to(tl.float32)
        scores = tl.where(key_tokens[None, :] < length, scores, -1e30)

        # Weights are relative to the highest score so far, so the earlier sums are rescaled when it rises.
        new_max_score = tl.maximum(max_score, tl.max(scores, 1))
        weights = tl.exp(scores - new_max_score[:, None])
        rescale = tl.exp(max_score - new_max_score)
        values = tl.load(values_ptr + head_offset + (key_index[:, None] * token_stride + features))
        attended = attended * rescale[:, None] + tl.dot(weights.to(values.dtype), values, input_precision="ieee")
        max_score = new_max_score
        weight_sum = weight_sum * rescale + tl.sum(weights, 1)

    # A block that is all padding has seen no key, and gets zeros.
    attended = attended / tl.maximum(weight_sum, 1.0)[:, None]
    target = ((row * token_count + query_tokens[:, None]) * tl.num_programs(1) + head) * head_size + features
    tl.store(output_ptr + target, attended.to(output_ptr.dtype.element_ty), mask=query_tokens[:, None] < token_count)
