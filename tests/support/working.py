"""Workers, in this process or their own."""

import os
import subprocess
import sys
import time

from hygm_client.worker.loop import Worker
from hygm_procedures.core.settings import Settings


def worker(client, sidecar, **settings):
    return Worker(client, Settings(sidecar_url=sidecar.url, **settings))


def drain(client, sidecar, **settings):
    """Works until nothing can be claimed, without waiting out any backoff."""
    working = worker(client, sidecar, **settings)
    while working.step():
        client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")


def spawn(*arguments, **environment):
    return subprocess.Popen([sys.executable, "-m", "hygm_client", *map(str, arguments)], env=os.environ | environment)


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
