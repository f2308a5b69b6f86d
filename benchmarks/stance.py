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

from hygm_procedures.api.spans import Span, Stance
from hygm_procedures.facts.clauses import clause_of
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.stance import judge
from hygm_procedures.ontology.types import RelationType


def judged(row: dict[str, str]) -> Stance:
    """Return the stance that the rules give to the fact in a row of stance.csv."""
    _, turns = sessions()[row["session"]]
    text = turns[int(row["turn"])]["text"]
    head = Span(label="", start=int(row["head_start"]), end=int(row["head_end"]))
    tail = Span(label="", start=int(row["tail_start"]), end=int(row["tail_end"]))
    return judge(clause_of(Sentences(text), head, tail), RelationType(label=row["relation"]))


def main() -> None:
    with Path(__file__).with_suffix(".csv").open() as file:
        pairs = Counter((row["stance"], judged(row)) for row in csv.DictReader(file))
    labelled = Counter(label for label, _ in pairs.elements())
    given = Counter(judgement for _, judgement in pairs.elements())
    right = {stance: pairs[stance, stance] for stance in get_args(Stance)}
    print(f"Stance: {sum(right.values())} of {pairs.total()} agree; calling all asserted gives {labelled['asserted']}")
    for stance, count in right.items():
        print(f"  {stance}: precision {count}/{given[stance]}, recall {count}/{labelled[stance]}")
    if sum(right.values()) <= labelled["asserted"]:
        raise SystemExit("The rules do no better than none.")


if __name__ == "__main__":
    main()
