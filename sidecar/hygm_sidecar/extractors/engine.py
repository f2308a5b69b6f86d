"""What the sidecar's routes need of an extractor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from hygm_procedures.api.sidecar_messages import ExtractResponse, ModelInfo
from hygm_procedures.ontology.types import Ontology


class Job(NamedTuple):
    """A request in the queue. Cancel `done` to abandon it, or wait for it and then call `response`."""

    done: "Future[None]"
    response: Callable[[], ExtractResponse]


class ExtractionEngine(Protocol):
    """A model with its queue and its result cache. Any thread may call it."""

    def info(self) -> ModelInfo: ...

    def submit(self, ontology: Ontology, texts: Sequence[str]) -> Job: ...

    def clear_cache(self) -> int: ...
