"""Computes the sentence embeddings that recall searches by meaning."""

import math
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
    """A transformers tokenizer behind a lock, because only one thread may use it at a time."""

    def __init__(self, tokenizer: Any) -> None:
        self.padding_id: int = tokenizer.pad_token_id
        self._tokenizer = tokenizer
        self._lock = threading.Lock()

    def __call__(self, texts: list[str]) -> list[list[int]]:
        """Return each text's token ids, cut off at `MAX_TOKENS`."""
        ids_by_text = []
        for start in range(0, len(texts), _TOKENISED_AT_ONCE):
            priority.pause_for_questions()
            chunk = texts[start : start + _TOKENISED_AT_ONCE]
            with self._lock:
                ids_by_text += self._tokenizer(chunk, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        return ids_by_text


class _LoadedModel(NamedTuple):
    """The embedding model. Questions have their own tokenizer, so that they never wait for bulk work's lock."""

    model: Any
    batch_tokens: int
    bulk_tokenizer: _Tokenizer
    question_tokenizer: _Tokenizer


class SentenceEmbedder:
    """Embeds texts. It loads its model on first use, so a sidecar that only extracts never downloads it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> EmbedResponse:
        """Return a unit vector for each text, and the model's name."""
        distinct_texts = sorted(set(texts))
        with self._loading:
            loaded = self._loaded
        tokenise = loaded.question_tokenizer if priority.is_question() else loaded.bulk_tokenizer

        groups_by_width: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for text, ids in zip(distinct_texts, tokenise(distinct_texts), strict=True):
            width = math.ceil(len(ids) / WIDTH_STEP) * WIDTH_STEP
            groups_by_width[width][text] = ids

        vectors: dict[str, bytes] = {}
        for width, ids_by_text in groups_by_width.items():
            group_vectors = self._embed_ids(list(ids_by_text.values()), width)
            vectors.update(zip(ids_by_text, group_vectors, strict=True))
        return EmbedResponse(model=self._settings.embedding_model, vectors=[vectors[text] for text in texts])

    def _embed_ids(self, rows: list[list[int]], width: int) -> Iterator[bytes]:
        """Pad the rows to `width`, and yield each one's mean token state, normalised, as little-endian floats."""
        import torch

        model = self._loaded.model
        padding_id = self._loaded.bulk_tokenizer.padding_id
        batch_size = max(1, self._loaded.batch_tokens // width)
        for start in range(0, len(rows), batch_size):
            batch = rows[start : start + batch_size]
            ids = torch.tensor([row + [padding_id] * (width - len(row)) for row in batch])
            lengths = torch.tensor([len(row) for row in batch])
            mask = (torch.arange(width) < lengths[:, None]).to(model.device)
            with torch.inference_mode():
                states = model(input_ids=ids.to(model.device), attention_mask=mask.long()).last_hidden_state
                sums = (states.float() * mask[..., None]).sum(1)
                vectors = torch.nn.functional.normalize(sums).cpu()
            for vector in vectors:
                yield vector.numpy().astype("<f4").tobytes()

    @cached_property
    def _loaded(self) -> _LoadedModel:
        from transformers import AutoModel, AutoTokenizer

        from hygm_sidecar.hardware import DTYPES, choose_plan

        name = self._settings.embedding_model
        plan = choose_plan(self._settings)
        try:
            model = AutoModel.from_pretrained(name).eval().to(plan.device, DTYPES[plan.precision])
            tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError):
            raise ModelUnavailableError(
                f"the embedding model {name} did not load; set HYGM_EMBEDDING_MODEL to a hub name or a folder"
            ) from None
        priority.add_pause_hooks(model)
        return _LoadedModel(model, plan.batch_tokens, _Tokenizer(tokenizer), _Tokenizer(deepcopy(tokenizer)))
