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

LLM_SECONDS = Summary("hygm_llm_seconds", "Windows that were sent to the LLM, and their time.")
LLM_SPANS = Counter("hygm_llm_spans", "Spans that the LLM quoted: placed, or not_in_text and dropped.", ["outcome"])

VERIFIER_REQUESTS = Counter("hygm_verifier_requests", "Verification requests, by how they ended.", ["outcome"])
VERIFIER_REQUEST_SECONDS = Histogram(
    "hygm_verifier_request_seconds", "The time to answer one.", buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
)
VERIFIER_PAIRS = Counter("hygm_verifier_pairs", "Pairs requested, by source: the model or the cache.", ["source"])
VERIFIER_BATCH_SECONDS = Summary("hygm_verifier_batch_seconds", "The verifier's batches, and their time.")
VERIFIER_QUEUED_TOKENS = Gauge("hygm_verifier_queued_tokens", "Tokens that wait for the verifier.")
