"""`hygm forget`, which erases turns, a session or a user."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import Connection, IdType, UserOption, Yes
from hygm_client.terminal.printing import say, warn
from hygm_client.terminal.progress import progress_bar, run_batches

if TYPE_CHECKING:
    from hygm_client.results import Forgotten

app = typer.Typer()

_IdTypeOption = Annotated[IdType | None, typer.Option(help="Which is meant, if an id such as 7 is stored as both.")]


@app.command()
@expand_option_groups
def forget(
    *,
    user: UserOption,
    session: Annotated[str | None, typer.Option(help="The session to erase.")] = None,
    turns: Annotated[
        list[str] | None, typer.Option("--turn", help="Erase only this turn_id of the session. Repeatable.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase all that hygm holds on the user.")] = False,
    session_type: _IdTypeOption = None,
    turn_type: _IdTypeOption = None,
    clear_cache: Annotated[bool, typer.Option("--clear-cache", help="Empty the sidecar's cache too.")] = False,
    yes: Yes = False,
    connection: Connection,
) -> None:
    """Erase turns, a session or a user, with their queued jobs. Run it again to resume."""
    erases_in_session = session is not None and not everything
    erases_user = everything and session is None and not turns
    if not (erases_in_session or erases_user):
        raise typer.BadParameter("give either --session, with any --turn, or --all")
    if erases_user and not yes and sys.stdin.isatty():
        typer.confirm("Erase all that hygm holds on this user?", abort=True)
    from hygm_client.cli.ambiguous_ids import resolve_session_id, resolve_turn_id

    user_id = user.id()
    with connection.open() as client, progress_bar() as bar:
        if session is None:
            erase_batch = partial(client.forget_user, user_id, clear_cache=clear_cache)
        else:
            session_id = resolve_session_id(client, user_id, session, session_type)
            turn_ids = [resolve_turn_id(client, user_id, session_id, turn, turn_type) for turn in turns or []]
            erase_batch = partial(
                client.forget, user_id, session_id, turn_ids=turn_ids or None, clear_cache=clear_cache
            )
        batches = list(run_batches(bar, "Turns", erase_batch))
    _print_erased(batches)


def _print_erased(batches: "list[Forgotten]") -> None:
    # Only the first batch's warnings count. A later one would call the turns missing that an earlier one has erased.
    warnings = batches[0].warnings
    for warning in warnings:
        warn(warning)
    sessions = sum(batch.sessions for batch in batches)
    turns = sum(batch.turns for batch in batches)
    entities = sum(batch.entities for batch in batches)
    facts = sum(batch.relations for batch in batches)
    jobs = sum(batch.jobs for batch in batches)
    if warnings and not any((sessions, turns, entities, facts, jobs)):
        say("Nothing was erased.")
    else:
        say(f"Erased {sessions} sessions, {turns} turns, {entities} entities, {facts} facts and {jobs} jobs.")
