"""`hygm ingest`, `preview` and `demo`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from hygm_client.cli.options import AsJson, IntegerId, Password, Uri, User, Username, connect, user_id
from hygm_client.cli.reading import Column, File, Format, SessionName, StartedAt, TimeFormat, opened
from hygm_client.terminal.printing import note, progress, say, warn

app = typer.Typer()

_MOST_NAMED = 50


@app.command()
def ingest(
    context: typer.Context,
    file: File,
    user: User,
    format: Format = None,
    session: SessionName = None,
    started_at: StartedAt = None,
    time_format: TimeFormat = None,
    text_column: Column = None,
    role_column: Column = None,
    speaker_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    session_column: Column = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Turn conversations into a user's graph. Stored turns are skipped, so run it again to resume."""
    from hygm_client.readers import bulk_load
    from hygm_procedures.api.turns import turn_warnings

    owner, skipped, totals = user_id(user, integer_id), _Skipped(), Counter[str]()
    warnings: dict[str, None] = {}
    with opened(file, context.params) as reading, connect(uri, username, password) as client, progress() as bar:
        task, turns, sessions = bar.add_task("Turns", total=None), 0, set()
        for each in reading.sessions(skipped.add):
            turns += len(each.turns)
            sessions.add(each.session_id)
            warnings |= dict.fromkeys(turn_warnings(each.turns))
        bar.update(task, total=turns)
        for done in bulk_load.load(client, owner, reading.sessions(lambda _: None)):
            totals.update(turns=done.turns, skipped=done.skipped, mentions=done.mentions, facts=done.relations)
            totals.update(flagged=done.nonconformant_entities + done.nonconformant_relations)
            warnings |= dict.fromkeys(done.warnings)
            bar.advance(task, done.turns + done.skipped)
    say(
        f"{len(sessions)} sessions: {totals['turns']} turns stored, {totals['skipped']} already there; "
        f"{totals['mentions']} mentions and {totals['facts']} facts written."
    )
    for warning in warnings:
        warn(warning)
    if totals["flagged"]:
        warn(f"{totals['flagged']} entities and facts do not fit the ontology; see hygm.ontology_report")
    skipped.conclude()


@app.command()
def preview(
    context: typer.Context,
    file: File,
    ontology: Annotated[str | None, typer.Option(help="A file, or a bundled one's name. [default: default]")] = None,
    limit: Annotated[int, typer.Option(min=1, help="Read only this many sessions.")] = 20,
    html: Annotated[Path | None, typer.Option(help="Also write a page that shows the graph.")] = None,
    as_json: AsJson = False,
    format: Format = None,
    session: SessionName = None,
    started_at: StartedAt = None,
    time_format: TimeFormat = None,
    text_column: Column = None,
    role_column: Column = None,
    speaker_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    session_column: Column = None,
) -> None:
    """Try an ontology on a file, with no database: its facts, its coverage, and what was dropped."""
    from itertools import islice

    from hygm_client.local.local_memory import LocalMemory
    from hygm_client.local.preview import findings, models, printing
    from hygm_procedures.core.settings import Settings
    from hygm_procedures.ontology import sources

    settings, skipped = Settings.from_env(recall_index=False), _Skipped()
    source = sources.text_of(ontology) if ontology else None
    for warning in sources.read(source).warnings if source is not None else ():
        warn(warning)
    with opened(file, context.params) as reading:
        sessions = list(islice(reading.sessions(skipped.add), min(limit + 1, sys.maxsize)))
    if sessions[limit:]:
        note(f"This is the first {limit} sessions; --limit takes more.")
    if sessions:
        with models.sidecar_for(settings) as sidecar, progress() as bar:
            scratch = LocalMemory(settings, sidecar)
            scratch.ingest(bar.track(sessions[:limit], description="Sessions"), source)
        printing.show_findings(findings.findings_in(scratch), as_json)
    if sessions and html:
        from hygm_client.view import conversations, page

        page.write(html, conversations.scene_of(scratch, file.name))
    skipped.conclude()


@app.command()
def demo(
    html: Annotated[Path, typer.Option(help="Where to write the page that shows the graph.")] = Path("hygm-demo.html"),
) -> None:
    """Ingest a bundled sample into a throwaway graph, print its facts, and draw them."""
    from hygm_client.local.demo.show import run

    run(html)


class _Skipped:
    def __init__(self) -> None:
        self._count = 0

    def add(self, problem: str) -> None:
        self._count += 1
        if self._count <= _MOST_NAMED:
            note(f"[invalid_file] {problem}")

    def conclude(self) -> None:
        if self._count:
            named = f" The first {_MOST_NAMED} are named above." * (self._count > _MOST_NAMED)
            note(f"Skipped {self._count} records or files that could not be read.{named}")
            raise typer.Exit(1)
