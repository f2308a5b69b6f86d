"""Asking an OpenAI-compatible endpoint."""
