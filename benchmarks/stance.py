"""Measures how often the stance rules agree with model-labelled facts in real chat.

python benchmarks/stance.py

stance.csv points at one fact in each of some users' sentences of LongMemEval. With its sessions sorted by id and cut
into blocks of 25, the rules were written from the even blocks, and these sentences come from the odd ones.
"""

import csv
from collections import Counter
from pathlib import Path
from typing import get_args

from questions import sessions

from hygm_procedures.api.spans import Extraction, Relation, Span, Stance
from hygm_procedures.core.settings import Settings
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.verification import verify
from hygm_procedures.ontology.sources import starting_catalog
from hygm_sidecar.verification import EntailmentVerifier

MIN_AGREEING = 220


def judged(row: dict[str, str]) -> tuple[TurnText, Extraction]:
    """Return the row's turn, and its one relation as the rules judge it."""
    _, turns = sessions()[row["session"]]
    turn = TurnText(turns[int(row["turn"])]["text"], starting_catalog("default").active)
    head = Span(label="User", start=int(row["head_start"]), end=int(row["head_end"]))
    tail = Span(label="", start=int(row["tail_start"]), end=int(row["tail_end"]))
    extraction = Extraction(entities=(head, tail), relations=(Relation(label=row["relation"], head=0, tail=1),))
    return turn, judge_by_rules(turn, extraction)


def show(name: str, rows: list[dict[str, str]], extractions: list[Extraction]) -> int:
    """Print how well the stances agree with the labels, and return how many do."""
    labelled = Counter(row["stance"] for row in rows)
    given = Counter(extraction.relations[0].stance for extraction in extractions)
    right = Counter(
        row["stance"]
        for row, extraction in zip(rows, extractions, strict=True)
        if extraction.relations[0].stance == row["stance"]
    )
    print(f"Stance, {name}: {right.total()} of {len(rows)} agree; calling all asserted gives {labelled['asserted']}")
    for stance in get_args(Stance):
        print(f"  {stance}: precision {right[stance]}/{given[stance]}, recall {right[stance]}/{labelled[stance]}")
    return right.total()


def main() -> None:
    with Path(__file__).with_suffix(".csv").open() as file:
        rows = list(csv.DictReader(file))
    turns = [judged(row) for row in rows]
    by_rules = show("by the rules", rows, [extraction for _, extraction in turns])
    verified = verify(turns, EntailmentVerifier(Settings.from_env()))
    with_verifier = show("with the verifier", rows, verified)
    kept = Counter(
        row["stance"] for row, extraction in zip(rows, verified, strict=True) if not extraction.relations[0].refused
    )
    print(f"  kept, by label: {dict(kept)}")
    if min(by_rules, with_verifier) < MIN_AGREEING:
        raise SystemExit(f"The first release's rules agreed on {MIN_AGREEING}.")


if __name__ == "__main__":
    main()
