"""Starts the sidecar's HTTP server, and loads its model in the background."""

import logging
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

import uvicorn
from fastapi import FastAPI

from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_sidecar.app import create_app
from hygm_sidecar.checkpoints import locate
from hygm_sidecar.embedding import SentenceEmbedder

if TYPE_CHECKING:
    from hygm_sidecar.extractors.gliner2.engine import Engine

_log = logging.getLogger("uvicorn.error")


def serve(settings: Settings) -> None:
    """Serve until a signal ends the process. If the model cannot be loaded, stop and raise the error."""
    loading: Future[Engine] = Future()
    app = app_for(loading, settings)
    server = uvicorn.Server(uvicorn.Config(app, settings.sidecar_host, settings.sidecar_port, access_log=False))

    def load() -> None:
        try:
            loading.set_result(load_engine(settings))
        except Exception as error:
            loading.set_exception(error)
            server.should_exit = True

    threading.Thread(target=load, daemon=True).start()
    server.run()
    if loading.done():
        loading.result()


def app_for(loading: "Future[Engine]", settings: Settings) -> FastAPI:
    """Create the application with the settings' embedding model and token."""
    token = settings.sidecar_token.get_secret_value() if settings.sidecar_token else None
    return create_app(loading, SentenceEmbedder(settings), token)


def load_engine(settings: Settings) -> "Engine":
    """Find or download the settings' model, and load it."""
    checkpoint = locate(settings)
    # Importing torch takes seconds, so it is not imported at the top, where it would delay opening the port.
    from hygm_sidecar.extractors.gliner2.engine import Engine

    engine = Engine(checkpoint, settings)
    _log.info("Serving %s on %s, in %s", checkpoint.name, engine.info().device, engine.info().precision)
    if checkpoint.name == STAND_IN:
        _log.warning("The stand-in is for tests and demos. It is far less accurate than the default model.")
    return engine
