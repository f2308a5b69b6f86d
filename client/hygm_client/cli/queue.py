"""`hygm worker`, `jobs`, `reextract` and `forget`."""

import logging
import signal
import sys
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

import typer

from hygm_client.cli.options import (
    AnyUser,
    AsJson,
    IntegerId,
    Password,
    Uri,
    User,
    Username,
    connect,
    user_id,
)
from hygm_client.terminal.interrupts import interrupt
from hygm_client.terminal.printing import in_batches, note, progress, say, show, warn

app = typer.Typer()

IdType = Annotated[Literal["text", "integer"] | None, typer.Option(help="For an id such as 7, where both exist.")]


@app.command()
def worker(
    until_empty: Annotated[bool, typer.Option("--until-empty", help="Exit when no job is queued or running.")] = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Work the queue. Several may run."""
    from hygm_client.worker.loop import Worker
    from hygm_procedures.core.settings import Settings

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hygm").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, interrupt)
    with suppress(KeyboardInterrupt), connect(uri, username, password) as client:
        Worker(client, Settings.from_env()).run(until_empty=until_empty)


@app.command()
def jobs(
    job_id: Annotated[str | None, typer.Argument(help="Only this job.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Queue the dead jobs again.")] = False,
    state: Literal["queued", "running", "done", "dead"] | None = None,
    user: AnyUser = None,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """List the jobs that are not done, up to 1,000."""
    from hygm_client.worker.queue import Queue
    from hygm_procedures.core.settings import Settings

    owner = None if user is None else user_id(user, integer_id)
    with connect(uri, username, password) as client:
        if retry:
            note(f"Queued {Queue(client, Settings.from_env()).retry_dead(job_id, owner)} dead jobs again.")
        found = client.jobs(job_id=job_id, user_id=owner, state=state)
    show(
        found,
        as_json,
        Job=lambda job: job.job_id,
        Kind=lambda job: job.kind,
        State=lambda job: job.state,
        User=lambda job: job.user_id,
        Session=lambda job: job.session_id,
        Created=lambda job: f"{job.created_at:%F %T}",
        Attempts=lambda job: job.attempts,
        Error=lambda job: job.error,
    )


@app.command()
def reextract(
    stale: Annotated[
        bool, typer.Option("--stale", help="Sessions that were extracted without a type that is active now.")
    ],
    user: AnyUser = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Queue older sessions for extraction under the adopted version."""
    from hygm_client.admin.database import Database
    from hygm_client.worker.stale import queue_stale

    with connect(uri, username, password) as client:
        users = Database(client).users() if user is None else [user_id(user, integer_id)]
        say(f"Queued {sum(queue_stale(client, each) for each in users)} sessions for the worker.")


@app.command()
def forget(
    user: User,
    session: Annotated[str | None, typer.Option(help="The session to erase.")] = None,
    turns: Annotated[list[str] | None, typer.Option("--turn", help="Only this turn_id of it. Repeatable.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that hygm holds on the user.")] = False,
    session_type: IdType = None,
    turn_type: IdType = None,
    clear_cache: Annotated[bool, typer.Option("--clear-cache", help="Empty the sidecar's cache too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first at a terminal.")] = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Erase turns, a session or a user, with their queued jobs. Run it again to resume."""
    if everything == (session is not None) or (turns and everything):
        raise typer.BadParameter("give either --session, with any --turn, or --all")
    if everything and not yes and sys.stdin.isatty():
        typer.confirm("Erase all that hygm holds on this user?", abort=True)
    from hygm_client.cli import typed_ids

    owner = user_id(user, integer_id)
    with connect(uri, username, password) as client, progress() as bar:
        step = partial(client.forget_user, owner, clear_cache=clear_cache)
        if session is not None:
            session_id = typed_ids.session_id(client, owner, session, session_type)
            turn_ids = [typed_ids.turn_id(client, owner, session_id, turn, turn_type) for turn in turns or ()]
            step = partial(client.forget, owner, session_id, turn_ids=turn_ids or None, clear_cache=clear_cache)
        batches = list(in_batches(bar, "Turns", step))
    # A later batch would name the turns that an earlier one has erased.
    for warning in batches[0].warnings:
        warn(warning)
    nouns = {"sessions": "sessions", "turns": "turns", "entities": "entities", "relations": "facts", "jobs": "jobs"}
    totals = {noun: sum(getattr(batch, field) for batch in batches) for field, noun in nouns.items()}
    if batches[0].warnings and not any(totals.values()):
        say("Nothing was erased.")
    else:
        counts = [f"{total} {noun}" for noun, total in totals.items()]
        say(f"Erased {', '.join(counts[:-1])} and {counts[-1]}.")
