"""The commands of the job queue: `hygm worker`, `hygm jobs` and `hygm reextract`."""

import logging
import signal
from contextlib import suppress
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
    stale: Annotated[
        bool, typer.Option("--stale", help="Sessions that were extracted without a type that is active now.")
    ],
    users: UserFilter,
    connection: Connection,
) -> None:
    """Queue older sessions to be extracted again under the adopted ontology version."""
    from hygm_client.worker.stale import queue_stale

    with connection.open() as client:
        sessions = sum(queue_stale(client, user_id) for user_id in users.matching_ids(client))
        say(f"Queued {sessions} sessions for the worker.")
