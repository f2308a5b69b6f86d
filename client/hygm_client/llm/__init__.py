"""A client for any OpenAI-compatible LLM endpoint. The LLM proposer and `hygm corpus ingest` use it."""
