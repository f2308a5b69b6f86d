"""The rules for when a newer statement ends an older fact. Start with `timeline.py`.

`store/memory/superseding.py` applies them to the graph.
"""
