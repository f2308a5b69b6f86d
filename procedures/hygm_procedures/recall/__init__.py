"""Finds the passages of a user's turns that bear on a question. Nothing here touches a graph.

`passages` cuts turns into pieces, `block` indexes those, and `ranking` scores them. Start with `ranking`.
"""
