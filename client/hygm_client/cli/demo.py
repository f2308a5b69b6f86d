"""`hygm demo`, which runs hygm on a bundled sample."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    html: Annotated[Path, typer.Option(help="Where to write the page that shows the graph.")] = Path("hygm-demo.html"),
) -> None:
    """Ingest a bundled sample into a temporary graph, print its facts, and draw them."""
    from hygm_client.local.demo.show import run_demo

    run_demo(html)
