"""Helpers that run a worker, in this process or in one of its own."""

import os
import subprocess
import sys
import time

from hygm_client.worker.loop import Worker
from hygm_procedures.core.settings import Settings


def worker(client, sidecar, **settings):
    return Worker(client, Settings(sidecar_url=sidecar.url, **settings))


def drain(client, sidecar, **settings):
    """Do jobs until none can be claimed. A job that failed is tried again at once, without its backoff."""
    working = worker(client, sidecar, **settings)
    while working.step():
        client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")


def spawn(*arguments, **environment):
    """Start the `hygm` command in the background, and return its process."""
    return subprocess.Popen([sys.executable, "-m", "hygm_client", *map(str, arguments)], env=os.environ | environment)


def eventually(condition, seconds=120):
    """Wait until the condition holds, or fail."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"the condition was still false after {seconds} seconds"
        time.sleep(0.05)
