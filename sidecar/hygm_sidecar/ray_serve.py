"""The sidecar as a Ray Serve application: `serve run hygm_sidecar.ray_serve:application replicas=2`."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from ray import serve

from hygm_procedures.core.errors import InvalidArgumentError, path, reason
from hygm_procedures.core.settings import Settings
from hygm_sidecar.server import app_for, load_engine

# Enough that a replica's own queue does the batching and the refusing, and not Ray's.
_ONGOING_REQUESTS = 1024


class Size(BaseModel):
    """`cpus` and `gpus` are for each replica."""

    model_config = ConfigDict(extra="forbid")

    replicas: int = Field(default=1, ge=1)
    cpus: float = Field(default=1, ge=0)
    gpus: float = Field(default=0, ge=0)


def application(arguments: Mapping[str, Any]) -> Any:
    try:
        size = Size.model_validate(arguments)
    except ValidationError as error:
        raise InvalidArgumentError(*(f"{path(each['loc'])} {reason(each)}" for each in error.errors())) from None
    return serve.deployment(
        serve.ingress(_replica_app)(type("Sidecar", (), {})),
        num_replicas=size.replicas,
        max_ongoing_requests=_ONGOING_REQUESTS,
        ray_actor_options={"num_cpus": size.cpus, "num_gpus": size.gpus},
    ).bind()


def _replica_app() -> FastAPI:
    """A request to clear the cache would reach only one replica, so none keeps results."""
    settings = Settings.from_env(result_cache_mb=0)
    loaded: Future[Any] = Future()
    loaded.set_result(load_engine(settings))
    return app_for(loaded, settings)
