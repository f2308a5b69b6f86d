"""How often `recall` finds the sessions that answer LongMemEval's questions, beside each of its signals alone.

python benchmarks/recall.py
"""

import random
import statistics
from collections.abc import Sequence
from typing import Any, Literal

from harness import server
from questions import questions, sessions

from hygm_client import Client
from hygm_client.local import temp_servers
from hygm_client.local.models import with_a_model
from hygm_client.readers import Session, bulk_load
from hygm_procedures.core.settings import Settings

HAYSTACK, TOP = 50, 5
RANKERS: dict[str, Sequence[Literal["words", "meaning", "facts"]]] = {
    "recall": ("words", "meaning", "facts"),
    "BM25 alone": ("words",),
    "MiniLM alone": ("meaning",),
}


def haystack(question: dict[str, Any]) -> list[str]:
    """Its own sessions, and others drawn by its id. A scope ranks as if the user had no other."""
    own = question["haystack_session_ids"]
    return [*own, *random.Random(question["question_id"]).sample(sorted(sessions().keys() - own), HAYSTACK - len(own))]


def found(client: Client, question: dict[str, Any], ranker: str) -> float:
    """The share of its evidence sessions among the first five sessions in the rows."""
    rows = client.recall(
        "ada", question["question"], sessions=haystack(question), signals=RANKERS[ranker], limit=100, max_chars=10**6
    )
    assert not any(row.warnings for row in rows)
    evidence = set(question["answer_session_ids"])
    return len(evidence.intersection(list(dict.fromkeys(row.session_id for row in rows))[:TOP])) / len(evidence)


def main() -> None:
    model = with_a_model(Settings.from_env()).model
    with temp_servers.sidecar(model) as url, server(HYGM_SIDECAR_URL=url, HYGM_SKIP_ASSISTANT="true") as client:
        list(bulk_load.load(client, "ada", (Session.of(key, *each) for key, each in sessions().items())))
        for half, own in (("tuning", questions()[::2]), ("held-out", questions()[1::2])):
            scores = {name: statistics.mean(found(client, each, name) for each in own) for name in RANKERS}
            shown = ", ".join(f"{name} {score:.3f}" for name, score in scores.items())
            print(f"recall@{TOP} on the {len(own)} {half} questions: {shown}", flush=True)
    if scores.pop("recall") <= max(scores.values()):
        raise SystemExit("On the held-out half, recall does not beat each signal alone.")


if __name__ == "__main__":
    main()
