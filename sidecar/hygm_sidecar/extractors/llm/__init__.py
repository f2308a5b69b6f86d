"""Extraction with an LLM at an OpenAI-compatible endpoint, for `HYGM_MODEL=llm`. Start at `engine.py`.

The engine cuts a turn into windows, and sends each in a request of its own, after the ontology's `prompt`. The LLM
answers in quotes, and `placement` turns those into spans. Nothing that it says is trusted.
"""
