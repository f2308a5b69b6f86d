"""Has an LLM read turns: queues their windows for it, and assembles the results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from hygm_procedures import __version__
from hygm_procedures.api.sidecar_messages import ExtractResponse, ModelInfo
from hygm_procedures.api.spans import Extraction
from hygm_procedures.core.errors import InvalidSettingError
from hygm_procedures.core.settings import LLM, Settings
from hygm_procedures.core.text import storable
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar import metrics
from hygm_sidecar.batching import Batcher
from hygm_sidecar.extractors.engine import Job
from hygm_sidecar.extractors.llm.placement import place
from hygm_sidecar.extractors.llm.prompt import Prompt, message_for
from hygm_sidecar.extractors.llm.turns import CutTurn, estimated_tokens
from hygm_sidecar.extractors.result_cache import ResultCache
from hygm_sidecar.llm_client.endpoint import ask, connection_problem


@dataclass(frozen=True, eq=False)
class _Row:
    """One window under one prompt, which makes one request to the LLM. Its length is its tokens."""

    prompt: Prompt
    text: str
    tokens: int

    def __len__(self) -> int:
        return self.tokens


class LlmEngine:
    """The settings' LLM, with its queue and its result cache. Any thread may call it."""

    def __init__(self, settings: Settings) -> None:
        if settings.llm_url is None:
            raise InvalidSettingError(
                f"HYGM_MODEL is `{LLM}`, so set HYGM_LLM_URL to an OpenAI-compatible base URL, and HYGM_LLM_MODEL"
            )
        self.name = f"{LLM}:{settings.llm_model or 'unnamed'}"
        self.address = f"{settings.llm_url.host}:{settings.llm_url.port}"
        self._settings = settings
        self._prompt_for = lru_cache(maxsize=256)(Prompt.from_ontology)
        self._cache = ResultCache(self.name, settings.result_cache_mb)
        self._batcher: Batcher[_Row, Extraction] = Batcher(
            lambda rows: [self._read(row) for row in rows],
            batch_tokens=1,  # A batch is one window, so that no text can affect the result of another.
            queue_tokens=settings.queue_tokens,
            padding=0,
            concurrent_batches=settings.llm_concurrency,
            name="the LLM",
        )

    def info(self) -> ModelInfo:
        """Return the LLM's name and address, and why it cannot be reached, if it cannot."""
        return ModelInfo(
            model=self.name,
            device=f"the LLM at {self.address}",
            precision="unknown",
            version=__version__,
            model_problem=connection_problem(self._settings),
        )

    def submit(self, ontology: Ontology, texts: Sequence[str]) -> Job:
        """Queue the texts' windows that are not in the cache, and return without waiting for the LLM."""
        cache_generation = self._cache.generation
        prompt = self._prompt_for(ontology)
        prompt_tokens = estimated_tokens(storable(prompt.instructions))
        turns = [CutTurn(storable(text)) for text in texts]
        results: dict[str, Extraction] = {}
        rows = []
        for text in dict.fromkeys(text for turn in turns for text in turn.window_texts):
            cached = self._cache.get(prompt.digest, text)
            metrics.WINDOWS.labels("main", "model" if cached is None else "cache").inc()
            if cached is None:
                rows.append(_Row(prompt, text, prompt_tokens + estimated_tokens(message_for(text))))
            else:
                results[text] = cached

        def on_result(row: _Row, extraction: Extraction) -> None:
            results[row.text] = extraction
            self._cache.put(prompt.digest, row.text, extraction, cache_generation)

        def response() -> ExtractResponse:
            extractions = [turn.join([results[text] for text in turn.window_texts]) for turn in turns]
            return ExtractResponse(model=self.name, extractions=extractions)

        return Job(self._batcher.submit(rows, on_result), response)

    def clear_cache(self) -> int:
        """Drop the cached results, and return how many there were."""
        re.purge()  # The LLM's recent quotes are in there, as patterns.
        return self._cache.clear()

    def _read(self, row: _Row) -> Extraction:
        """Ask the LLM about one window. A reply that is not valid raises `LlmFailedError`."""
        with metrics.LLM_SECONDS.time():
            reply = ask(self._settings, row.prompt.instructions, message_for(row.text), row.prompt.shape)
        extraction = place(reply, row.text, row.prompt.ontology)
        metrics.LLM_SPANS.labels("placed").inc(len(extraction.entities))
        metrics.LLM_SPANS.labels("not_in_text").inc(extraction.not_in_text or 0)
        return extraction
