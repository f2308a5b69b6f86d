"""Runs GLiNER2 on turns."""

import logging
import operator
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gliner2 import AutoExtractor

from hygm_procedures import __version__
from hygm_procedures.api.blobs import Bounds, blanked, find_blobs
from hygm_procedures.api.sidecar_messages import ExtractResponse, ModelInfo
from hygm_procedures.api.spans import Extraction
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_procedures.core.text import storable
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar import hardware, metrics, priority
from hygm_sidecar.batching import Batcher
from hygm_sidecar.checkpoints import Checkpoint
from hygm_sidecar.extractors.gliner2 import value_pass, windows
from hygm_sidecar.extractors.gliner2.prompts import Prompt, Row
from hygm_sidecar.extractors.gliner2.result_cache import Results
from hygm_sidecar.extractors.gliner2.stock import StockReader
from hygm_sidecar.extractors.gliner2.tuned.reader import TunedReader, covers
from hygm_sidecar.extractors.gliner2.words import Words

_log = logging.getLogger("uvicorn.error")


class Job(NamedTuple):
    """A request in the queue. Cancel `done` to abandon it, or wait for it and then call `response`."""

    done: "Future[None]"
    response: Callable[[], ExtractResponse]


class _CutTurn(NamedTuple):
    """`language` is the turn's text with its blobs blanked, so a blob costs no tokens and moves no offset."""

    language: str
    blobs: list[Bounds]
    windows: list[windows.Window]


class Engine:
    def __init__(self, checkpoint: Checkpoint, settings: Settings) -> None:
        self._name, self._settings = checkpoint.name, settings
        self._plan = plan = hardware.plan(settings)
        model = _load(checkpoint).to(plan.device).eval()
        priority.give_way_within(model)
        self._processor = model.processor
        self.words = self._processor.word_splitter = Words(self._processor.tokenizer)
        tuned = settings.tuned and covers(model)
        if settings.tuned and not tuned:
            _log.warning("The tuned path does not cover this model, so GLiNER2's own slower code runs it.")
        self.reader = TunedReader(model, plan.precision) if tuned else StockReader(model)
        self._prompts = lru_cache(maxsize=256)(self._make_prompts)
        self._results = Results(checkpoint.name, settings.result_cache_mb)
        self._batcher = Batcher(
            self._read,
            batch_tokens=plan.batch_tokens,
            queue_tokens=settings.queue_tokens,
            padding=plan.padding,
            lanes=plan.lanes if tuned else 1,
            on_start=partial(hardware.use_threads, plan.threads) if tuned else None,
        )

    def info(self) -> ModelInfo:
        return ModelInfo(
            model=self._name, device=self._plan.device, precision=self.reader.precision, version=__version__
        )

    def extract(self, ontology: Ontology, texts: Sequence[str]) -> ExtractResponse:
        job = self.submit(ontology, texts)
        job.done.result()
        return job.response()

    def submit(self, ontology: Ontology, texts: Sequence[str]) -> Job:
        """Tokenises on the caller's thread, while the model reads for others."""
        clearings = self._results.clearings
        with metrics.STAGE_SECONDS.labels("tokenise").time():
            prompts = self._prompts(ontology)
            # A lone surrogate would make GLiNER2 answer with nothing, and no error.
            turns = [self._cut(storable(text)) for text in texts]
            pieces = dict.fromkeys(turn.language[start:end] for turn in turns for start, end in turn.windows)
            rows = {piece: self._rows(prompts, piece) for piece in pieces}
        found: dict[Row, Extraction] = {}
        unread = []
        for each in rows.values():
            for reading, row in zip(("main", "values"), each, strict=False):
                if known := self._results.get(row):
                    found[row] = known
                else:
                    unread.append(row)
                metrics.WINDOWS.labels(reading, "cache" if known else "model").inc()

        def keep(row: Row, extraction: Extraction) -> None:
            found[row] = extraction
            self._results.put(row, extraction, clearings)

        def in_window(piece: str) -> Extraction:
            priority.give_way()
            main, *second = (found[row] for row in rows[piece])
            return value_pass.merge(main, second[0], ontology) if second else main

        def in_turn(turn: _CutTurn) -> Extraction:
            by_window = [in_window(turn.language[start:end]) for start, end in turn.windows]
            return windows.clear_of(turn.blobs, windows.join(turn.windows, by_window), turn.language)

        def response() -> ExtractResponse:
            return ExtractResponse(model=self._name, extractions=[in_turn(turn) for turn in turns])

        return Job(self._batcher.submit(unread, keep), response)

    def clear_cache(self) -> int:
        """Drops results, and the words that were kept with their tokens. Gives the number of results."""
        self.words.forget()
        self._processor._tokenize_cached.cache_clear()
        return self._results.clear()

    def windows(self, text: str) -> list[windows.Window]:
        ids, firsts, starts, ends = self.words.tokenise(text)
        counts = map(operator.sub, [*firsts[1:], len(ids)], firsts)
        return list(windows.split(list(map(windows.Word, starts, ends, counts))))

    def _cut(self, text: str) -> _CutTurn:
        blobs = find_blobs(text)
        language = blanked(text, blobs)
        return _CutTurn(language, blobs, self.windows(language))

    def _make_prompts(self, ontology: Ontology) -> list[Prompt]:
        values = value_pass.narrowed_to_values(ontology) if self._settings.value_pass else None
        return [Prompt.of(each, self._processor) for each in (ontology, values) if each]

    def _rows(self, prompts: list[Prompt], piece: str) -> list[Row]:
        tokens = self.words.tokenise(self._processor._normalize_text(piece))
        wanted = prompts if len(prompts) > 1 and value_pass.could_hold_a_value(piece) else prompts[:1]
        return [Row(prompt, piece, tokens) for prompt in wanted]

    def _read(self, rows: list[Row]) -> list[Extraction]:
        metrics.BATCHES.inc()
        metrics.TOKENS.labels("prompt").inc(sum(len(row.prompt.ids) for row in rows))
        metrics.TOKENS.labels("text").inc(sum(len(row.tokens.ids) for row in rows))
        metrics.TOKENS.labels("padding").inc(len(rows) * max(map(len, rows)) - sum(map(len, rows)))
        return self.reader.read(rows)


def _load(checkpoint: Checkpoint) -> Any:
    try:
        return AutoExtractor.from_pretrained(str(checkpoint.folder))
    except (OSError, RuntimeError, ValueError) as error:
        raise ModelUnavailableError(
            f"{checkpoint.name} did not load ({error}); set HYGM_MODEL to a GLiNER2 checkpoint"
        ) from error
