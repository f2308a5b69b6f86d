"""Compares the facts that hygm and unstructured2graph write to one server with public labels.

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
_MATCH_FACTS = {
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


def normalise(text: object) -> str:
    """Return the text's words in lowercase, without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", str(text).lower()))


def run_contenders(work: Work, url: str, uri: str, client: Client, device: str) -> dict[str, Written]:
    """Empty the graph, run both contenders on the work, and return what each one wrote, by its name."""
    client.query("MATCH (n) WHERE NOT n:HygmSetup DETACH DELETE n")
    reports = {"hygm": run_hygm(work, url, client, callers=4), "peer": run_peer(work, device, uri)}
    chunks = client.query("MATCH (c:Chunk) RETURN c.text AS text, c.hash AS hash")
    hash_by_text = {chunk["text"]: chunk["hash"] for chunk in chunks}

    written = {}
    for name, match in _MATCH_FACTS.items():
        facts_by_source = defaultdict(set)
        for row in client.query(f"{match} RETURN source, [head.text, type(fact), tail.text] AS fact"):
            head, relation, tail = (normalise(text or "user") for text in row["fact"])
            facts_by_source[row["source"]].add(Fact(head, relation, tail))

        facts_by_user: dict[str, set[Fact]] = defaultdict(set)
        for user, turns in work.sessions:
            if name == "hygm":
                source = user
            else:
                document = "".join(f"{turn['text']}\n" for turn in turns)
                source = hash_by_text[document]
            facts_by_user[user] |= facts_by_source[source]
        written[name] = Written(facts_by_user, reports[name].nonconformant)
    return written


def sentences(domain: str, limit: int) -> Iterator[tuple[str, str, set[Fact]]]:
    """Yield each sentence's id, text and gold facts. The sample is spread out, as the file is ordered by relation."""
    path = workloads.public_file(f"text2kgbench/{domain}_ground_truth.jsonl")
    lines = path.read_text(encoding="utf-8").splitlines()
    step = max(1, len(lines) // limit)
    for line in lines[::step][:limit]:
        sentence = json.loads(line)
        gold = {
            Fact(normalise(triple["sub"]), normalise(triple["rel"]), normalise(triple["obj"]))
            for triple in sentence["triples"]
        }
        yield sentence["id"], sentence["sent"], gold


def questions() -> Iterator[tuple[str, str, list[workloads.Turns]]]:
    """Yield the id, answer and evidence turns of each question whose answer is spelled out in those turns."""
    with gzip.open(workloads.public_file("longmemeval/oracle.jsonl.gz"), "rt", encoding="utf-8") as lines:
        for line in lines:
            question = json.loads(line)
            answer = normalise(question["answer"])
            evidence = []
            for session in question["haystack_sessions"]:
                turns = [{"role": turn["role"], "text": turn["content"]} for turn in session if turn.get("has_answer")]
                if turns:
                    evidence.append(turns)
            if any(f" {answer} " in f" {normalise(text)} " for text in workloads.texts(evidence)):
                yield question["question_id"], answer, evidence


def is_end_of_a_fact(answer: str, facts: set[Fact]) -> bool:
    return any(answer in (fact.head, fact.tail) for fact in facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a hub name, a folder or stand-in; the default is HYGM_MODEL")
    parser.add_argument("--sentences", type=int, default=100, help="from each Text2KGBench domain")
    parser.add_argument("--questions", type=int, default=500, help="from LongMemEval")
    options = parser.parse_args()
    model = locate(with_a_model(Settings.from_env(model=options.model)))

    with stack(model.folder, {"HYGM_RECALL_INDEX": "false"}) as (url, uri, client):
        device = Sidecar(Settings.from_env(sidecar_url=url)).info().device
        counts = {name: Counter[str]() for name in CONTENDERS}
        flagged = Counter[str]()
        for domain in DOMAINS:
            ontology = read(workloads.public_file(f"text2kgbench/{domain}.ttl").read_text(encoding="utf-8")).model
            labelled = list(sentences(domain, options.sentences))
            sessions = [(user, [{"role": "user", "text": text}]) for user, text, _ in labelled]
            work = Work(model.folder, ontology, sessions, WARM_UP)
            for name, (facts, nonconformant) in run_contenders(work, url, uri, client, device).items():
                flagged[name] += nonconformant
                for user, _, gold in labelled:
                    counts[name].update(
                        sentences=1, gold=len(gold), found=len(facts[user]), right=len(gold & facts[user])
                    )
        for name, count in counts.items():
            precision = count["right"] / max(1, count["found"])
            recall = count["right"] / count["gold"]
            print(
                f"Text2KGBench, {count['sentences']} sentences, {name}: "
                f"precision {precision:.3f} of {count['found']} facts, recall {recall:.3f} of {count['gold']}",
                flush=True,
            )

        asked = list(islice(questions(), options.questions))
        sessions = [(user, turns) for user, _, evidence in asked for turns in evidence]
        work = Work(model.folder, starting_catalog("longmemeval").active, sessions, WARM_UP)
        for name, (facts, nonconformant) in run_contenders(work, url, uri, client, device).items():
            flagged[name] += nonconformant
            answered = sum(is_end_of_a_fact(answer, facts[user]) for user, answer, _ in asked)
            print(f"LongMemEval, {name}: the answer is the end of a fact for {answered} of {len(asked)} questions")
    if model.name == STAND_IN:
        print(f"Model: {model.name}. It is the stand-in: these figures say nothing about the default model.")
    else:
        print(f"Model: {model.name}.")
    if flagged.total():
        shown = ", ".join(f"{name} {count}" for name, count in flagged.items())
        raise SystemExit(f"Entities and facts that do not conform to their ontology: {shown}")


if __name__ == "__main__":
    main()
