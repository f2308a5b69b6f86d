"""The tuned path against GLiNER2's own code in fp32, on the same windows: what they find, and the time to decode.

python benchmarks/agreement.py [MODEL] [SESSIONS]
"""

import sys
import time
from collections.abc import Iterator

import full_size
import workloads
from prometheus_client import REGISTRY

from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_procedures.ontology.sources import starting_catalog
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.checkpoints import Checkpoint
from hygm_sidecar.extractors.gliner2.engine import Engine

LEAST_F1 = 0.97
MOST_DECODING_MS = 10

Found = set[tuple[object, ...]]


def spent() -> list[float]:
    sums = (REGISTRY.get_sample_value("hygm_stage_seconds_sum", {"stage": stage}) for stage in ("score", "decode"))
    return [each or 0 for each in sums]


def read(engine: Engine, ontology: Ontology, windows: list[str]) -> tuple[Found, Found, list[float]]:
    """Mentions, facts, and milliseconds a window: in all, to score spans, and to decode."""
    engine.extract(ontology, windows[:2])
    before = [time.perf_counter(), *spent()]
    extractions = engine.extract(ontology, windows).extractions
    taken = [
        1000 * (now - then) / len(windows) for now, then in zip([time.perf_counter(), *spent()], before, strict=True)
    ]
    mentions: Found = set()
    facts: Found = set()
    for number, each in enumerate(extractions):
        spans = [(number, span.label, span.start, span.end) for span in each.entities]
        mentions.update(spans)
        facts.update((spans[one.head], one.label, spans[one.tail]) for one in each.relations)
    return mentions, facts, taken


def f1(ours: Found, theirs: Found) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def ontologies() -> dict[str, Ontology]:
    large = workloads.grown(40, 60)
    unbound = tuple(each.replace(start_labels=(), end_labels=()) for each in large.relation_types)
    return {
        "default": starting_catalog("default").active,
        "40 + 60 types": large,
        "40 + 60 types, any ends": large.replace(relation_types=unbound),
    }


def shortfalls(checkpoint: Checkpoint, sessions: int, trained: bool) -> Iterator[str]:
    def engine(**settings: object) -> Engine:
        return Engine(checkpoint, Settings.from_env(result_cache_mb=0, value_pass=False, **settings))

    stock, exact, usual = engine(tuned=False), engine(precision="fp32"), engine()
    windows = [text[a:b] for text in workloads.texts(workloads.sessions()[:sessions]) for a, b in usual.windows(text)]
    for name, ontology in ontologies().items():
        mentions, facts, (total, _, _) = read(stock, ontology, windows)
        print(f"{name}: {len(windows)} windows, {len(mentions)} mentions, {len(facts)} facts")
        print(f"  GLiNER2, fp32: {total:.0f} ms a window")
        for tuned in (exact, usual):
            *ours, (total, scoring, decoding) = read(tuned, ontology, windows)
            scores, precision = list(map(f1, ours, (mentions, facts))), tuned.info().precision
            print(
                f"  tuned, {precision}: {total:.0f} ms a window, {scoring:.1f} to score spans, "
                f"{decoding:.1f} to decode; F1 {scores[0]:.3f} on mentions, {scores[1]:.3f} on facts",
                flush=True,
            )
            if min(scores) < (1 if tuned is exact else LEAST_F1 * trained):
                yield f"{name}: {precision} disagrees"
            if decoding > MOST_DECODING_MS:
                yield f"{name}: decoding takes over {MOST_DECODING_MS} ms"


def main(model: str = STAND_IN, sessions: str = "12") -> None:
    """Random weights leave many scores near the threshold, so only their fp32 results are held to agree."""
    with full_size.checkpoint(model, workloads.grown(40, 60), workloads.texts(workloads.sessions())) as checkpoint:
        failed = list(shortfalls(checkpoint, int(sessions), trained=model != full_size.NAME))
    sys.exit("; ".join(failed) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
