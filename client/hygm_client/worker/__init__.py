"""The worker: the process that takes jobs from the queue and does them. Start reading at `loop.py`."""
