"""Runs unstructured2graph on a piece of work. It runs in the peer's own environment, and imports nothing of ours.

.peer/bin/python -P benchmarks/peer.py WORK.json REPORT.json
"""

import asyncio
import json
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from gliner2 import AutoExtractor
from memgraph_toolbox.api.memgraph import Memgraph
from unstructured2graph import Chunk, Document, Segment, from_documents, load_ontology, ontology_report
from unstructured2graph.gliner2_backend import GLiNER2Backend


class Clock:
    """Adds up the time in some of the peer's methods, and the tokens that its encoder reads."""

    def __init__(self, model: Any) -> None:
        self.totals: Counter[str] = Counter()
        self._on_gpu = next(model.parameters()).is_cuda
        self.watch(model.processor, "collate_fn_inference", "tokenise")
        self.watch(model.encoder, "forward", "encode")
        self.watch(model.boundary_head, "forward", "score")
        model.encoder.register_forward_pre_hook(self._count_tokens, with_kwargs=True)

    def _count_tokens(self, _encoder: Any, _arguments: Any, inputs: dict[str, Any]) -> None:
        self.totals["tokens"] += inputs["input_ids"].numel()

    def watch(self, owner: Any, name: str, stage: str) -> None:
        """Replace the owner's method with one that adds its time to the stage's total."""
        method: Callable[..., Any] = getattr(owner, name)

        def timed(*arguments: Any, **options: Any) -> Any:
            start = time.perf_counter()
            result = method(*arguments, **options)
            if self._on_gpu:
                torch.cuda.synchronize()
            self.totals[stage] += time.perf_counter() - start  # type: ignore[assignment]
            return result

        setattr(owner, name, timed)


def as_document(user: str, turns: list[dict[str, str]]) -> Any:
    """Return a session as one document, with a segment for each turn."""
    text = ""
    segments = []
    for number, turn in enumerate(turns):
        segments.append(Segment(len(text), len(text) + len(turn["text"]), turn["role"], source_id=str(number)))
        text += turn["text"] + "\n"
    return Document(text, tuple(segments), user)


def main(work_file: str, report_file: str) -> None:
    work = json.loads(Path(work_file).read_text())
    model = AutoExtractor.from_pretrained(work["model"]).to(work["device"])
    ontology = load_ontology(work["ontology"])
    backend = GLiNER2Backend(model=model, ontology=ontology)
    clock = Clock(model)
    clock.watch(backend, "_extract_sync", "extract")
    database = Memgraph(work["uri"], "", "") if work["uri"] else None

    def ingest(user: str, turns: list[dict[str, str]]) -> Counter[str]:
        document = as_document(user, turns)
        if not database:
            found = backend._extract_sync(Chunk(document.text, "", document.segments, user))
            return Counter(mentions=len(found.mentions), facts=len(found.relations))
        mentions_before = backend.stats.mentions
        facts_before = backend.stats.relations_written
        database.query("MERGE (:User {user_id: $user})", {"user": user})
        asyncio.run(from_documents([document], database, backend, enforce_ontology=True, ontology=ontology))
        return Counter(
            mentions=backend.stats.mentions - mentions_before, facts=backend.stats.relations_written - facts_before
        )

    ingest("warm-up", work["warm_up"])
    clock.totals.clear()
    start = time.perf_counter()
    found = sum((ingest(user, turns) for user, turns in work["sessions"]), Counter[str]())
    seconds = time.perf_counter() - start

    totals = clock.totals
    stages = {stage: totals[stage] for stage in ("tokenise", "encode", "score")}
    nonconformant = 0
    if database:
        checked = ontology_report(database, backend.workspace_label, ontology)
        nonconformant = checked.nonconformant_entities + checked.nonconformant_relations
    report = {
        "seconds": seconds,
        "stages": stages | {"decode": totals["extract"] - sum(stages.values()), "rest": seconds - totals["extract"]},
        "tokens": totals["tokens"],
        "precision": {torch.float32: "fp32", torch.float16: "fp16", torch.bfloat16: "bf16"}[model.encoder.dtype],
        "peak_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024,
        "mentions": found["mentions"],
        "facts": found["facts"],
        "nonconformant": nonconformant,
    }
    Path(report_file).write_text(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
