"""The verifier: an entailment model that scores whether a sentence implies a fact."""

import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from hygm_procedures.api.sidecar_messages import Pair, Score, VerifyResponse
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar import metrics, priority
from hygm_sidecar.batching import Batcher
from hygm_sidecar.checkpoints import VERIFIER_ADVICE, Checkpoint, first_line, locate_verifier

MAX_TOKENS = 384
"""The most tokens in a premise and its hypothesis together."""
_CPU_BATCH_TOKENS = 768
_PADDING = 0.2
_CACHE_ENTRY_BYTES = 700


@dataclass(eq=False)
class _Row:
    """A pair as the model's inputs. `key` is its hash."""

    key: bytes
    inputs: Mapping[str, list[int]]

    def __len__(self) -> int:
        return len(self.inputs["input_ids"])


class _Labels(NamedTuple):
    """The model's outputs for entailment and for contradiction. A model with two labels has none for the latter."""

    entailment: int
    contradiction: int | None


@dataclass
class Job:
    """One request's pairs. Cancelling `done` drops those that still wait."""

    done: "Future[None]"
    keys: list[bytes]
    scores: dict[bytes, Score]
    model: str
    threshold: float

    def response(self) -> VerifyResponse:
        """Return the scores in the order of the pairs. The job must be done."""
        return VerifyResponse(
            model=self.model, threshold=self.threshold, scores=[self.scores[key] for key in self.keys]
        )


class EntailmentVerifier:
    """Scores pairs in batches that are filled from all waiting requests. Creating it loads the settings' model.

    Its cache keeps scores under a hash of their pairs, and no text.
    """

    def __init__(self, settings: Settings) -> None:
        from hygm_sidecar.hardware import DTYPES, choose_plan, use_threads

        plan = choose_plan(settings)
        checkpoint = locate_verifier(settings)
        self.name = checkpoint.name
        model, self._tokenizer = _load(checkpoint)
        self._labels = _labels_of(model.config.id2label, checkpoint.name)
        self._max_tokens = min(MAX_TOKENS, self._tokenizer.model_max_length)
        self._model = model.eval().to(plan.device, DTYPES[plan.precision])
        priority.add_pause_hooks(self._model)
        self._threshold = settings.verifier_threshold
        self._tokenizer_lock = threading.Lock()
        self._cache: LRUCache[bytes, Score] = LRUCache(int(settings.result_cache_mb * 1e6 / _CACHE_ENTRY_BYTES))
        self._cache_lock = threading.Lock()
        self._batcher: Batcher[_Row, Score] = Batcher(
            self._score,
            batch_tokens=max(plan.batch_tokens, _CPU_BATCH_TOKENS),
            queue_tokens=settings.queue_tokens,
            padding=max(plan.padding, _PADDING),
            concurrent_batches=plan.concurrent_batches,
            on_start=partial(use_threads, plan.threads),
            name="the verifier",
            queue_gauge=metrics.VERIFIER_QUEUED_TOKENS,
        )

    def submit(self, pairs: Sequence[Pair]) -> Job:
        """Queue the pairs that the cache lacks. Raise `SidecarBusyError` if the queue is full."""
        keys = [hashlib.sha256(json.dumps([pair.premise, pair.hypothesis]).encode()).digest() for pair in pairs]
        with self._cache_lock:
            cache = self._cache
            scores = {key: cache[key] for key in keys if key in cache}
        missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in scores}

        def on_score(row: _Row, score: Score) -> None:
            scores[row.key] = score
            # If the cache has been cleared since the request came, this is the old one, which nothing reads.
            with self._cache_lock:
                if cache.maxsize:
                    cache[row.key] = score

        done = self._batcher.submit([_Row(key, self._encode(pair)) for key, pair in missing.items()], on_score)
        metrics.VERIFIER_PAIRS.labels("model").inc(len(missing))
        metrics.VERIFIER_PAIRS.labels("cache").inc(len(pairs) - len(missing))
        return Job(done, keys, scores, self.name, self._threshold)

    def verify(self, pairs: Sequence[Pair]) -> VerifyResponse:
        """Return the pairs' scores, waiting for the model."""
        job = self.submit(pairs)
        job.done.result()
        return job.response()

    def clear_cache(self) -> int:
        """Drop every score, and return how many there were."""
        with self._cache_lock:
            count = len(self._cache)
            self._cache = LRUCache(self._cache.maxsize)
        return count

    def _encode(self, pair: Pair) -> Mapping[str, list[int]]:
        priority.pause_for_questions()
        # No token is anywhere near this long, so a huge text is cut before it costs any time.
        premise, hypothesis = pair.premise[: MAX_TOKENS * 20], pair.hypothesis[: MAX_TOKENS * 20]
        with self._tokenizer_lock:
            return dict(self._tokenizer(premise, hypothesis or " ", truncation=True, max_length=self._max_tokens))

    def _score(self, rows: list[_Row]) -> list[Score]:
        import torch

        with self._tokenizer_lock:
            inputs = self._tokenizer.pad([row.inputs for row in rows], return_tensors="pt")
        with metrics.VERIFIER_BATCH_SECONDS.time(), torch.inference_mode():
            probabilities = self._model(**inputs.to(self._model.device)).logits.float().softmax(-1).tolist()
        entailment, contradiction = self._labels
        return [
            Score(entailment=row[entailment], contradiction=0 if contradiction is None else row[contradiction])
            for row in probabilities
        ]


def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """Return the model and the tokenizer."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    def failure(cause: str) -> ModelUnavailableError:
        return ModelUnavailableError(f"the verifier {checkpoint.name} did not load ({cause}); {VERIFIER_ADVICE}")

    try:
        # A user's "</s>" stays text, and does not end the premise.
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder, split_special_tokens=True)
        model, report = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder, output_loading_info=True)
    except Exception as error:  # Damaged weights raise whatever their file format's library does.
        raise failure(first_line(error)) from None
    # transformers makes up whatever a folder lacks, and the scores would then be noise.
    if report["missing_keys"]:
        raise failure(f"it has no weights for {min(report['missing_keys'])}, so it is not an entailment model")
    if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):
        raise failure("its tokenizer's files are missing")
    return model, tokenizer


def _labels_of(labels_by_index: Mapping[int, str], name: str) -> _Labels:
    """Return which outputs are which. Their order differs from model to model, so it is never guessed."""
    indexes = {label.lower(): int(index) for index, label in labels_by_index.items()}
    if "entailment" not in indexes:
        raise ModelUnavailableError(
            f"{name} is not an entailment model, as its labels are {', '.join(list(indexes)[:5])}; "
            "set HYGM_VERIFIER to one that has the label `entailment`, or to `off`"
        )
    return _Labels(indexes["entailment"], indexes.get("contradiction"))
