"""Compares hygm's speed with unstructured2graph's in one run: the same server, sessions, ontology and weights.

python benchmarks/speed.py --help
"""

import argparse
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import full_size
import torch
import workloads
from contenders import STAGES, Report, Work, run_bulk, run_hygm, run_peer
from rich.console import Console
from rich.table import Table
from transformers import AutoConfig

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.local import temp_servers
from hygm_client.readers import bulk_load
from hygm_procedures.core.settings import STAND_IN
from hygm_procedures.ontology.sources import starting_catalog
from hygm_sidecar.hardware import DTYPES

MIN_SPEEDUP = {"cpu": 3, "cuda": 20}


def product_rate(precision: str, device: str) -> float:
    """Return the best rate, in operations a second, that the device reaches in a large matrix product."""
    side = 8192 if device == "cuda" else 2048
    matrix = torch.randn(side, side, device=device).to(DTYPES[precision])
    seconds = []
    for _ in range(8):
        start = time.perf_counter()
        torch.nn.functional.linear(matrix, matrix)[0, 0].item()
        seconds.append(time.perf_counter() - start)
    return 2 * side**3 / min(seconds)


def operations_per_token(model: Path) -> int:
    """Return the operations for one token in the encoder's linear layers.

    Attention's own products are left out, so a share of the rate that is computed from this is a lower bound.
    """
    config = AutoConfig.from_pretrained(model / "encoder_config")
    return int(4 * config.num_hidden_layers * config.hidden_size * (2 * config.hidden_size + config.intermediate_size))


def measure(work: Work, device: str, database: bool) -> dict[str, Report]:
    """Return a report for each contender.

    The result cache is off. So is recall's index, since the peer embeds nothing.
    """
    with ExitStack() as stack:
        settings = {"HYGM_DEVICE": device, "HYGM_RESULT_CACHE_MB": "0"}
        url = stack.enter_context(temp_servers.sidecar(str(work.model), settings))
        if not database:
            return {
                "peer": run_peer(work, device, None),
                "hygm": run_hygm(work, url, None),
                f"{bulk_load.AHEAD} callers": run_hygm(work, url, None, bulk_load.AHEAD),
            }

        def server(**more: str) -> tuple[str, Client]:
            settings = {"HYGM_SIDECAR_URL": url, "HYGM_RECALL_INDEX": "false", **more}
            uri = stack.enter_context(temp_servers.memgraph(settings))
            client = stack.enter_context(Client.connect(uri))
            Database(client).set_up()
            return uri, client

        uri, client = server()
        # The bulk load writes to another user, for whom no turn is stored yet.
        bulk_work = replace(work, sessions=[(f"bulk-{user}", turns) for user, turns in work.sessions])
        return {
            "peer": run_peer(work, device, uri),
            "hygm": run_hygm(work, url, client),
            "bulk load": run_bulk(bulk_work, url, client),
            "skipping the assistant": run_hygm(work, url, server(HYGM_SKIP_ASSISTANT="true")[1]),
        }


def show(name: str, work: Work, device: str, reports: dict[str, Report]) -> None:
    """Print a table with a column for each report."""
    words = workloads.word_count([turns for _, turns in work.sessions])
    operations = operations_per_token(work.model)
    precisions = {report.precision for report in reports.values()}
    rates = {precision: product_rate(precision, device) for precision in precisions}

    columns = []
    for report in reports.values():
        best_rate = rates[report.precision]
        encoder_rate = report.tokens * operations / report.stages["encode"]
        columns.append(
            {
                "Seconds": f"{report.seconds:.2f}",
                "Words a second": f"{words / report.seconds:.0f}",
                "Times the peer": f"{reports['peer'].seconds / report.seconds:.1f}",
                **{f"Share: {stage}": f"{report.stages[stage] / report.seconds:.0%}" for stage in STAGES},
                "Tokens encoded": str(report.tokens),
                "Matrix products, GFLOP/s": f"{best_rate / 1e9:.0f} in {report.precision}",
                "The encoder's share of that": f"{encoder_rate / best_rate:.0%}",
                "Peak memory, MB": f"{report.peak_bytes / 1e6:.0f}",
                "Mentions, facts": f"{report.mentions}, {report.facts}",
            }
        )

    table = Table("", *reports, title=f"{name}: {len(work.sessions)} sessions, {words} words")
    for row in columns[0]:
        table.add_row(row, *(column[row] for column in columns))
    Console(width=120).print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[STAND_IN, full_size.NAME], help="also a hub name or a folder")
    parser.add_argument("--chat", type=Path, help=f"a chat file; the default is {workloads.CHAT} in HYGM_TEST_DATA")
    parser.add_argument("--sessions", type=int, help="the default is 12, or 3 for a large model on a CPU")
    parser.add_argument("--ontology", default="default")
    parser.add_argument("--no-database", action="store_true", help="time extraction alone, where there is no Memgraph")
    options = parser.parse_args()

    device = "cuda" if torch.cuda.is_available() else "cpu"
    print(torch.cuda.get_device_name() if device == "cuda" else f"CPU, {torch.get_num_threads()} threads")
    ontology = starting_catalog(options.ontology).active
    all_sessions = workloads.sessions(options.chat)
    # A GPU loads each kernel on first use, and which ones it needs depends on the size of the batch.
    warm_up = [turn for turns in all_sessions[-3:] for turn in turns]
    if device == "cpu":
        warm_up = warm_up[:2]
    too_slow = []
    for name in options.models:
        default_count = 3 if device == "cpu" and name != STAND_IN else 12
        sessions = all_sessions[: options.sessions or default_count]
        with full_size.checkpoint(name, ontology, workloads.texts(all_sessions)) as model:
            work = Work(model.folder, ontology, [("ada", turns) for turns in sessions], warm_up)
            reports = measure(work, device, not options.no_database)
            show(model.name, work, device, reports)
        if reports["peer"].seconds < MIN_SPEEDUP[device] * reports["hygm"].seconds:
            too_slow.append(name)
    if too_slow:
        raise SystemExit(f"hygm is under {MIN_SPEEDUP[device]} times the peer with: {'; '.join(too_slow)}")


if __name__ == "__main__":
    main()
