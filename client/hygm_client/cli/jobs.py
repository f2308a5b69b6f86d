"""The commands of the job queue: `hygm worker`, `hygm jobs` and `hygm reextract`."""

import logging
import signal
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import AsJson, Connection, UserFilter
from hygm_client.terminal.interrupts import raise_interrupted
from hygm_client.terminal.printing import note, say
from hygm_client.terminal.tables import print_results

app = typer.Typer()


@app.command()
@expand_option_groups
def worker(
    *,
    until_empty: Annotated[bool, typer.Option("--until-empty", help="Exit when no job is queued or running.")] = False,
    connection: Connection,
) -> None:
    """Run the queued jobs. Several workers may run at once."""
    from hygm_client.worker.loop import Worker
    from hygm_procedures.core.settings import Settings

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hygm").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, raise_interrupted)
    with suppress(KeyboardInterrupt), connection.open() as client:
        Worker(client, Settings.from_env()).run(until_empty=until_empty)


@app.command()
@expand_option_groups
def jobs(
    *,
    job_id: Annotated[str | None, typer.Argument(help="Only this job.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Queue the dead jobs again.")] = False,
    state: Annotated[
        Literal["queued", "running", "done", "dead"] | None, typer.Option(help="Only jobs in this state.")
    ] = None,
    users: UserFilter,
    as_json: AsJson = False,
    connection: Connection,
) -> None:
    """List the jobs that are not done, up to 1,000."""
    from hygm_client.worker.queue import Queue
    from hygm_procedures.core.settings import Settings

    user_id = users.id()
    with connection.open() as client:
        if retry:
            retried = Queue(client, Settings.from_env()).retry_dead(job_id, user_id)
            note(f"Queued {retried} dead jobs again.")
        listed_jobs = client.jobs(job_id=job_id, user_id=user_id, state=state)
    print_results(
        listed_jobs,
        as_json,
        {
            "Job": lambda job: job.job_id,
            "Kind": lambda job: job.kind,
            "State": lambda job: job.state,
            "User": lambda job: job.user_id,
            "Session": lambda job: job.session_id,
            "Created": lambda job: f"{job.created_at:%F %T}",
            "Attempts": lambda job: job.attempts,
            "Error": lambda job: job.error,
        },
    )


@app.command()
@expand_option_groups
def reextract(
    *,
    user_id: Annotated[str | None, typer.Argument(metavar="USER", help="The same as --user.")] = None,
    stale: Annotated[bool, typer.Option("--stale", help="Has no effect: stale sessions are always queued.")] = False,
    users: UserFilter,
    connection: Connection,
) -> None:
    """Queue the sessions that were extracted without a type that is active now, or without the verifier."""
    from hygm_client.worker.stale import queue_stale, verifier_is_on

    if user_id is not None:
        if users.user not in (None, user_id):
            raise typer.BadParameter("USER names another user; give only one", param_hint="--user")
        users = replace(users, user=user_id)
    with connection.open() as client:
        user_ids = users.matching_ids(client)
        can_verify = verifier_is_on(client.status())
        sessions = sum(queue_stale(client, user, unverified_too=can_verify) for user in user_ids)
    say(f"Queued {sessions} sessions for the worker.")
    if not can_verify:
        note("The verifier is off or not answering, so no session was queued for being unverified. See `hygm doctor`.")
