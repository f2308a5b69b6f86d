"""`hygm check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.options import AnyUser, AsJson, IntegerId, Password, Uri, Username, connect, user_id
from hygm_client.terminal.printing import note, progress, show, tracking

if TYPE_CHECKING:
    from hygm_client.admin.checks import Problem

app = typer.Typer()


@app.command()
def check(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild what is derived.")] = False,
    user: AnyUser = None,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Compare each user's graph with a fresh build from their stored extractions."""
    from hygm_client.admin import checks

    owner = None if user is None else user_id(user, integer_id)
    found: list[checks.Problem] = []
    try:
        with connect(uri, username, password) as client, progress() as bar:
            for problem in checks.check(client, owner, repair=repair, track=tracking(bar)):
                found.append(problem)
    except BaseException:
        if found:
            _show(found, as_json)
        raise
    if found or as_json:
        _show(found, as_json)
    failed = sum(problem.failed for problem in found)
    if not found:
        note("The graph is as a fresh build would be.")
    elif failed:
        others = "The other users' problems have been repaired." if repair else "The other users were checked."
        note(f"An error stopped the work on {failed} of the users. {others}")
        raise typer.Exit(1)
    elif repair:
        note("These have been repaired. `hygm reindex` embeds any turn whose text was changed.")
    else:
        note("`hygm check --repair` mends these.")
        raise typer.Exit(1)


def _show(found: list["Problem"], as_json: bool) -> None:
    show(
        found,
        as_json,
        User=lambda it: it.user_id,
        Count=lambda it: it.count,
        Problem=lambda it: it.problem,
        Advice=lambda it: it.advice,
    )
