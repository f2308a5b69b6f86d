"""How many of the references that hygm resolves are right, and how many of the possible ones it resolves.

python benchmarks/references.py [--half tuning]

references.csv points at the mentions of people and pets in LongMemEval's user turns and in LoCoMo. They are
model-labelled with who is meant, and stand in for the extractor's spans. Each "he" or "she" is scored, and so is a
first name or a surname after its full name. The rules were tuned on one half, and this reports the other. It needs
the verifier, and no extractor.
"""

import argparse
import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from claims import InProcessSidecar
from questions import sessions
from workloads import public_file

from hygm_client.local.local_memory import LocalMemory
from hygm_procedures import calls
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import Settings
from hygm_procedures.facts.identity import Identity, name_of

MIN_PRECISION = 0.90
MIN_RECALL = 0.60


class Mention(NamedTuple):
    """One labelled mention. Those of a session that have the same `entity` are one person or pet."""

    turn: int
    start: int
    end: int
    kind: str
    entity: str
    scored: bool


class Outcome(NamedTuple):
    """What became of one scored mention. It is `possible` if its person was named or described before it."""

    possible: bool
    linked: bool
    right: bool


@cache
def locomo() -> list[dict[str, Any]]:
    with gzip.open(public_file("locomo.json.gz"), "rt", encoding="utf-8") as file:
        conversations: list[dict[str, Any]] = json.load(file)
    return conversations


def read_mentions(half: str) -> dict[tuple[str, str], list[Mention]]:
    """Return the mentions of one half in order, by source and session."""
    mentions = defaultdict(list)
    with Path(__file__).with_suffix(".csv").open() as file:
        for row in csv.DictReader(file):
            if row["half"] == half:
                place = int(row["turn"]), int(row["start"]), int(row["end"])
                mention = Mention(*place, row["kind"], row["entity"], row["scored"] == "1")
                mentions[row["source"], row["session"]].append(mention)
    return {session: sorted(its_mentions) for session, its_mentions in mentions.items()}


def turns_with_spans(source: str, session: str, mentions: list[Mention]) -> list[dict[str, Any]]:
    """Return a session's turns, each with its mentions as spans. A pet is typed as a person, like its pronouns."""
    turns: list[dict[str, Any]]
    if source == "locomo":
        conversation, key = session.split(":")
        messages = locomo()[int(conversation)]["conversation"][key]
        turns = [{"speaker": message["speaker"], "text": message["text"]} for message in messages]
    else:
        turns = list(sessions()[session][1])
    turns = [turn | {"id": number, "entities": []} for number, turn in enumerate(turns)]
    for mention in mentions:
        turns[mention.turn]["entities"].append({"label": "Person", "start": mention.start, "end": mention.end})
    return turns


def outcomes(turns: list[dict[str, Any]], mentions: list[Mention], sidecar: Sidecar, verify: bool) -> Iterator[Outcome]:
    """Ingest a session, and yield the outcome of each scored mention.

    A link is right if it joins a name or a description of the same person. Joining none counts as wrong.
    """
    memory = LocalMemory(Settings(recall_index=False), sidecar)
    memory.call(calls.ingest.ingest, "session", turns, {"verify": verify})
    built = sorted(memory.turns(), key=lambda turn_and_facts: turn_and_facts[0].position)
    referents = [referent for _, turn_facts in built for referent in turn_facts.referents]
    people_by_referent: dict[Identity | None, set[str]] = defaultdict(set)
    for mention, referent in zip(mentions, referents, strict=True):
        if not mention.scored:
            people_by_referent[referent].add(mention.entity)

    introduced = set()
    for mention, referent in zip(mentions, referents, strict=True):
        if mention.scored:
            words = turns[mention.turn]["text"][mention.start : mention.end]
            linked = referent is not None and referent.name != name_of(words)
            yield Outcome(
                mention.entity in introduced, linked, linked and mention.entity in people_by_referent[referent]
            )
        if mention.kind != "pronoun":
            introduced.add(mention.entity)


def show(name: str, results: list[Outcome]) -> bool:
    """Print the precision and the recall, and return whether both reach their targets."""
    possible, linked, right = map(sum, zip(*results, strict=True))
    precision, recall = right / max(1, linked), right / possible
    counts = f"{right} right, {linked} made, {possible} possible"
    print(f"  {name:<22} precision {precision:.3f}, recall {recall:.3f} ({counts})")
    return precision >= MIN_PRECISION and recall >= MIN_RECALL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["held-out", "tuning"], default="held-out")
    half = parser.parse_args().half
    sidecar = InProcessSidecar(Settings.from_env())
    by_rules: list[Outcome] = []
    by_source: dict[str, list[Outcome]] = defaultdict(list)
    for (source, session), mentions in read_mentions(half).items():
        turns = turns_with_spans(source, session, mentions)
        by_rules += outcomes(turns, mentions, sidecar, verify=False)
        by_source[source] += outcomes(turns, mentions, sidecar, verify=True)
    print(f"References, {half} half: {len(by_rules)}. Verifier: {sidecar.verifier.name}")
    show("The rules alone", by_rules)
    for source, results in by_source.items():
        show(f"Only {source}", results)
    if not show("With the verifier", [outcome for results in by_source.values() for outcome in results]):
        raise SystemExit(f"The targets are a precision of {MIN_PRECISION} and a recall of {MIN_RECALL}.")


if __name__ == "__main__":
    main()
