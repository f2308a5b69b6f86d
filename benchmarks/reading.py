"""Measures the memory that reading a large ChatGPT export takes.

python benchmarks/reading.py [MEGABYTES]
"""

import json
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hygm_client.readers import Reading

MAX_MEGABYTES = 300
TURNS = 20


def conversation(number: int) -> str:
    """Return one conversation of the export, as JSON."""

    def node(turn: int) -> dict[str, object]:
        content = {"content_type": "text", "parts": [f"Turn {turn} of {number}. " + "Some words follow. " * 100]}
        author = {"role": "assistant" if turn % 2 else "user"}
        return {"parent": str(turn - 1), "message": {"id": str(turn), "author": author, "content": content}}

    return json.dumps({"id": number, "mapping": {turn: node(turn) for turn in range(TURNS)}})


def main(megabytes: str = "500") -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "conversations.json"
        written = 0
        with path.open("w") as file:
            while file.tell() < int(megabytes) * 1e6:
                file.write(("," if written else "[") + conversation(written))
                written += 1
            file.write("]")
        start = time.perf_counter()
        assert sum(len(session.turns) for session in Reading(path).sessions(sys.exit)) == written * TURNS
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{megabytes} MB took {time.perf_counter() - start:.0f} s and {peak:.0f} MB (at most {MAX_MEGABYTES})")
    if peak > MAX_MEGABYTES:
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
