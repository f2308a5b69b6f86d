"""`hygm export` and `hygm import`, which save one user to a file and restore them from it."""

import json
from pathlib import Path
from typing import Annotated, cast

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import Connection, IntegerId, UserArgument, parse_user_id
from hygm_client.cli.recall import reindex_user
from hygm_client.terminal.printing import say, warn

app = typer.Typer()


@app.command()
@expand_option_groups
def export(
    *,
    user: UserArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write. [default: standard output]")
    ] = None,
    connection: Connection,
) -> None:
    """Write all that hygm holds on a user as one JSON file."""
    from hygm_client.admin.archive import export_user
    from hygm_procedures.core.files import write_text

    with connection.open() as client:
        document = export_user(client, user.id())
    text = json.dumps(document, indent=1)
    if output is None:
        print(text)
    else:
        write_text(output, text + "\n")
        say(f"Wrote {len(document['sessions'])} sessions to {output}.")


@app.command("import")
@expand_option_groups
def import_(
    *,
    file: Annotated[Path, typer.Argument(help="A file that `hygm export` wrote.")],
    user: Annotated[str | None, typer.Option(help="Restore it under another user_id.")] = None,
    integer_id: IntegerId = False,
    connection: Connection,
) -> None:
    """Restore a user from an export, completely or not at all."""
    from hygm_client.admin.archive import import_user
    from hygm_procedures.core.errors import HygmError
    from hygm_procedures.core.files import read_json

    document = read_json(file)
    with connection.open() as client:
        user_id = None if user is None else parse_user_id(user, integer_id)
        turns = import_user(client, document, user_id)
        say(f"Restored {turns} turns.")
        if user_id is None:
            user_id = cast(dict[str, str], document)["user_id"]
        try:
            reindex_user(client, user_id)
        except HygmError as error:
            warn(f"recall cannot search these turns by meaning until you run `hygm reindex`: {error}")
