"""Measures how often `recall`, and each of its signals alone, finds the sessions that answer LongMemEval.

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

HAYSTACK_SIZE = 50
TOP_SESSIONS = 5
RANKERS: dict[str, Sequence[Literal["words", "meaning", "facts"]]] = {
    "recall": ("words", "meaning", "facts"),
    "BM25 alone": ("words",),
    "MiniLM alone": ("meaning",),
}


def haystack(question: dict[str, Any]) -> list[str]:
    """Return the ids of the question's own sessions, and of others that are drawn with its id as the seed.

    A recall that is limited to these sessions ranks them as if the user had no others.
    """
    own = question["haystack_session_ids"]
    others = sorted(sessions().keys() - own)
    drawn = random.Random(question["question_id"]).sample(others, HAYSTACK_SIZE - len(own))
    return [*own, *drawn]


def share_found(client: Client, question: dict[str, Any], ranker: str) -> float:
    """Return the share of the question's evidence sessions that are among the first five that recall returns."""
    rows = client.recall(
        "ada", question["question"], sessions=haystack(question), signals=RANKERS[ranker], limit=100, max_chars=10**6
    )
    assert not any(row.warnings for row in rows)
    evidence = set(question["answer_session_ids"])
    ranked = list(dict.fromkeys(row.session_id for row in rows))
    return len(evidence.intersection(ranked[:TOP_SESSIONS])) / len(evidence)


def main() -> None:
    model = with_a_model(Settings.from_env()).model
    with temp_servers.sidecar(model) as url, server(HYGM_SIDECAR_URL=url, HYGM_SKIP_ASSISTANT="true") as client:
        parsed = (Session.of(session_id, date, turns) for session_id, (date, turns) in sessions().items())
        list(bulk_load.load(client, "ada", parsed))
        for half, asked in (("tuning", questions()[::2]), ("held-out", questions()[1::2])):
            scores = {}
            for ranker in RANKERS:
                scores[ranker] = statistics.mean(share_found(client, question, ranker) for question in asked)
            shown = ", ".join(f"{name} {score:.3f}" for name, score in scores.items())
            print(f"recall@{TOP_SESSIONS} on the {len(asked)} {half} questions: {shown}", flush=True)
    best_alone = max(score for ranker, score in scores.items() if ranker != "recall")
    if scores["recall"] <= best_alone:
        raise SystemExit("On the held-out half, recall does not beat each signal alone.")


if __name__ == "__main__":
    main()
