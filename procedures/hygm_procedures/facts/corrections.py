"""A user's merges and splits of entities. They apply to each mention in the order in which they were made."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hygm_procedures.api.corrections import Correction
from hygm_procedures.facts.identity import Identity, identify
from hygm_procedures.ontology.vocabulary import Vocabulary


class Step(NamedTuple):
    number: int
    source: Identity
    target: Identity
    sessions: tuple[str, ...] | None


class Corrections:
    def __init__(self, made: Sequence[Correction], vocabulary: Vocabulary) -> None:
        self.made = list(made)
        self.steps = [
            Step(number, identify(each.source, vocabulary), identify(each.target, vocabulary), each.sessions)
            for number, each in enumerate(made)
        ]
        self._from: dict[Identity, list[Step]] = defaultdict(list)
        for step in self.steps:
            # A rollback can part two types again, and then a merge across them waits.
            if step.source.label == step.target.label:
                self._from[step.source].append(step)

    def apply(self, identity: Identity, session: str) -> tuple[Identity, list[int]]:
        """The corrected identity, and the numbers of the corrections that led to it."""
        applied = [-1]
        while step := next(
            (
                each
                for each in self._from.get(identity, ())
                if each.number > applied[-1] and (each.sessions is None or session in each.sessions)
            ),
            None,
        ):
            identity = step.target
            applied.append(step.number)
        return identity, applied[1:]

    def outcomes(self, steps: Iterable[Step]) -> set[Identity]:
        """Every identity that a mention can end with after one of these steps."""
        reached = {step.target for step in steps}
        for step in self.steps:
            if step.source in reached:
                reached.add(step.target)
        return reached

    def next_part(self) -> int:
        return 1 + max((end.part for each in self.made for end in (each.source, each.target)), default=0)
