"""What hygm and unstructured2graph write to one server, against public labels.

python benchmarks/accuracy.py --help
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import workloads
from contenders import Work, run_hygm, run_peer, stack

from hygm_client import Client
from hygm_client.local.models import with_a_model
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_procedures.ontology.sources import read, starting_catalog
from hygm_sidecar.checkpoints import locate

CONTENDERS = ("hygm", "peer")
DOMAINS = ("ont_1_movie", "ont_2_music", "ont_4_book", "ont_7_space")
WARM_UP = [{"role": "user", "text": "Hello."}]

# Every session has a user of its own. The peer's facts name their document, and it has one for each session.
_FACTS = {
    "hygm": "MATCH (head:Hygm)-[fact]->(tail:Hygm) WHERE fact.turn_id IS NOT NULL WITH *, head.user_id AS source",
    "peer": "MATCH (head)-[fact]->(tail) WHERE fact.chunk IS NOT NULL WITH *, fact.chunk AS source",
}


class Fact(NamedTuple):
    head: str
    relation: str
    tail: str


class Written(NamedTuple):
    """One contender's facts by user, and how many of its entities and facts do not conform."""

    facts: dict[str, set[Fact]]
    nonconformant: int


def plain(text: object) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(text).lower()))


def written(work: Work, url: str, uri: str, client: Client, device: str) -> dict[str, Written]:
    """By contender. It starts from an empty graph."""
    client.query("MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n")
    reports = {"hygm": run_hygm(work, url, client, callers=4), "peer": run_peer(work, device, uri)}
    documents = {
        row["text"]: row["hash"] for row in client.query("MATCH (c:Chunk) RETURN c.text AS text, c.hash AS hash")
    }
    found = {name: Written(defaultdict(set), each.nonconformant) for name, each in reports.items()}
    for name, match in _FACTS.items():
        by_source = defaultdict(set)
        for row in client.query(f"{match} RETURN source, [head.text, type(fact), tail.text] AS fact"):
            by_source[row["source"]].add(Fact(*(plain(each or "user") for each in row["fact"])))
        for user, turns in work.sessions:
            source = user if name == "hygm" else documents["".join(f"{turn['text']}\n" for turn in turns)]
            found[name].facts[user] |= by_source[source]
    return found


def sentences(domain: str, most: int) -> Iterator[tuple[str, str, set[Fact]]]:
    """Spread over the file, which is ordered by relation."""
    lines = workloads.public(f"text2kgbench/{domain}_ground_truth.jsonl").read_text(encoding="utf-8").splitlines()
    for each in map(json.loads, lines[:: max(1, len(lines) // most)][:most]):
        gold = {Fact(plain(one["sub"]), plain(one["rel"]), plain(one["obj"])) for one in each["triples"]}
        yield each["id"], each["sent"], gold


def questions() -> Iterator[tuple[str, str, list[workloads.Turns]]]:
    """Those whose answer is spelled out in their evidence turns, which are all that is read."""
    with gzip.open(workloads.public("longmemeval/oracle.jsonl.gz"), "rt", encoding="utf-8") as lines:
        for each in map(json.loads, lines):
            sessions = [
                turns
                for session in each["haystack_sessions"]
                if (
                    turns := [{"role": one["role"], "text": one["content"]} for one in session if one.get("has_answer")]
                )
            ]
            if any(f" {plain(each['answer'])} " in f" {plain(text)} " for text in workloads.texts(sessions)):
                yield each["question_id"], plain(each["answer"]), sessions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a hub name, a folder or stand-in; the default is HYGM_MODEL")
    parser.add_argument("--sentences", type=int, default=100, help="from each Text2KGBench domain")
    parser.add_argument("--questions", type=int, default=500, help="from LongMemEval")
    options = parser.parse_args()
    model = locate(with_a_model(Settings.from_env(model=options.model)))

    with stack(model.folder, {"HYGM_RECALL_INDEX": "false"}) as (url, uri, client):
        device = Sidecar(Settings.from_env(sidecar_url=url)).info().device
        counts, flagged = {name: Counter[str]() for name in CONTENDERS}, Counter[str]()
        for domain in DOMAINS:
            ontology = read(workloads.public(f"text2kgbench/{domain}.ttl").read_text(encoding="utf-8")).model
            labelled = list(sentences(domain, options.sentences))
            sessions = [(user, [{"role": "user", "text": text}]) for user, text, _ in labelled]
            work = Work(model.folder, ontology, sessions, WARM_UP)
            for name, (facts, nonconformant) in written(work, url, uri, client, device).items():
                flagged[name] += nonconformant
                for user, _, gold in labelled:
                    counts[name].update(
                        sentences=1, gold=len(gold), found=len(facts[user]), right=len(gold & facts[user])
                    )
        for name, each in counts.items():
            print(
                f"Text2KGBench, {each['sentences']} sentences, {name}: "
                f"precision {each['right'] / max(1, each['found']):.3f} of {each['found']} facts, "
                f"recall {each['right'] / each['gold']:.3f} of {each['gold']}",
                flush=True,
            )

        asked = list(islice(questions(), options.questions))
        sessions = [(user, turns) for user, _, evidence in asked for turns in evidence]
        work = Work(model.folder, starting_catalog("longmemeval").active, sessions, WARM_UP)
        for name, (facts, nonconformant) in written(work, url, uri, client, device).items():
            flagged[name] += nonconformant
            ends = {user: {end for fact in facts[user] for end in (fact.head, fact.tail)} for user, _, _ in asked}
            answered = sum(answer in ends[user] for user, answer, _ in asked)
            print(f"LongMemEval, {name}: the answer is the end of a fact for {answered} of {len(asked)} questions")
    caveat = " It is the stand-in: these figures say nothing about the default model." * (model.name == STAND_IN)
    print(f"Model: {model.name}.{caveat}")
    if flagged.total():
        shown = ", ".join(f"{name} {count}" for name, count in flagged.items())
        raise SystemExit(f"Entities and facts that do not conform to their ontology: {shown}")


if __name__ == "__main__":
    main()
