"""Runs the sidecar."""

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
    """Until a signal ends it. Raises if the model cannot be loaded."""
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
    token = settings.sidecar_token.get_secret_value() if settings.sidecar_token else None
    return create_app(loading, SentenceEmbedder(settings), token)


def load_engine(settings: Settings) -> "Engine":
    checkpoint = locate(settings)
    from hygm_sidecar.extractors.gliner2.engine import (
        Engine,  # Importing torch takes seconds, so it waits for the port.
    )

    engine = Engine(checkpoint, settings)
    _log.info("Serving %s on %s, in %s", checkpoint.name, engine.info().device, engine.info().precision)
    if checkpoint.name == STAND_IN:
        _log.warning("The stand-in is for tests and demos. It is far less accurate than the default model.")
    return engine
