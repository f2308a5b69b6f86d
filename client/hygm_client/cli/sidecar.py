"""`hygm serve`, which runs the sidecar, and `hygm stand-in`, which trains a small model for it."""

from typing import Annotated

import typer

from hygm_client.terminal.printing import say

app = typer.Typer()


@app.command()
def serve(
    model: Annotated[
        str | None, typer.Option(help="A Hugging Face name, a folder, `llm` or `stand-in`. [default: HYGM_MODEL]")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. [default: HYGM_SIDECAR_HOST, or 127.0.0.1]")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="The port to listen on. [default: HYGM_SIDECAR_PORT, or 8642]")
    ] = None,
    device: Annotated[str | None, typer.Option(help="auto, cpu or cuda. [default: HYGM_DEVICE, or auto]")] = None,
) -> None:
    """Run the sidecar, which serves the models to the procedures."""
    from hygm_procedures.core.settings import Settings
    from hygm_sidecar.server import serve

    serve(Settings.from_env(model=model, sidecar_host=host, sidecar_port=port, device=device))


@app.command()
def stand_in() -> None:
    """Train the small model that tests and the demo can use, unless it is cached."""
    from hygm_client.local.models import ensure_stand_in
    from hygm_procedures.core.settings import Settings

    folder = ensure_stand_in(Settings.from_env())
    say(f"The stand-in is in {folder}. Serve it with `hygm serve --model stand-in`.")
