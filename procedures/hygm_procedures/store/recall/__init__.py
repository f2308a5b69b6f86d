"""Recall's index in the graph, and the rows that are read from it."""
