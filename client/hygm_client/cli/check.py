"""`hygm check`, which finds and repairs differences between the graph and a fresh build."""

from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import AsJson, Connection, UserFilter
from hygm_client.terminal.printing import note
from hygm_client.terminal.progress import progress_bar, track_on
from hygm_client.terminal.tables import print_results

if TYPE_CHECKING:
    from hygm_client.admin.checks import Problem

app = typer.Typer()


@app.command()
@expand_option_groups
def check(
    *,
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild what differs from the stored extractions.")] = False,
    users: UserFilter,
    as_json: AsJson = False,
    connection: Connection,
) -> None:
    """Compare each user's graph with a fresh build from their stored extractions."""
    from hygm_client.admin import checks

    user_id = users.id()
    problems: list[Problem] = []
    try:
        with connection.open() as client, progress_bar() as bar:
            for problem in checks.check(client, user_id, repair=repair, track=track_on(bar)):
                problems.append(problem)
    except BaseException:
        # After an error or Ctrl-C, the problems that were found so far are still worth printing.
        if problems:
            _print_problems(problems, as_json)
        raise
    if problems or as_json:
        _print_problems(problems, as_json)
    _print_outcome(problems, repair)


def _print_problems(problems: list["Problem"], as_json: bool) -> None:
    print_results(
        problems,
        as_json,
        {
            "User": lambda problem: problem.user_id,
            "Count": lambda problem: problem.count,
            "Problem": lambda problem: problem.problem,
            "Advice": lambda problem: problem.advice,
        },
    )


def _print_outcome(problems: list["Problem"], repair: bool) -> None:
    """Say how the check ended, and exit with status 1 if any problem is left."""
    failed_users = sum(problem.failed for problem in problems)
    if not problems:
        note("The graph matches a fresh build.")
    elif failed_users:
        others = "The other users' problems have been repaired." if repair else "The other users were checked."
        note(f"An error stopped the work on {failed_users} of the users. {others}")
        raise typer.Exit(1)
    elif repair:
        note("These have been repaired. `hygm reindex` embeds any turn whose text was changed.")
    else:
        note("Run `hygm check --repair` to fix these.")
        raise typer.Exit(1)
