"""Extraction with GLiNER2. Start at `engine.py`.

The engine cuts a turn into `windows`, puts one of its `prompts` before each, and queues these rows for a reader:
ours in `tuned/`, or GLiNER2's own code in `stock.py`. It then merges in the `value_pass`, and joins the windows.
"""
