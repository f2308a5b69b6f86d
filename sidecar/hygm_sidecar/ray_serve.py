"""The sidecar as a Ray Serve application: `serve run hygm_sidecar.ray_serve:application replicas=2`."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from ray import serve

from hygm_procedures.core.errors import InvalidArgumentError, field_path, field_problem
from hygm_procedures.core.settings import OFF, Settings
from hygm_sidecar import places
from hygm_sidecar.server import app_for, load_engine, load_verifier_into

# This is high so that requests are batched and refused by a replica's own queue, and not by Ray's.
_ONGOING_REQUESTS = 1024


class Size(BaseModel):
    """The arguments of `serve run`: the number of replicas, and the CPUs and GPUs of each."""

    model_config = ConfigDict(extra="forbid")

    replicas: int = Field(default=1, ge=1)
    cpus: float = Field(default=1, ge=0)
    gpus: float = Field(default=0, ge=0)


def application(arguments: Mapping[str, Any]) -> Any:
    """Build the Ray Serve application from the `key=value` arguments of `serve run`."""
    try:
        size = Size.model_validate(arguments)
    except ValidationError as error:
        problems = [f"{field_path(problem['loc'])} {field_problem(problem)}" for problem in error.errors()]
        raise InvalidArgumentError(*problems) from None
    # Ray attaches the routes to a class, which needs nothing of its own.
    empty_class = type("Sidecar", (), {})
    deployment = serve.deployment(
        serve.ingress(_replica_app)(empty_class),
        num_replicas=size.replicas,
        max_ongoing_requests=_ONGOING_REQUESTS,
        ray_actor_options={"num_cpus": size.cpus, "num_gpus": size.gpus},
    )
    return deployment.bind()


def _replica_app() -> FastAPI:
    """Load the models and return one replica's routes.

    The result caches are off, because a request to clear them would reach only one replica.
    """
    settings = Settings.from_env(result_cache_mb=0)
    loaded: Future[Any] = Future()
    loaded.set_result(load_engine(settings))
    places.load()
    if settings.verifier == OFF:
        return app_for(loaded, None, settings)
    loaded_verifier: Future[Any] = Future()
    load_verifier_into(loaded_verifier, settings)
    return app_for(loaded, loaded_verifier, settings)
