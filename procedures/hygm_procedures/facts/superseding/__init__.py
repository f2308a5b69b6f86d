"""When a newer statement ends an older fact. `store/memory/superseding.py` applies this to the graph."""
