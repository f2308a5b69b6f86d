"""Extraction with GLiNER2."""
