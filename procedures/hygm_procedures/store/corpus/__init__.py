"""Writes podcast corpora to the graph, and reads them from it. The rules themselves are in `corpus/`."""
