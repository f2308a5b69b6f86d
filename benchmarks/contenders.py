"""Runs hygm and its peer, unstructured2graph, on the same work."""

import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil
from prometheus_client.parser import text_string_to_metric_families
from workloads import ROOT, Turns, texts

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from hygm_client.readers import Session, bulk_load
from hygm_client.results import Ingested
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.turns import parse_turns
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.types import Ontology

PEER_PYTHON = os.environ.get("PEER_PYTHON", str(ROOT / ".peer" / "bin" / "python"))
STAGES = ("tokenise", "encode", "score", "decode", "rest")
_KEYS_FOR_THE_PEER = {"label", "description", "identity", "start_labels", "end_labels"}
_KINDS = ("entity_types", "relation_types")
# The peer imports `unstructured`, which otherwise reports its use.
_NO_ANALYTICS = {"DO_NOT_TRACK": "true", "SCARF_NO_ANALYTICS": "true"}

Sessions = list[tuple[str, Turns]]


@dataclass(frozen=True)
class Work:
    """What a contender reads. Each session comes with its user. `warm_up` is read first, and is not timed."""

    model: Path
    ontology: Ontology
    sessions: Sessions
    warm_up: Turns


@dataclass(frozen=True)
class Report:
    """What one run cost and found. `stages` are in seconds, and "rest" is HTTP, Bolt and writing."""

    seconds: float
    stages: dict[str, float]
    tokens: int
    precision: str
    peak_bytes: int
    mentions: int
    facts: int
    nonconformant: int


@contextmanager
def stack(
    model: Path | str, settings: Mapping[str, str] = {}, flags: Sequence[str] = ()
) -> Iterator[tuple[str, str, Client]]:
    """Start a sidecar, and a Memgraph with these `flags`. Yield the sidecar's URL, Memgraph's URI and a client."""
    with (
        temp_servers.sidecar(str(model), settings) as url,
        temp_servers.memgraph({"HYGM_SIDECAR_URL": url, **settings}, flags) as uri,
        Client.connect(uri) as client,
    ):
        Database(client).set_up()
        yield url, uri, client


def run_peer(work: Work, device: str, uri: str | None) -> Report:
    """Run the peer in its own environment. Without a `uri`, it only extracts and writes nothing."""
    if not Path(PEER_PYTHON).exists():
        raise SystemExit("The peer is not installed. Run `make .peer/.installed`.")
    ontology = work.ontology.model_dump(mode="json", include={kind: {"__all__": _KEYS_FOR_THE_PEER} for kind in _KINDS})
    with TemporaryDirectory(prefix="hygm-") as folder:
        ontology_file = Path(folder, "ontology")
        work_file = Path(folder, "work")
        report_file = Path(folder, "report")
        ontology_file.write_text(json.dumps(ontology))
        peer_work = {
            "model": str(work.model),
            "ontology": str(ontology_file),
            "device": device,
            "uri": uri,
            "sessions": [(f"peer-{user}", turns) for user, turns in work.sessions],
            "warm_up": work.warm_up,
        }
        work_file.write_text(json.dumps(peer_work))
        command = [PEER_PYTHON, "-P", str(ROOT / "benchmarks" / "peer.py"), str(work_file), str(report_file)]
        done = subprocess.run(command, env=os.environ | _NO_ANALYTICS, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"The peer failed:\n{done.stderr[-3000:]}")
        return Report(**json.loads(report_file.read_text()))


def run_hygm(work: Work, url: str, client: Client | None, callers: int = 1) -> Report:
    """Run hygm with one call for each session. Without a `client`, it only extracts and writes nothing."""
    sidecar = Sidecar(Settings.from_env(sidecar_url=url, sidecar_waiters=callers))

    def ingest(number: int, session: tuple[str, Turns]) -> Counter[str]:
        user, turns = session
        if client is None:
            extractions = sidecar.extract(work.ontology, texts([turns])).extractions
            return Counter(
                mentions=sum(len(extraction.entities) for extraction in extractions),
                facts=sum(len(extraction.relations) for extraction in extractions),
            )
        return _counts(client.ingest(user, number, turns))

    def ingest_all(sessions: Sessions) -> Iterator[Counter[str]]:
        with ThreadPoolExecutor(callers) as pool:
            yield from pool.map(ingest, range(len(sessions)), sessions)

    return _measure(work, url, client, ingest_all)


def run_bulk(work: Work, url: str, client: Client) -> Report:
    """Run hygm through the bulk loader, as `hygm ingest` does."""

    def user_of(numbered_session: tuple[int, tuple[str, Turns]]) -> str:
        _number, (user, _turns) = numbered_session
        return user

    def load_all(sessions: Sessions) -> Iterator[Counter[str]]:
        for user, numbered_sessions in groupby(enumerate(sessions), user_of):
            parsed = (Session(number, None, parse_turns(turns)) for number, (_, turns) in numbered_sessions)
            for ingested in bulk_load.load(client, user, parsed):
                yield _counts(ingested)

    return _measure(work, url, client, load_all)


def _counts(ingested: Ingested) -> Counter[str]:
    nonconformant = ingested.nonconformant_entities + ingested.nonconformant_relations
    return Counter(mentions=ingested.mentions, facts=ingested.relations, nonconformant=nonconformant)


def _measure(work: Work, url: str, client: Client | None, run: Callable[[Sessions], Iterator[Counter[str]]]) -> Report:
    """Load the ontology and warm up, then time `run` on the work's sessions."""
    sidecar = Sidecar(Settings.from_env(sidecar_url=url))
    warm_up = [(f"warm-up-{work.sessions[0][0]}", work.warm_up)]
    if client:
        source = json.dumps(work.ontology.replace(derive="off").as_document())
        for user in {user for user, _ in warm_up + work.sessions}:
            client.load_ontology(user, source)
    list(run(warm_up))
    sidecar.clear_cache()
    before = scrape(url)
    start = time.perf_counter()
    found = sum(run(work.sessions), Counter[str]())
    seconds = time.perf_counter() - start
    increase = {name: value - before.get(name, 0) for name, value in scrape(url).items()}

    # Stages overlap, so they share out the time that the sidecar was at work.
    busy = min(seconds, increase["hygm_request_seconds_sum"])
    spent = {stage: increase.get(f"hygm_stage_seconds_sum {stage}", 0) for stage in STAGES}
    stages = {stage: busy * spent[stage] / sum(spent.values()) for stage in STAGES}
    stages["rest"] = seconds - busy
    return Report(
        seconds=seconds,
        stages=stages,
        tokens=int(increase["hygm_tokens_total prompt"] + increase["hygm_tokens_total text"]),
        precision=sidecar.info().precision,
        peak_bytes=memory_bytes(server_process(url), "VmHWM"),
        mentions=found["mentions"],
        facts=found["facts"],
        nonconformant=found["nonconformant"],
    )


def scrape(url: str) -> dict[str, float]:
    """Return the sidecar's metrics. A key is a metric's name and its labels' values, joined by spaces."""
    with urlopen(f"{url}/metrics") as reply:
        text = reply.read().decode()
    metrics = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            key = " ".join([sample.name, *sample.labels.values()])
            metrics[key] = sample.value
    return metrics


def server_process(address: str) -> psutil.Process:
    """Return the temporary server that this process started at the address."""
    flag = f"port={address.rpartition(':')[2]}"
    children = psutil.Process().children()
    return next(child for child in children if any(word.endswith(flag) for word in child.cmdline()))


def memory_bytes(process: psutil.Process, field: str = "VmRSS") -> int:
    """Return one of the sizes that Linux reports for the process. The default is its resident size."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{field}:"))
