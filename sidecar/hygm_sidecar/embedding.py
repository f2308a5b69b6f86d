"""Sentence embeddings."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

from hygm_procedures.api.sidecar_messages import EmbedResponse
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar import priority

MAX_TOKENS = 256
WIDTH_STEP = 16
"""Texts are padded to a multiple of this, so that few shapes are compiled and little is padding."""
_TOKENISED_AT_ONCE = 64


class _Tokenizer:
    """A tokenizer of transformers, which only one thread may use at a time."""

    def __init__(self, tokenizer: Any) -> None:
        self.padding: int = tokenizer.pad_token_id
        self._tokenizer = tokenizer
        self._lock = threading.Lock()

    def __call__(self, texts: list[str]) -> list[list[int]]:
        tokens = []
        for first in range(0, len(texts), _TOKENISED_AT_ONCE):
            priority.give_way()
            some = texts[first : first + _TOKENISED_AT_ONCE]
            with self._lock:
                tokens += self._tokenizer(some, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        return tokens


class _Loaded(NamedTuple):
    model: Any
    batch_tokens: int
    bulk_tokenizer: _Tokenizer
    question_tokenizer: _Tokenizer


class SentenceEmbedder:
    """Loads its model on first use, so a sidecar that only extracts never downloads it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> EmbedResponse:
        """Questions have a tokenizer of their own, so that they wait for no lock that bulk work holds."""
        distinct = sorted(set(texts))
        with self._loading:
            loaded = self._loaded
        tokenise = loaded.question_tokenizer if priority.is_question() else loaded.bulk_tokenizer
        tokens = tokenise(distinct)
        by_width: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for text, ids in zip(distinct, tokens, strict=True):
            by_width[len(ids) + -len(ids) % WIDTH_STEP][text] = ids
        vectors: dict[str, bytes] = {}
        for width, group in by_width.items():
            vectors |= zip(group, self._pooled(list(group.values()), width), strict=True)
        return EmbedResponse(model=self._settings.embedding_model, vectors=[vectors[text] for text in texts])

    def _pooled(self, rows: list[list[int]], width: int) -> Iterator[bytes]:
        import torch

        model, batch_tokens, tokenizer, _ = self._loaded
        size = max(1, batch_tokens // width)
        for batch in (rows[first : first + size] for first in range(0, len(rows), size)):
            ids = torch.tensor([row + [tokenizer.padding] * (width - len(row)) for row in batch])
            mask = (torch.arange(width) < torch.tensor(list(map(len, batch)))[:, None]).to(model.device)
            with torch.inference_mode():
                states = model(input_ids=ids.to(model.device), attention_mask=mask.long()).last_hidden_state
                units = torch.nn.functional.normalize((states.float() * mask[..., None]).sum(1)).cpu()
            yield from (row.numpy().astype("<f4").tobytes() for row in units)

    @cached_property
    def _loaded(self) -> _Loaded:
        from transformers import AutoModel, AutoTokenizer

        from hygm_sidecar.hardware import DTYPES, plan

        name, chosen = self._settings.embedding_model, plan(self._settings)
        try:
            model = AutoModel.from_pretrained(name).eval().to(chosen.device, DTYPES[chosen.precision])
            tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError):
            raise ModelUnavailableError(
                f"the embedding model {name} did not load; set HYGM_EMBEDDING_MODEL to a hub name or a folder"
            ) from None
        priority.give_way_within(model)
        return _Loaded(model, chosen.batch_tokens, _Tokenizer(tokenizer), _Tokenizer(deepcopy(tokenizer)))
