"""Finds the passages of a user's turns that bear on a question. Nothing here touches a graph.

`passages` cuts turns into pieces, `block_builder` indexes some turns as a `block`, and `index` joins a user's blocks.
`ranking` scores them against a `question`, and `borrowing` adds their context. Start with `ranking`.
"""
