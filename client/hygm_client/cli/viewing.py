"""`hygm view` and `lab`."""

from pathlib import Path
from typing import Annotated

import typer

from hygm_client.cli.options import IntegerId, Password, Uri, Username, connect, user_id
from hygm_client.terminal.printing import progress, say, tracking

app = typer.Typer()


@app.command()
def view(
    user: Annotated[str | None, typer.Argument(metavar="[USER]", help="A user_id.")] = None,
    corpus: Annotated[str | None, typer.Option(help="Show this corpus instead.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("hygm.html"),
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Write one HTML file that shows a user's graph or a corpus, and needs no network."""
    from hygm_client.local.local_memory import LocalMemory
    from hygm_client.view import conversations, corpora, page

    if (user is None) == (corpus is None):
        raise typer.BadParameter("give either a USER or --corpus")
    with connect(uri, username, password) as client, progress() as bar:
        if user is not None:
            scene = conversations.scene_of(LocalMemory.copy_of(client, user_id(user, integer_id), tracking(bar)), user)
        elif corpus is not None:
            scene = corpora.scene_of(client, corpus, tracking(bar))
    page.write(output, scene)


@app.command()
def lab(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path()) -> None:
    """Write a query collection and two graph styles for Memgraph Lab."""
    from hygm_client.view.lab import write

    for path in write(folder):
        say(f"Wrote {path}")
