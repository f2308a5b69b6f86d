"""A client for any OpenAI-compatible LLM endpoint.

The LLM extractor uses it, and so do the LLM proposer and `hygm corpus ingest`. So it needs only the `client` extra.
"""
