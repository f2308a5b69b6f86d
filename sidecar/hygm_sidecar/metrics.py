"""The sidecar's Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram, Summary

REQUESTS = Counter("hygm_requests", "Extraction requests, by how they ended.", ["outcome"])
REQUEST_SECONDS = Histogram(
    "hygm_request_seconds", "The time to answer a request.", buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
)
QUESTION_SECONDS = Histogram(
    "hygm_question_seconds", "The time to answer a question's request.", buckets=(0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
)
WINDOWS = Counter(
    "hygm_windows", "Windows requested, by pass and by source: the model or the cache.", ["reading", "source"]
)
BATCHES = Counter("hygm_batches", "Batches that the model has read.")
TOKENS = Counter("hygm_tokens", "Tokens in those batches: prompt, text or padding.", ["kind"])
QUEUED_TOKENS = Gauge("hygm_queued_tokens", "Tokens that wait for the model.")
STAGE_SECONDS = Summary("hygm_stage_seconds", "Time spent to tokenise, encode, score and decode.", ["stage"])
