"""hygm and its peer, unstructured2graph, each run on the same work."""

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
_PEERS_KEYS = {"label", "description", "identity", "start_labels", "end_labels"}
_KINDS = ("entity_types", "relation_types")
# The peer imports `unstructured`, which otherwise reports its use.
_NO_ANALYTICS = {"DO_NOT_TRACK": "true", "SCARF_NO_ANALYTICS": "true"}

Sessions = list[tuple[str, Turns]]


@dataclass(frozen=True)
class Work:
    """Each session has its user. `warm_up` is read first, and is not timed."""

    model: Path
    ontology: Ontology
    sessions: Sessions
    warm_up: Turns


@dataclass(frozen=True)
class Report:
    """`stages` are in seconds. The rest is whatever is outside extraction: HTTP, Bolt and writing."""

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
    """A sidecar's URL, the URI of a Memgraph that asks it and has these `flags`, and a client."""
    with (
        temp_servers.sidecar(str(model), settings) as url,
        temp_servers.memgraph({"HYGM_SIDECAR_URL": url, **settings}, flags) as uri,
        Client.connect(uri) as client,
    ):
        Database(client).set_up()
        yield url, uri, client


def run_peer(work: Work, device: str, uri: str | None) -> Report:
    """Without a `uri` it extracts, and writes nothing."""
    if not Path(PEER_PYTHON).exists():
        raise SystemExit("The peer is not installed. Run `make .peer/.installed`.")
    ontology = work.ontology.model_dump(mode="json", include={kind: {"__all__": _PEERS_KEYS} for kind in _KINDS})
    with TemporaryDirectory(prefix="hygm-") as folder:
        ontology_file, work_file, report_file = (Path(folder, name) for name in ("ontology", "work", "report"))
        ontology_file.write_text(json.dumps(ontology))
        sessions = [(f"peer-{user}", turns) for user, turns in work.sessions]
        given = {"model": str(work.model), "ontology": str(ontology_file), "device": device, "uri": uri}
        work_file.write_text(json.dumps(given | {"sessions": sessions, "warm_up": work.warm_up}))
        command = [PEER_PYTHON, "-P", str(ROOT / "benchmarks" / "peer.py"), str(work_file), str(report_file)]
        done = subprocess.run(command, env=os.environ | _NO_ANALYTICS, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"The peer failed:\n{done.stderr[-3000:]}")
        return Report(**json.loads(report_file.read_text()))


def run_hygm(work: Work, url: str, client: Client | None, callers: int = 1) -> Report:
    """One call a session. Without a `client` it asks the sidecar, and writes nothing."""
    sidecar = Sidecar(Settings.from_env(sidecar_url=url, sidecar_waiters=callers))

    def ingest(number: int, user: str, turns: Turns) -> Counter[str]:
        if client is None:
            found = sidecar.extract(work.ontology, texts([turns])).extractions
            return Counter(mentions=sum(len(e.entities) for e in found), facts=sum(len(e.relations) for e in found))
        return _counts(client.ingest(user, number, turns))

    def ingest_all(sessions: Sessions) -> Iterator[Counter[str]]:
        with ThreadPoolExecutor(callers) as pool:
            yield from pool.map(ingest, range(len(sessions)), *zip(*sessions, strict=True))

    return _measure(work, url, client, ingest_all)


def run_bulk(work: Work, url: str, client: Client) -> Report:
    """As `hygm ingest` does it."""

    def load_all(sessions: Sessions) -> Iterator[Counter[str]]:
        for user, own in groupby(enumerate(sessions), lambda each: each[1][0]):
            parsed = (Session(number, None, parse_turns(turns)) for number, (_, turns) in own)
            yield from map(_counts, bulk_load.load(client, user, parsed))

    return _measure(work, url, client, load_all)


def _counts(done: Ingested) -> Counter[str]:
    flagged = done.nonconformant_entities + done.nonconformant_relations
    return Counter(mentions=done.mentions, facts=done.relations, nonconformant=flagged)


def _measure(work: Work, url: str, client: Client | None, run: Callable[[Sessions], Iterator[Counter[str]]]) -> Report:
    sidecar, warm_up = Sidecar(Settings.from_env(sidecar_url=url)), [(f"warm-up-{work.sessions[0][0]}", work.warm_up)]
    if client:
        source = json.dumps(work.ontology.replace(derive="off").as_document())
        for user in {user for user, _ in warm_up + work.sessions}:
            client.load_ontology(user, source)
    list(run(warm_up))
    sidecar.clear_cache()
    before, start = scrape(url), time.perf_counter()
    found = sum(run(work.sessions), Counter[str]())
    seconds = time.perf_counter() - start
    counted = {name: value - before.get(name, 0) for name, value in scrape(url).items()}

    # Stages overlap, so they share out the time that the sidecar was at work.
    busy = min(seconds, counted["hygm_request_seconds_sum"])
    spent = {stage: counted.get(f"hygm_stage_seconds_sum {stage}", 0) for stage in STAGES}
    return Report(
        seconds=seconds,
        stages={stage: busy * each / sum(spent.values()) for stage, each in spent.items()} | {"rest": seconds - busy},
        tokens=int(counted["hygm_tokens_total prompt"] + counted["hygm_tokens_total text"]),
        precision=sidecar.info().precision,
        peak_bytes=memory(listening_at(url), "VmHWM"),
        mentions=found["mentions"],
        facts=found["facts"],
        nonconformant=found["nonconformant"],
    )


def scrape(url: str) -> dict[str, float]:
    """The sidecar's metrics, each under its name and its labels' values."""
    with urlopen(f"{url}/metrics") as reply:
        families = text_string_to_metric_families(reply.read().decode())
        return {" ".join([one.name, *one.labels.values()]): one.value for each in families for one in each.samples}


def listening_at(address: str) -> psutil.Process:
    """The throwaway server that this process started there."""
    flag = f"port={address.rpartition(':')[2]}"
    return next(each for each in psutil.Process().children() if any(word.endswith(flag) for word in each.cmdline()))


def memory(process: psutil.Process, field: str = "VmRSS") -> int:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{field}:"))
